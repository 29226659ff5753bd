package io.monodon.catalog;

import io.monodon.access.AuditLog;
import io.monodon.access.AuditNotes;
import io.monodon.access.Permit;
import io.monodon.base.ErrorCode;
import io.monodon.db.Database;
import io.monodon.db.Sql;
import io.monodon.db.Tree;
import io.monodon.model.Action;
import io.monodon.model.Entry;
import io.monodon.model.Kind;
import jakarta.inject.Singleton;
import java.util.EnumSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// Takes entries out of the tree. A namespace is gone at once. Anything else is parked with its folders, loans and
/// grants, until [DroppedTables] restores it or [Purges] ends it.
@Singleton
public record Drops(Database database, Committer committer) {
    /// A row that is moved away meanwhile is spared, and one that is added or protected makes the statement fail.
    private static final String DROP_TREE = """
            WITH RECURSIVE top AS (
              SELECT id, parent_id, name FROM entry
              WHERE id = ? AND parent_id = ? AND name = ? AND NOT protected
                AND (?::text IS NULL OR metadata_location = ?)
              FOR UPDATE),
            doomed AS (
              SELECT id, parent_id, ?::text[] COLLATE "C" AS full_name FROM top
              UNION ALL
              SELECT entry.id, entry.parent_id, full_name || name FROM doomed JOIN entry ON entry.parent_id = doomed.id
              WHERE kind = ANY (?::text[])),
            removed AS (
              DELETE FROM entry USING doomed
              WHERE entry.id = doomed.id AND entry.parent_id = doomed.parent_id AND kind = 'NAMESPACE' AND NOT protected
                -- The tables go first, so that their events come before those of their namespaces.
                AND (SELECT count(*) FROM kept) >= 0
              RETURNING doomed.*),
            unlinked AS (
              UPDATE entry SET parent_id = NULL FROM doomed
              WHERE entry.id = doomed.id AND entry.parent_id = doomed.parent_id AND kind <> 'NAMESPACE' AND NOT protected
              RETURNING doomed.*),
            kept AS (
              INSERT INTO parked (entry_id, state, full_name, ancestors, purge, caller)
              SELECT id, 'DROPPED', full_name, lineage(parent_id), ?, ? FROM unlinked RETURNING entry_id),
            logged AS (
                INSERT INTO audit_event (caller, action, object, allowed, outcome, detail)
                SELECT ?, 'drop', name_id(full_name), true, 'DONE', ?
                FROM (TABLE removed UNION ALL TABLE unlinked) gone WHERE id <> (SELECT id FROM top)),
            idle AS (DELETE FROM job USING unlinked WHERE entry_id = unlinked.id)
            SELECT FROM top""";

    private static final String PROTECT = "UPDATE entry SET protected = ? WHERE id = ? AND parent_id IS NOT NULL";

    /// Drops a table, a view or an empty namespace. With `purge` its files go once it can no longer be restored. The
    /// caller checks the entry's kind.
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

    /// Drops a namespace with everything below it, to be purged. If it holds an entry that is protected, or is neither
    /// a namespace nor one of `kinds`, nothing is dropped and the error is `NAMESPACE_NOT_EMPTY`.
    public void dropCascade(Permit namespace, Set<Kind> kinds) {
        var _ = namespace.entry(Kind.NAMESPACE);
        var all = EnumSet.of(Kind.NAMESPACE);
        all.addAll(kinds);
        drop(namespace, all, true, null);
    }

    /// Sets whether an entry is safe from every kind of drop.
    public void protect(Permit permit, boolean isProtected) {
        permit.require(Action.ALTER);
        Entry entry = permit.entry();
        var _ = permit.parent();
        AuditLog.apply(
                database,
                permit.caller(),
                isProtected ? "protect" : "unprotect",
                permit.name(),
                "",
                () -> entry.kind().missing(permit.name()),
                Sql.of(PROTECT, isProtected, entry.id()));
    }

    static Sql deregistration(Permit permit) {
        return statement(permit, Set.of(), false, null);
    }

    private static Sql statement(Permit permit, Set<Kind> below, boolean purge, @Nullable String head) {
        permit.require(Action.DROP, Action.CREATE);
        if (permit.entry().isProtected()) {
            throw ErrorCode.INVALID_STATE.error(
                    permit.name() + " is protected from dropping; lift its protection first");
        }
        return Sql.of(
                DROP_TREE,
                permit.entry().id(),
                permit.parent().id(),
                permit.name().last(),
                head,
                head,
                permit.name().parts().toArray(String[]::new),
                Tree.names(below),
                purge,
                permit.caller().name(),
                permit.caller().name(),
                "with the namespace " + permit.name().id());
    }

    private void drop(Permit permit, Set<Kind> below, boolean purge, @Nullable String head) {
        switch (database.write(statement(permit, below, purge, head))) {
            case APPLIED -> AuditNotes.applied(permit, "drop", "");
            case STALE ->
                throw head == null
                        ? permit.entry().kind().missing(permit.name())
                        : ErrorCode.CONFLICT.error("Another commit came first on " + permit.name());
            case ORPHAN, DUPLICATE, OVERLAP ->
                throw ErrorCode.NAMESPACE_NOT_EMPTY.error(
                        "Namespace " + permit.name() + " is not empty"
                                + (below.isEmpty()
                                        ? ""
                                        : ": it holds something protected or tables of another format, or has just gained a table"));
            case UNKNOWN -> throw ErrorCode.COMMIT_UNKNOWN.error("The database did not say whether the drop applied");
        }
    }
}
