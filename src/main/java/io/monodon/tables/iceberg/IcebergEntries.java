package io.monodon.tables.iceberg;

import io.monodon.access.Gatekeeper;
import io.monodon.access.Permit;
import io.monodon.base.Backoff;
import io.monodon.base.ErrorCode;
import io.monodon.catalog.Catalog;
import io.monodon.catalog.Drops;
import io.monodon.model.Action;
import io.monodon.model.Caller;
import io.monodon.model.Kind;
import io.monodon.model.Name;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// Loads, lists, renames and drops tables and views.
@Singleton
public record IcebergEntries(
        Gatekeeper gatekeeper,
        Catalog catalog,
        Drops drops,
        MetadataFiles files,
        LanceStandIns standIns,
        LanceDeclarations declarations) {
    /// One SQL statement, and then bytes from the cache.
    public LoadReply load(Caller caller, Kind kind, Name name, boolean refsOnly) {
        Permit permit = admit(caller, Action.DESCRIBE, kind, name);
        if (permit.entry().kind() == Kind.LANCE_TABLE) {
            return standIns.describe(permit);
        }
        return files.load(permit, kind, refsOnly);
    }

    public void checkExists(Caller caller, Kind kind, Name name) {
        var _ = admit(caller, Action.DESCRIBE, kind, name);
    }

    public List<String> list(Caller caller, Kind kind, Name namespace, @Nullable String after, int limit) {
        String standIn = kind == Kind.ICEBERG_TABLE ? LanceStandIns.MARK : null;
        return catalog.listNames(gatekeeper.admit(caller, Action.LIST, namespace), Set.of(kind), standIn, after, limit);
    }

    public void rename(Caller caller, Kind kind, Name from, Name to) {
        Permit source = admit(caller, Action.ALTER, kind, from);
        Permit target = gatekeeper.admit(caller, Action.CREATE, to);
        target.find().ifPresent(holder -> {
            throw ErrorCode.TABLE_EXISTS.error("Cannot rename %s to %s. %s"
                    .formatted(
                            from, to, holder.kind().takenBy(holder.kind(), to).getMessage()));
        });
        catalog.rename(source, target);
    }

    public void drop(Caller caller, Kind kind, Name name, boolean purge) {
        Permit permit = admit(caller, Action.DROP, kind, name);
        if (permit.entry().kind() == Kind.LANCE_TABLE) {
            // Not even a purge deletes files: a call of one format's protocol never does that to another format.
            declarations.deregister(permit);
        } else {
            drops.drop(permit, purge);
        }
    }

    /// Drops a table and keeps its files. The reply holds every commit that was ever acknowledged.
    public LoadReply unregister(Caller caller, Name name) {
        return Backoff.CONFLICTS.retryConflicts(() -> {
            Permit permit = gatekeeper.admit(caller, Action.DROP, name);
            LoadReply last = files.current(permit, Kind.ICEBERG_TABLE).reply();
            drops.dropUnchanged(permit);
            return last;
        });
    }

    private Permit admit(Caller caller, Action action, Kind kind, Name name) {
        Permit permit = gatekeeper.admit(caller, action, name);
        if (permit.find()
                .filter(entry -> entry.kind() == kind || (kind == Kind.ICEBERG_TABLE && LanceStandIns.isOne(entry)))
                .isEmpty()) {
            throw kind.missing(name);
        }
        return permit;
    }
}
