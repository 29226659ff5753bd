package io.monodon.maintenance;

import io.monodon.access.Gatekeeper;
import io.monodon.access.Permit;
import io.monodon.base.Cancellation;
import io.monodon.catalog.FreedFiles;
import io.monodon.catalog.Loans;
import io.monodon.catalog.Locations;
import io.monodon.catalog.ReleaseTags;
import io.monodon.catalog.WriteStops;
import io.monodon.db.Derivations;
import io.monodon.db.TransactionNote;
import io.monodon.lance.dataset.Dataset;
import io.monodon.lance.dataset.Engine;
import io.monodon.lance.dataset.cleanup.Cleanup;
import io.monodon.lance.table.Versions;
import io.monodon.lance.table.commit.Tags;
import io.monodon.lance.table.commit.VersionLog;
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

/// Cleans a Lance table up beside running work. Between the two passes of a [Cleanup], its files are [FreedFiles].
@Singleton
record LanceCleanup(
        FreedFiles freedFiles,
        Gatekeeper gatekeeper,
        LanceTables tables,
        Locations locations,
        Loans loans,
        ReleaseTags releaseTags,
        Engine engine,
        WriteStops stops,
        Derivations derivations) {
    void run(MaintenanceRun run, Cleanup.Retention retention, Instant orphansBefore, Counts counts) {
        Permit permit = run.permit();
        Cancellation cancellation = run.execution().cancellation();
        if (run.spec().dryRun()) {
            Cleanup.Expiry would =
                    open(permit, cancellation).expire(retention, orphansBefore, freedFiles.all(permit), true);
            counts.add("versions", would.versions())
                    .add("files", would.size().files())
                    .add("bytes", would.size().bytes());
            return;
        }
        Cleanup.Expiry expiry = expire(permit, retention, orphansBefore, cancellation);
        counts.add("versions", expiry.versions());
        Dataset main = tables.open(permit, null).dataset();
        if (orphansBefore.equals(Instant.EPOCH)) {
            forgetExpired(permit, main);
        } else {
            main.files().root().deleteUnfinished(orphansBefore);
        }
        run.awaitFreed(expiry.size().files(), counts);
        sweep(permit, cancellation, counts);
    }

    Cleanup.Expiry expire(
            Permit permit, Cleanup.Retention retention, Instant orphansBefore, Cancellation cancellation) {
        Cleanup.Expiry expiry =
                open(permit, cancellation).expire(retention, orphansBefore, freedFiles.all(permit), false);
        freedFiles.addFreed(permit, expiry.freed());
        freedFiles.addOrphans(permit, expiry.orphans());
        freedFiles.addLent(permit, expiry.lent());
        return expiry;
    }

    /// Deletes the catalog's rows about single versions that have gone.
    private void forgetExpired(Permit table, Dataset main) {
        List<Long> kept =
                main.versions().list().stream().map(Versions.Entry::version).toList();
        if (kept.isEmpty()) {
            return;
        }
        // The newest versions have no gaps, so their first stands for them all.
        int first = kept.size() - 1;
        while (first > 0 && kept.get(first - 1) == kept.get(first) - 1) {
            first--;
        }
        UUID id = table.entry().id();
        Long[] earlier = kept.subList(0, first).toArray(Long[]::new);
        derivations.expire(id, kept.get(first), earlier);
        TransactionNote.expire(id, kept.get(first), earlier);
    }

    /// The files from before a time that no version names.
    Set<String> uncommittedFiles(Permit permit, Instant before, Cancellation cancellation) {
        return open(permit, cancellation)
                .expire(Cleanup.Retention.ALL, before, Set.of(), true)
                .orphans();
    }

    void sweep(Permit permit, Cancellation cancellation, Counts counts) {
        freedFiles.sweep(permit, ripe -> {
            Cleanup.Swept swept = open(permit, cancellation).sweep(ripe);
            counts.add("files", swept.size().files()).add("bytes", swept.size().bytes());
            freedFiles.addLent(permit, swept.lent());
        });
    }

    /// Admitting anew publishes the versions that are decided and not yet in storage.
    private Cleanup open(Permit permit, Cancellation cancellation) {
        Dataset table =
                unchecked(system(permit.entry().id()).orElseThrow(() -> Kind.LANCE_TABLE.missing(permit.name())));
        stops.check(permit);
        restoreReleaseTags(permit, table);
        return new Cleanup(table, () -> List.copyOf(clones(permit).values()), cancellation);
    }

    /// A native client moves and deletes tags in storage, without asking whether a release needs them.
    private void restoreReleaseTags(Permit permit, Dataset table) {
        releaseTags.of(permit).forEach((release, version) -> {
            Tags.Tag tag = table.tags().list().get(release);
            if (table.versions().describe(version).isEmpty()) {
                return;
            }
            if (tag == null) {
                table.tags().create(release, table.at(version));
            } else if (tag.version() != version || tag.branch() != null) {
                table.tags().update(release, table.at(version));
            }
        });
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

    /// The folders that this table has borrowed, each opened if the caller may read it.
    Map<String, Optional<Dataset>> sources(Permit permit) {
        var sources = new HashMap<String, Optional<Dataset>>();
        for (String location : loans.borrowedBy(permit)) {
            boolean readable = locations.isReadable(permit.caller(), location);
            sources.put(location, readable ? Optional.of(unchecked(loans.folder(location))) : Optional.empty());
        }
        return sources;
    }

    private Dataset unchecked(ObjectStore table) {
        return engine.open(table, loans::folder, VersionLog.DIRECT);
    }
}
