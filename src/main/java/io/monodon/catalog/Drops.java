package io.monodon.catalog;

import io.monodon.access.Permit;
import io.monodon.base.ErrorCode;
import io.monodon.base.MonodonException;
import io.monodon.db.Database;
import io.monodon.db.Outcome;
import io.monodon.db.Sql;
import io.monodon.db.Tree;
import io.monodon.model.Action;
import io.monodon.model.Entry;
import io.monodon.model.Kind;
import jakarta.inject.Singleton;
import java.util.EnumSet;
import java.util.Set;
import java.util.UUID;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/// Removes entries, and purges their folders. A folder stays claimed until its files are gone, so that no new table
/// can be put where a purge is still at work.
@Singleton
public final class Drops {
    private static final Logger LOG = Logger.getLogger(Drops.class);

    /// A row that is moved away meanwhile is spared, and one that is added makes the statement fail.
    private static final String DROP_TREE = """
            WITH RECURSIVE doomed AS (
                SELECT id, parent_id, name FROM entry WHERE id = ? AND parent_id = ? AND name = ?
              UNION ALL
                SELECT entry.id, entry.parent_id, entry.name FROM doomed JOIN entry ON entry.parent_id = doomed.id
                WHERE kind = ANY (?::text[])),
            dropped AS (
                DELETE FROM entry USING doomed
                WHERE entry.id = doomed.id AND entry.parent_id = doomed.parent_id AND entry.name = doomed.name
                    AND (?::text IS NULL OR metadata_location = ?)
                RETURNING entry.id, CASE WHEN ? AND NOT adopted THEN location END AS purged),
            marked AS (
                UPDATE location SET entry_id = NULL, purge_started = now(), purge_id = ? FROM dropped
                WHERE entry_id = dropped.id AND folder = purged),
            released AS (
                DELETE FROM location USING dropped WHERE entry_id = dropped.id AND folder IS DISTINCT FROM purged),
            returned AS (DELETE FROM loan USING dropped WHERE borrower = dropped.id RETURNING folder),
            freed AS (
                UPDATE location SET purge_started = now(), purge_id = ? FROM returned
                WHERE entry_id IS NULL AND below(location.folder) && below(returned.folder))
            SELECT FROM dropped""";

    private static final String TAKE_OVER = """
            UPDATE location SET purge_started = now(), purge_id = ?
            WHERE entry_id IS NULL AND purge_started < now() - interval '1 hour'""";

    private static final String PURGEABLE = """
            SELECT folder FROM location WHERE entry_id IS NULL AND purge_id = ?
                AND NOT EXISTS (SELECT FROM loan WHERE below(loan.folder) && below(location.folder))""";

    private final Database database;
    private final Committer committer;
    private final StorageRoots roots;

    public Drops(Database database, Committer committer, StorageRoots roots) {
        this.database = database;
        this.committer = committer;
        this.roots = roots;
    }

    /// Drops a table, a view or an empty namespace. With `purge` its folder is deleted, unless that was adopted.
    /// The caller checks the entry's kind.
    public void drop(Permit permit, boolean purge) {
        if (!purge) {
            committer.finishPending(permit);
        }
        drop(permit, Set.of(), purge, null);
    }

    /// Drops an Iceberg table and keeps its files, unless a commit has followed the permit: that is a `CONFLICT`.
    public void dropUnchanged(Permit permit) {
        drop(permit, Set.of(), false, permit.entry().metadataLocation());
    }

    /// Drops a namespace with everything below it, and purges the folders that were not adopted. If it holds an entry
    /// that is neither a namespace nor one of `kinds`, nothing is dropped and the error is `NAMESPACE_NOT_EMPTY`.
    public void dropCascade(Permit namespace, Set<Kind> kinds) {
        var _ = namespace.entry(Kind.NAMESPACE);
        var all = EnumSet.of(Kind.NAMESPACE);
        all.addAll(kinds);
        drop(namespace, all, true, null);
    }

    /// Finishes the purges that a crash or a storage failure cut short.
    public void resumePurges() {
        UUID purgeId = UUID.randomUUID();
        if (database.write(Sql.of(TAKE_OVER, purgeId)) == Outcome.APPLIED) {
            purge(purgeId);
        }
    }

    static Sql statement(Permit permit, Set<Kind> below, boolean purge, UUID purgeId) {
        return statement(permit, below, purge, purgeId, null);
    }

    private static Sql statement(Permit permit, Set<Kind> below, boolean purge, UUID purgeId, @Nullable String head) {
        permit.require(Action.DROP, Action.CREATE);
        return Sql.of(
                DROP_TREE,
                permit.entry().id(),
                permit.parent().id(),
                permit.name().last(),
                Tree.names(below),
                head,
                head,
                purge,
                purgeId,
                purgeId);
    }

    private void drop(Permit permit, Set<Kind> below, boolean purge, @Nullable String head) {
        Entry entry = permit.entry();
        UUID purgeId = UUID.randomUUID();
        switch (database.write(statement(permit, below, purge, purgeId, head))) {
            case APPLIED -> purge(purgeId);
            case STALE ->
                throw head == null
                        ? entry.kind().missing(permit.name())
                        : ErrorCode.CONFLICT.error("Another commit came first on " + permit.name());
            case ORPHAN, DUPLICATE, OVERLAP ->
                throw ErrorCode.NAMESPACE_NOT_EMPTY.error("Namespace " + permit.name() + " is not empty"
                        + (below.isEmpty() ? "" : ": it holds tables of another format, or has just gained one"));
            case UNKNOWN -> throw ErrorCode.COMMIT_UNKNOWN.error("The database did not say whether the drop applied");
        }
    }

    /// The drop has applied by now, so a failure here is not the caller's.
    private void purge(UUID purgeId) {
        try {
            for (String folder : database.query(Sql.of(PURGEABLE, purgeId), row -> row.getString(1))) {
                roots.open(folder).deleteFolder("");
                var _ = database.write(Sql.of(
                        "DELETE FROM location WHERE below(folder) = below(?) AND purge_id = ?", folder, purgeId));
            }
        } catch (MonodonException e) {
            LOG.warnf("Files of a dropped table remain, to be deleted later: %s", e.getMessage());
        }
    }
}
