package io.monodon.catalog;

import io.monodon.base.MonodonException;
import io.monodon.db.Database;
import io.monodon.db.Sql;
import io.monodon.storage.ObjectStore;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import org.jboss.logging.Logger;

/// A Lance version that is decided. Anyone on any replica may finish it, any number of times.
///
/// @param joint whether its commit changed other tables too
record PendingVersion(UUID entryId, UUID commitId, boolean joint, TableChange.Manifest manifest) {
    private static final Logger LOG = Logger.getLogger(PendingVersion.class);

    private static final String FIND = """
            SELECT commit_id, joint, nullif(branch, ''), version, path, manifest FROM pending_version
            WHERE entry_id = ? ORDER BY version""";

    /// The entry is locked before the pending row, as in deciding and dropping. Losing this in a crash only means
    /// finishing the version again, so it does not wait for the disk.
    private static final String SETTLE = """
            WITH head AS (
                UPDATE entry SET version = greatest(version, ?), commit_id = coalesce(?::uuid, commit_id)
                WHERE id = ? RETURNING id, set_config('synchronous_commit', 'off', true))
            DELETE FROM pending_version USING head WHERE entry_id = head.id AND commit_id = ?""";

    static List<PendingVersion> find(Database database, UUID entryId) {
        return database.query(Sql.of(FIND, entryId), row -> {
            var manifest =
                    new TableChange.Manifest(row.getString(3), row.getLong(4), row.getString(5), row.getBytes(6));
            return new PendingVersion(entryId, row.getObject(1, UUID.class), row.getBoolean(2), manifest);
        });
    }

    /// Publishes and settles. Returns false when a writer that bypasses the catalog took the name first.
    boolean finish(Database database, ObjectStore table) {
        boolean ours = table.putIfAbsent(manifest.path(), manifest.bytes())
                || Arrays.equals(table.read(manifest.path()), manifest.bytes());
        if (!ours && joint) {
            String kept = manifest.path() + "-" + commitId;
            table.put(kept, manifest.bytes());
            LOG.errorf("A direct writer displaced part of a multi-table commit, now in %s/%s", table.location(), kept);
        }
        try {
            long head = manifest.branch() == null ? manifest.version() : 0;
            var _ = database.write(Sql.of(SETTLE, head, ours ? commitId : null, entryId, commitId));
        } catch (MonodonException e) {
            LOG.warnf(
                    "Version %d of %s is published and will be settled later: %s",
                    manifest.version(), table.location(), e);
        }
        return ours;
    }
}
