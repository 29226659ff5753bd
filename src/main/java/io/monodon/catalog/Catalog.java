package io.monodon.catalog;

import io.monodon.access.AuditNotes;
import io.monodon.access.Gatekeeper;
import io.monodon.access.Permit;
import io.monodon.base.ErrorCode;
import io.monodon.base.MonodonException;
import io.monodon.db.Database;
import io.monodon.db.EntryRecord;
import io.monodon.db.Outcome;
import io.monodon.db.Sql;
import io.monodon.db.Tree;
import io.monodon.model.Action;
import io.monodon.model.Caller;
import io.monodon.model.Child;
import io.monodon.model.Entry;
import io.monodon.model.Kind;
import io.monodon.model.Name;
import io.monodon.storage.roots.StorageRoots;
import jakarta.inject.Singleton;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// Creates namespaces, and lists, edits and renames entries of every kind. To describe one, read its [Permit].
/// Tables are created by the [Committer], and [Drops] removes things.
@Singleton
public record Catalog(
        Database database,
        Tree tree,
        Gatekeeper gatekeeper,
        Committer committer,
        StorageRoots roots,
        ByteQuotas quotas) {
    private static final String RENAME =
            "UPDATE entry SET parent_id = ?, name = ? WHERE id = ? AND parent_id = ? AND name = ?";

    /// Fails with `NAMESPACE_EXISTS` when anything has the name, and `NAMESPACE_NOT_FOUND` without its parent.
    public void createNamespace(Permit permit, Map<String, String> properties) {
        checkStorageRoot(properties);
        committer.commit(TableChange.Create.plain(permit, Kind.NAMESPACE, properties));
    }

    /// Creates whichever namespaces are missing along a name, for the sake of something to be made at or below it.
    public void ensureNamespace(Caller caller, Name name, Name wanted) {
        for (int depth = 1; depth <= name.parts().size(); depth++) {
            var step = new Name(name.parts().subList(0, depth));
            // What exists takes no right to create. Whether the caller may use it is asked afterwards.
            Entry found = tree.resolve(Caller.SYSTEM, step).entry();
            if (found != null && found.kind() == Kind.NAMESPACE) {
                continue;
            }
            // A refusal that named this step would tell a stranger which namespaces exist.
            var _ = gatekeeper.admit(caller, Action.CREATE, wanted);
            Permit permit = gatekeeper.admit(caller, Action.CREATE, step);
            try {
                if (permit.find(Kind.NAMESPACE).isEmpty()) {
                    createNamespace(permit, Map.of());
                }
            } catch (MonodonException e) {
                if (gatekeeper.renew(permit).find(Kind.NAMESPACE).isEmpty()) {
                    throw e;
                }
            }
        }
    }

    /// Up to `limit` of a namespace's children, in the order of their names' bytes, after a name that need not exist.
    public List<Child> list(Permit namespace, Set<Kind> kinds, @Nullable String after, int limit) {
        return tree.children(listing(namespace, kinds, null, after, limit));
    }

    /// As [#list], but only the names, and also of the children of other kinds that have the property `orProperty`.
    /// They may be as they were when the permit was given.
    public List<String> listNames(
            Permit namespace, Set<Kind> kinds, @Nullable String orProperty, @Nullable String after, int limit) {
        return tree.childNames(listing(namespace, kinds, orProperty, after, limit), namespace.childStamp());
    }

    private static Tree.Listing listing(
            Permit namespace, Set<Kind> kinds, @Nullable String orProperty, @Nullable String after, int limit) {
        namespace.require(Action.LIST);
        return new Tree.Listing(
                namespace.entry(Kind.NAMESPACE).id(),
                kinds,
                orProperty,
                after == null ? "" : after,
                limit,
                namespace.caller(),
                namespace.held());
    }

    /// Removes and then sets properties in one step, and returns them as they were before.
    public Map<String, String> updateProperties(
            Permit permit, Map<String, String> updates, Collection<String> removals) {
        permit.require(Action.ALTER, Action.CREATE);
        Entry entry = permit.entry();
        PropertyRules.check(updates);
        if (entry.kind() == Kind.NAMESPACE) {
            checkStorageRoot(updates);
        }
        Map<String, String> before = EntryRecord.edit(entry.id(), properties -> {
                    removals.forEach(properties::remove);
                    properties.putAll(updates);
                })
                .orElseThrow(() -> entry.kind().missing(permit.name()));
        AuditNotes.applied(permit, "alter", "");
        return before;
    }

    /// Gives an entry another name; no file moves. A namespace keeps its parent, so that no race can make a cycle.
    public void rename(Permit from, Permit to) {
        from.require(Action.ALTER);
        to.require(Action.CREATE);
        Entry entry = from.entry();
        to.checkFree(entry.kind());
        if (entry.kind() == Kind.NAMESPACE
                && !from.parent().id().equals(to.parent().id())) {
            throw ErrorCode.UNSUPPORTED.error("A namespace can be renamed, but not moved to another parent");
        }
        from.demandMoveTo(to.name());
        quotas.checkMove(from, to);
        Outcome outcome = database.write(Sql.of(
                RENAME,
                to.parent().id(),
                to.name().last(),
                entry.id(),
                from.parent().id(),
                from.name().last()));
        switch (outcome) {
            case APPLIED -> {
                AuditNotes.applied(from, "rename", "to " + to.name().id());
                AuditNotes.applied(to, "rename", "from " + from.name().id());
            }
            case STALE -> throw entry.kind().missing(from.name());
            case ORPHAN -> throw Kind.NAMESPACE.missing(to.name().parent());
            case DUPLICATE, OVERLAP ->
                throw entry.kind()
                        .takenBy(gatekeeper.renew(to).find().orElse(entry).kind(), to.name());
            case UNKNOWN -> throw ErrorCode.COMMIT_UNKNOWN.error("The database did not say whether the rename applied");
        }
    }

    private void checkStorageRoot(Map<String, String> properties) {
        String root = properties.get(Entry.STORAGE_ROOT);
        if (root != null) {
            var _ = roots.named(root);
        }
    }
}
