package io.monodon.catalog;

import io.monodon.base.ErrorCode;
import io.monodon.base.MonodonException;
import io.monodon.db.Database;
import io.monodon.db.Outcome;
import io.monodon.db.Sql;
import io.monodon.lance.table.BasePaths;
import io.monodon.lance.table.TableCache;
import io.monodon.lance.table.TableFiles;
import io.monodon.lance.table.commit.Displacement;
import io.monodon.storage.ObjectStore;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/// One table's Lance versions that are decided. Anyone on any replica may finish one, any number of times.
///
/// @param basePaths opens a location outside the table that a manifest names
record PendingVersions(Database database, UUID entryId, ObjectStore table, BasePaths basePaths) {
    private static final Logger LOG = Logger.getLogger(PendingVersions.class);
    private static final long CACHE_BYTES = 8 << 20;

    /// A version is made from the one before it in storage. So a lone one of main that another follows is there, or has
    /// lost to a direct writer, and is left out. A table with nothing pending gives a row too.
    private static final String FIND = """
            SELECT entry.version, own.commit_id, joint, nullif(branch, ''), own.version, path, manifest
            FROM entry LEFT JOIN pending_version own ON entry_id = id AND (joint OR branch <> '' OR NOT EXISTS (
                SELECT FROM pending_version WHERE entry_id = own.entry_id AND branch = '' AND version > own.version))
            WHERE id = ? ORDER BY own.version""";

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

    /// @param joint whether its commit changed other tables too
    record Pending(UUID commitId, boolean joint, TableChange.Manifest manifest) {}

    private record Row(long settled, @Nullable Pending pending) {}

    private List<Row> rows() {
        return database.query(
                Sql.of(FIND, entryId),
                row -> new Row(
                        row.getLong(1),
                        row.getObject(2) instanceof UUID commitId
                                ? new Pending(
                                        commitId,
                                        row.getBoolean(3),
                                        new TableChange.Manifest(
                                                row.getString(4), row.getLong(5), row.getString(6), row.getBytes(7)))
                                : null));
    }

    private Stream<Pending> list() {
        return rows().stream().map(Row::pending).filter(Objects::nonNull);
    }

    /// Finishes every version that is pending now, and returns the head of main.
    long finishAll() {
        long head = 0;
        for (Row row : rows()) {
            head = Math.max(head, row.settled());
            Pending pending = row.pending();
            if (pending == null) {
                continue;
            }
            TableChange.Manifest manifest = pending.manifest();
            // Its author has mostly published it, and then a full disk need not stop a read.
            if (isStored(manifest)) {
                settle(pending, true, null);
            } else {
                manifest = finish(pending).orElse(manifest);
            }
            head = Math.max(head, manifest.head());
        }
        return head;
    }

    /// Publishes and settles, and returns what was published. When a writer that bypasses the catalog took the name
    /// first, a lone version is left to its author. One of a joint commit cannot be taken back, so it moves to a
    /// later number if it can. The row says which manifest that is, so that all who finish it publish the same one.
    Optional<TableChange.Manifest> finish(Pending decided, ObjectStore.Staged staged) {
        Pending pending = decided;
        for (boolean put = staged.publish(); !put && !isStored(pending.manifest()); put = put(pending)) {
            Optional<TableChange.Manifest> next =
                    pending.joint() ? place(pending.manifest(), Displacement::carry) : Optional.empty();
            if (next.isEmpty()) {
                settle(pending, false, pending.joint() ? keep(pending) : null);
                return next;
            }
            move(pending, next.get());
            Optional<Pending> moved = list().filter(row -> row.commitId().equals(decided.commitId()))
                    .findFirst();
            if (moved.isEmpty()) {
                return place(pending.manifest(), Displacement::findCarried);
            }
            pending = moved.get();
        }
        settle(pending, true, null);
        return Optional.of(pending.manifest());
    }

    private Optional<TableChange.Manifest> finish(Pending decided) {
        return finish(decided, () -> put(decided));
    }

    private boolean put(Pending pending) {
        return table.putIfAbsent(pending.manifest().path(), pending.manifest().bytes());
    }

    private boolean isStored(TableChange.Manifest manifest) {
        return table.find(manifest.path())
                .filter(bytes -> Arrays.equals(bytes, manifest.bytes()))
                .isPresent();
    }

    private Optional<TableChange.Manifest> place(
            TableChange.Manifest manifest, Function<Displacement, Optional<Displacement.Placed>> how) {
        try (var cache = new TableCache(CACHE_BYTES)) {
            var files = new TableFiles(table, entryId.toString(), manifest.branch(), basePaths, cache);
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
            list().filter(other -> other.manifest().version() == next.version()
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
        long head = manifest.head();
        try {
            var _ = database.write(Sql.of(
                    SETTLE,
                    head,
                    ours ? pending.commitId() : null,
                    kept,
                    pending.commitId(),
                    entryId,
                    pending.commitId(),
                    manifest.version(),
                    head));
        } catch (MonodonException e) {
            LOG.warnf(
                    "Version %d of %s is published and will be settled later: %s",
                    manifest.version(), table.location(), e);
        }
    }
}
