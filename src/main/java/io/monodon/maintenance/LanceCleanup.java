package io.monodon.maintenance;

import io.monodon.access.Gatekeeper;
import io.monodon.access.Permit;
import io.monodon.base.Cancellation;
import io.monodon.base.ErrorCode;
import io.monodon.catalog.Loans;
import io.monodon.db.Database;
import io.monodon.db.Outcome;
import io.monodon.db.Sql;
import io.monodon.jobs.Activity;
import io.monodon.jobs.JobQueue;
import io.monodon.jobs.Routine;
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
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;

/// Cleans a Lance table up beside running work. Between the two passes of a [Cleanup], the freed files are noted in the
/// database, so that a job which cannot wait any longer leaves them to a later one.
@Singleton
final class LanceCleanup {
    private static final Duration PATIENCE = Duration.ofSeconds(10);
    private static final Duration NEXT_TRY = Duration.ofMinutes(1);

    private static final String CONDEMN = """
            INSERT INTO condemned_file SELECT ?, unnest(?::text[]), CASE WHEN ? THEN now() END
            ON CONFLICT (entry_id, path) DO UPDATE SET since = excluded.since WHERE ? OR condemned_file.since IS NULL""";

    private static final String RIPE = " FROM condemned_file WHERE entry_id = ? AND since < ?";

    private final Database database;
    private final Activity activity;
    private final JobQueue queue;
    private final Gatekeeper gatekeeper;
    private final LanceTables tables;
    private final Loans loans;
    private final Engine engine;

    LanceCleanup(
            Database database,
            Activity activity,
            JobQueue queue,
            Gatekeeper gatekeeper,
            LanceTables tables,
            Loans loans,
            Engine engine) {
        this.database = database;
        this.activity = activity;
        this.queue = queue;
        this.gatekeeper = gatekeeper;
        this.tables = tables;
        this.loans = loans;
        this.engine = engine;
    }

    void run(Pass pass, Cleanup.Retention retention, Instant orphansBefore, Counts counts) {
        Permit permit = pass.permit();
        Cancellation cancellation = pass.execution().cancellation();
        if (pass.order().dryRun()) {
            Cleanup.Expiry would = open(permit, cancellation).expire(retention, orphansBefore, known(permit), true);
            counts.add("versions", would.versions())
                    .add("files", would.size().files())
                    .add("bytes", would.size().bytes());
            return;
        }
        Cleanup.Expiry expiry = expire(permit, retention, orphansBefore, cancellation);
        counts.add("versions", expiry.versions());
        if (expiry.size().files() > 0 && !pass.claim().awaitEarlierWork(PATIENCE)) {
            counts.add("files_waiting", expiry.size().files());
        }
        sweep(permit, cancellation, counts);
    }

    Cleanup.Expiry expire(
            Permit permit, Cleanup.Retention retention, Instant orphansBefore, Cancellation cancellation) {
        Cleanup.Expiry expiry = open(permit, cancellation).expire(retention, orphansBefore, known(permit), false);
        condemn(permit, expiry.freed(), true, true);
        // An orphan that waits already keeps its place, or a busy server would never get to it.
        condemn(permit, expiry.orphans(), true, false);
        condemn(permit, expiry.lent(), false, true);
        return expiry;
    }

    private Set<String> known(Permit permit) {
        Sql paths = Sql.of(
                "SELECT path FROM condemned_file WHERE entry_id = ?",
                permit.entry().id());
        return Set.copyOf(database.query(paths, row -> row.getString(1)));
    }

    private void condemn(Permit permit, Set<String> units, boolean free, boolean anew) {
        Sql statement = Sql.of(CONDEMN, permit.entry().id(), units.toArray(String[]::new), free, anew);
        if (!units.isEmpty() && database.write(statement) == Outcome.UNKNOWN) {
            throw ErrorCode.UNAVAILABLE.error("The database did not say whether the freed files were noted");
        }
    }

    /// How many files no version names.
    long uncommittedFiles(Permit permit, Cancellation cancellation) {
        return open(permit, cancellation)
                .expire(Cleanup.Retention.ALL, Instant.EPOCH, Set.of(), true)
                .recentFiles();
    }

    /// Deletes the files that no work can still be using, and asks for another job if that leaves any.
    void sweep(Permit permit, Cancellation cancellation, Counts counts) {
        UUID table = permit.entry().id();
        OffsetDateTime horizon = activity.horizon().atOffset(ZoneOffset.UTC);
        List<String> ripe = database.query(Sql.of("SELECT path" + RIPE, table, horizon), row -> row.getString(1));
        if (!ripe.isEmpty()) {
            Cleanup.Swept swept = open(permit, cancellation).sweep(ripe);
            counts.add("files", swept.size().files()).add("bytes", swept.size().bytes());
            condemn(permit, swept.lent(), false, true);
            var _ = database.write(Sql.of("DELETE" + RIPE, table, horizon));
        }
        if (!database.query(
                        Sql.of("SELECT FROM condemned_file WHERE entry_id = ? AND since IS NOT NULL LIMIT 1", table),
                        _ -> true)
                .isEmpty()) {
            queue.suggest(Routine.SWEEP.key(table), Routine.SWEEP.spec(), NEXT_TRY);
        }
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
