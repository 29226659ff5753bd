package io.monodon.catalog;

import io.monodon.base.ErrorCode;
import io.monodon.base.MonodonException;
import io.monodon.db.Database;
import io.monodon.db.Outcome;
import io.monodon.db.Sql;
import io.monodon.lance.table.Displacement;
import io.monodon.lance.table.Elsewhere;
import io.monodon.lance.table.TableCache;
import io.monodon.lance.table.TableFiles;
import io.monodon.storage.ObjectStore;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/// One table's Lance versions that are decided. Anyone on any replica may finish one, any number of times.
final class PendingVersions {
    private static final Logger LOG = Logger.getLogger(PendingVersions.class);
    private static final long CACHE_BYTES = 8 << 20;

    /// A version is made from the one before it in storage. So a lone one of main that another follows is there, or has
    /// lost to a direct writer, and is left out.
    private static final String FIND = """
            SELECT commit_id, joint, nullif(branch, ''), version, path, manifest FROM pending_version own
            WHERE entry_id = ? AND (joint OR branch <> '' OR NOT EXISTS (
                SELECT FROM pending_version WHERE entry_id = own.entry_id AND branch = '' AND version > own.version))
            ORDER BY version""";

    /// The entry is locked before the pending row, as in deciding and dropping. Losing this in a crash only means
    /// finishing the version again, so it does not wait for the disk. Earlier lone versions of main go too.
    private static final String SETTLE = """
            WITH head AS (
                UPDATE entry SET version = greatest(version, ?), commit_id = coalesce(?::uuid, commit_id),
                    stopped_by = coalesce(stopped_by, (
                        SELECT ?::text FROM pending_version WHERE entry_id = id AND commit_id = ?))
                WHERE id = ? RETURNING id, set_config('synchronous_commit', 'off', true))
            DELETE FROM pending_version USING head
            WHERE entry_id = head.id AND (commit_id = ? AND version = ? OR NOT joint AND branch = '' AND version < ?)""";

    private static final String MOVE = """
            WITH head AS (SELECT id FROM entry WHERE id = ? FOR NO KEY UPDATE)
            UPDATE pending_version SET version = ?, path = ?, manifest = ? FROM head
            WHERE entry_id = head.id AND commit_id = ? AND version = ?""";

    private final Database database;
    private final OwnCommits own;
    private final UUID entryId;
    private final ObjectStore table;
    private final Elsewhere elsewhere;

    /// @param elsewhere opens a location outside the table that a manifest names
    PendingVersions(Database database, OwnCommits own, UUID entryId, ObjectStore table, Elsewhere elsewhere) {
        this.database = database;
        this.own = own;
        this.entryId = entryId;
        this.table = table;
        this.elsewhere = elsewhere;
    }

    /// @param joint whether its commit changed other tables too
    record Pending(UUID commitId, boolean joint, TableChange.Manifest manifest) {
        /// The version that it takes main to, or 0 for one of a branch.
        long head() {
            return manifest.branch() == null ? manifest.version() : 0;
        }
    }

    /// Those that storage may lack.
    List<Pending> list() {
        return database.query(
                Sql.of(FIND, entryId),
                row -> new Pending(
                        row.getObject(1, UUID.class),
                        row.getBoolean(2),
                        new TableChange.Manifest(row.getString(3), row.getLong(4), row.getString(5), row.getBytes(6))));
    }

    /// Publishes and settles, and returns what was published. When a writer that bypasses the catalog took the name
    /// first, a lone version is left to its author. One of a joint commit cannot be taken back, so it moves to a
    /// later number if it can. The row says which manifest that is, so that all who finish it publish the same one.
    Optional<TableChange.Manifest> finish(Pending decided) {
        Pending pending = decided;
        while (!publish(pending)) {
            Optional<TableChange.Manifest> next =
                    pending.joint() ? place(pending.manifest(), Displacement::carry) : Optional.empty();
            if (next.isEmpty()) {
                settle(pending, false, pending.joint() ? keep(pending) : null);
                return next;
            }
            move(pending, next.get());
            Optional<Pending> moved = list().stream()
                    .filter(row -> row.commitId().equals(decided.commitId()))
                    .findFirst();
            if (moved.isEmpty()) {
                return place(pending.manifest(), Displacement::findCarried);
            }
            pending = moved.get();
        }
        settle(pending, true, null);
        return Optional.of(pending.manifest());
    }

    /// As [#finish], for a lone version that this process has decided. Returns whether it was published.
    boolean finishOwn(Pending pending, ObjectStore.Staged staged, Settlements settlements) {
        TableChange.Manifest manifest = pending.manifest();
        boolean ours = staged.publish() || isStored(manifest);
        // A row that outlived a deleted branch would bring its manifest back.
        if (ours && manifest.branch() == null) {
            own.reached(entryId, manifest.version());
            settlements.add(entryId, manifest.version(), () -> settle(pending, true, null));
        } else {
            settle(pending, ours, null);
        }
        return ours;
    }

    /// A lone version has mostly been published by its author, and only waits to be settled.
    private boolean publish(Pending pending) {
        TableChange.Manifest manifest = pending.manifest();
        Optional<byte[]> stored = pending.joint() ? Optional.empty() : table.find(manifest.path());
        return stored.map(bytes -> Arrays.equals(bytes, manifest.bytes()))
                .orElseGet(() -> table.putIfAbsent(manifest.path(), manifest.bytes()) || isStored(manifest));
    }

    private boolean isStored(TableChange.Manifest manifest) {
        return Arrays.equals(table.read(manifest.path()), manifest.bytes());
    }

    private Optional<TableChange.Manifest> place(
            TableChange.Manifest manifest, Function<Displacement, Optional<Displacement.Placed>> how) {
        try (var cache = new TableCache(CACHE_BYTES)) {
            var files = new TableFiles(table, entryId.toString(), manifest.branch(), elsewhere, cache);
            return how.apply(new Displacement(files, manifest.bytes()))
                    .map(placed -> new TableChange.Manifest(
                            manifest.branch(), placed.version(), files.prefix() + placed.path(), placed.bytes()));
        } catch (RuntimeException e) {
            // Another try, or another caller, may get past these. Any other failure would block the table for good.
            if (e instanceof MonodonException known
                    && (known.code() == ErrorCode.UNAVAILABLE || known.code() == ErrorCode.FORBIDDEN)) {
                throw e;
            }
            LOG.warnf("Version %d of %s cannot be rebased: %s", manifest.version(), table.location(), e);
            return Optional.empty();
        }
    }

    private void move(Pending pending, TableChange.Manifest next) {
        long from = pending.manifest().version();
        Outcome outcome = database.write(
                Sql.of(MOVE, entryId, next.version(), next.path(), next.bytes(), pending.commitId(), from));
        if (outcome == Outcome.DUPLICATE) {
            list().stream()
                    .filter(other -> other.manifest().version() == next.version()
                            && Objects.equals(other.manifest().branch(), next.branch()))
                    .forEach(this::finish);
        }
    }

    private String keep(Pending pending) {
        String kept = pending.manifest().path() + "-" + pending.commitId();
        table.put(kept, pending.manifest().bytes());
        LOG.errorf(
                "Writes to %s are stopped: a direct writer displaced its part of a multi-table commit, now in %s",
                table.location(), kept);
        return kept;
    }

    /// @param kept a manifest that lost, which stops writes to the table
    private void settle(Pending pending, boolean ours, @Nullable String kept) {
        TableChange.Manifest manifest = pending.manifest();
        long head = pending.head();
        try {
            Outcome outcome = database.write(Sql.of(
                    SETTLE,
                    head,
                    ours ? pending.commitId() : null,
                    kept,
                    pending.commitId(),
                    entryId,
                    pending.commitId(),
                    manifest.version(),
                    head));
            if (outcome == Outcome.UNKNOWN) {
                own.abandon(pending.commitId());
            } else {
                own.reached(entryId, head);
            }
        } catch (MonodonException e) {
            own.abandon(pending.commitId());
            LOG.warnf(
                    "Version %d of %s is published and will be settled later: %s",
                    manifest.version(), table.location(), e);
        }
    }
}
