package io.monodon.catalog;

import io.monodon.access.AuditLog;
import io.monodon.access.Gatekeeper;
import io.monodon.access.Permit;
import io.monodon.base.ErrorCode;
import io.monodon.db.Database;
import io.monodon.db.Sql;
import io.monodon.model.Action;
import io.monodon.model.Caller;
import io.monodon.model.Entry;
import io.monodon.model.Periods;
import jakarta.inject.Singleton;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Optional;
import java.util.UUID;
import org.jboss.logging.Logger;

/// Ends dropped tables whose time is up, and creations that were staged and never committed. A folder stays claimed
/// until its files are gone, so no live table owns what a purge deletes.
@Singleton
public record Purges(
        Database database,
        Gatekeeper gatekeeper,
        Locations locations,
        IcebergFiles icebergFiles,
        Periods periods,
        DeletionHold hold) {
    private static final Logger LOG = Logger.getLogger(Purges.class);
    private static final Duration LONGEST_STAGING = Duration.ofDays(7);
    private static final Duration LEASE = Duration.ofHours(1);

    private static final String BEGIN = """
            UPDATE parked SET state = 'PURGING', since = now() WHERE entry_id = (
              SELECT entry_id FROM parked WHERE %s AND NOT EXISTS (
                SELECT FROM location JOIN loan ON below(loan.folder) && below(location.folder)
                WHERE location.entry_id = parked.entry_id AND parked.purge)
              ORDER BY since LIMIT 1 FOR UPDATE SKIP LOCKED)
            RETURNING entry_id, purge""";
    private static final String BEGIN_DUE = BEGIN.formatted("""
            since <= now() - interval '1 second' * CASE state WHEN 'DROPPED' THEN ? WHEN 'STAGED' THEN ? ELSE ? END
            AND (state <> 'DROPPED' OR NOT EXISTS (SELECT FROM release_table WHERE entry_id = parked.entry_id))""");
    private static final String BEGIN_ONE = BEGIN.formatted("entry_id = ? AND state = 'DROPPED'");
    private static final String END =
            "WITH returned AS (DELETE FROM loan WHERE borrower = ?) DELETE FROM entry WHERE id = ?";

    /// Only an Iceberg table's metadata says which files are its own.
    public interface IcebergFiles {
        void delete(Permit table);
    }

    private record Begun(UUID id, boolean withFiles) {
        static Begun read(ResultSet row) throws SQLException {
            return new Begun(row.getObject(1, UUID.class), row.getBoolean(2));
        }
    }

    /// Runs the purges that are due, and those that a crash or a storage failure cut short. A table whose files are on
    /// loan waits for its last borrower, and one in a release for its last release.
    public void runDue() {
        if (hold.isOn()) {
            LOG.warn(DeletionHold.REASON);
            return;
        }
        Sql next = Sql.of(BEGIN_DUE, periods.undrop().toSeconds(), LONGEST_STAGING.toSeconds(), LEASE.toSeconds());
        while (true) {
            Optional<Begun> begun = database.first(next, Begun::read);
            if (begun.isEmpty()) {
                return;
            }
            try {
                finish(begun.get(), Caller.SYSTEM);
            } catch (RuntimeException e) {
                LOG.warnf("Files of a dropped table remain, to be deleted later: %s", e);
            }
        }
    }

    /// Ends a dropped table without waiting for its time.
    public void runNow(Permit dropped) {
        dropped.require(Action.DROP);
        hold.check();
        ReleaseTags.checkUnpinned(dropped, "delete the release first");
        finish(
                database.first(Sql.of(BEGIN_ONE, dropped.entry().id()), Begun::read)
                        .orElseThrow(() -> ErrorCode.INVALID_STATE.error("The files of " + dropped.name()
                                + " are still needed by a clone, which may be a dropped one")),
                dropped.caller());
    }

    private void finish(Begun purge, Caller asker) {
        gatekeeper.admitParked(Caller.SYSTEM, Action.DROP, purge.id()).ifPresent(table -> {
            Entry entry = table.entry();
            if (purge.withFiles() && entry.metadataLocation() != null) {
                icebergFiles.delete(table);
            } else if (purge.withFiles() && entry.location() != null && !entry.adopted()) {
                locations.open(table).deleteFolder("");
            }
            AuditLog.apply(
                    database,
                    asker,
                    "purge",
                    table.name(),
                    purge.id().toString(),
                    () -> DroppedTables.missing(purge.id()),
                    Sql.of(END, purge.id(), purge.id()));
        });
    }
}
