package io.monodon.maintenance;

import io.monodon.access.Gatekeeper;
import io.monodon.access.Permit;
import io.monodon.base.Cancellation;
import io.monodon.catalog.Loans;
import io.monodon.lance.dataset.Cleanup;
import io.monodon.lance.dataset.Dataset;
import io.monodon.lance.dataset.Engine;
import io.monodon.lance.table.VersionLog;
import io.monodon.model.Action;
import io.monodon.model.Caller;
import io.monodon.model.Kind;
import io.monodon.storage.ObjectStore;
import io.monodon.tables.lance.LanceTables;
import jakarta.inject.Singleton;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;

/// Cleans a Lance table up beside running work. Between the two passes of a [Cleanup], its files are [Condemned].
@Singleton
final class LanceCleanup {
    private final Condemned condemned;
    private final Gatekeeper gatekeeper;
    private final LanceTables tables;
    private final Loans loans;
    private final Engine engine;

    LanceCleanup(Condemned condemned, Gatekeeper gatekeeper, LanceTables tables, Loans loans, Engine engine) {
        this.condemned = condemned;
        this.gatekeeper = gatekeeper;
        this.tables = tables;
        this.loans = loans;
        this.engine = engine;
    }

    void run(Pass pass, Cleanup.Retention retention, Instant orphansBefore, Counts counts) {
        Permit permit = pass.permit();
        Cancellation cancellation = pass.execution().cancellation();
        if (pass.order().dryRun()) {
            Cleanup.Expiry would =
                    open(permit, cancellation).expire(retention, orphansBefore, condemned.all(permit), true);
            counts.add("versions", would.versions())
                    .add("files", would.size().files())
                    .add("bytes", would.size().bytes());
            return;
        }
        Cleanup.Expiry expiry = expire(permit, retention, orphansBefore, cancellation);
        counts.add("versions", expiry.versions());
        Condemned.await(pass, expiry.size().files(), counts);
        sweep(permit, cancellation, counts);
    }

    Cleanup.Expiry expire(
            Permit permit, Cleanup.Retention retention, Instant orphansBefore, Cancellation cancellation) {
        Cleanup.Expiry expiry =
                open(permit, cancellation).expire(retention, orphansBefore, condemned.all(permit), false);
        condemned.addFreed(permit, expiry.freed());
        condemned.addOrphans(permit, expiry.orphans());
        condemned.addLent(permit, expiry.lent());
        return expiry;
    }

    /// How many files no version names.
    long uncommittedFiles(Permit permit, Cancellation cancellation) {
        return open(permit, cancellation)
                .expire(Cleanup.Retention.ALL, Instant.EPOCH, Set.of(), true)
                .recentFiles();
    }

    void sweep(Permit permit, Cancellation cancellation, Counts counts) {
        condemned.sweep(permit, ripe -> {
            Cleanup.Swept swept = open(permit, cancellation).sweep(ripe);
            counts.add("files", swept.size().files()).add("bytes", swept.size().bytes());
            condemned.addLent(permit, swept.lent());
        });
    }

    /// Admitting anew publishes the versions that are decided and not yet in storage.
    private Cleanup open(Permit permit, Cancellation cancellation) {
        Dataset table =
                unchecked(system(permit.entry().id()).orElseThrow(() -> Kind.LANCE_TABLE.missing(permit.name())));
        return new Cleanup(table, () -> List.copyOf(clones(permit).values()), cancellation);
    }

    private Optional<ObjectStore> system(UUID table) {
        return gatekeeper
                .admit(Caller.SYSTEM, Action.READ, table)
                .map(permit -> tables.open(permit, null).store());
    }

    /// The tables that have borrowed this one's files, by id. Their files count whoever asked for the cleanup.
    Map<UUID, Dataset> clones(Permit permit) {
        var clones = new HashMap<UUID, Dataset>();
        loans.borrowers(permit).forEach((id, folder) -> {
            var _ = system(id);
            clones.put(id, unchecked(folder));
        });
        return clones;
    }

    private Dataset unchecked(ObjectStore table) {
        return engine.open(table, loans::folder, VersionLog.DIRECT);
    }
}
