package io.monodon.tables.iceberg;

import static java.util.Objects.requireNonNull;

import io.monodon.access.Gatekeeper;
import io.monodon.access.Permit;
import io.monodon.catalog.Catalog;
import io.monodon.catalog.Committer;
import io.monodon.catalog.Drops;
import io.monodon.catalog.TableChange;
import io.monodon.model.Action;
import io.monodon.model.Caller;
import io.monodon.model.Entry;
import io.monodon.model.Kind;
import io.monodon.model.Name;
import jakarta.inject.Singleton;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/// Polaris's generic tables. One of the format `lance` is a Lance table like any other, and the rest are pointers.
@Singleton
public record GenericTables(
        Gatekeeper gatekeeper, Catalog catalog, Committer committer, Drops drops, LanceDeclarations declarations) {
    private static final Set<Kind> KINDS = Set.of(Kind.LANCE_TABLE, Kind.GENERIC_TABLE);
    private static final String LANCE = "lance";

    // The fields that an entry has no column for are kept among its properties.
    private static final String FORMAT = "monodon.format";
    private static final String BASE_LOCATION = "monodon.base-location";
    private static final String DOC = "monodon.doc";

    public GenericTable create(Caller caller, Name namespace, GenericTable table) {
        Permit permit = gatekeeper.admit(caller, Action.CREATE, namespace.child(table.name()));
        var properties = new HashMap<>(table.properties());
        if (table.doc() != null) {
            properties.put(DOC, table.doc());
        }
        if (table.format().equalsIgnoreCase(LANCE)) {
            Permit declared = declarations.declare(permit, table.baseLocation(), properties);
            return describe(table.name(), declared.entry().location(), properties);
        }
        properties.put(FORMAT, table.format());
        if (table.baseLocation() != null) {
            properties.put(BASE_LOCATION, table.baseLocation());
        }
        committer.commit(TableChange.Create.plain(permit, Kind.GENERIC_TABLE, properties));
        return describe(table.name(), null, properties);
    }

    public GenericTable load(Caller caller, Name name) {
        Entry entry = admit(caller, Action.DESCRIBE, name).entry();
        return describe(name.last(), entry.location(), entry.properties());
    }

    public List<String> list(Caller caller, Name namespace, @Nullable String after, int limit) {
        return catalog.listNames(gatekeeper.admit(caller, Action.LIST, namespace), KINDS, null, after, limit);
    }

    /// As in Polaris, no file is deleted.
    public void drop(Caller caller, Name name) {
        Permit permit = admit(caller, Action.DROP, name);
        if (permit.entry().kind() == Kind.LANCE_TABLE) {
            declarations.deregister(permit);
        } else {
            drops.drop(permit, false);
        }
    }

    private Permit admit(Caller caller, Action action, Name name) {
        Permit permit = gatekeeper.admit(caller, action, name);
        if (permit.find().filter(entry -> KINDS.contains(entry.kind())).isEmpty()) {
            throw Kind.GENERIC_TABLE.missing(name);
        }
        return permit;
    }

    /// Only a Lance table has a folder in the catalog.
    private static GenericTable describe(String name, @Nullable String lanceFolder, Map<String, String> stored) {
        var properties = new TreeMap<>(stored);
        properties.keySet().removeAll(Set.of(FORMAT, BASE_LOCATION, DOC, LanceStandIns.MARK));
        String format = lanceFolder != null ? LANCE : requireNonNull(stored.get(FORMAT));
        String location = lanceFolder != null ? lanceFolder : stored.get(BASE_LOCATION);
        return new GenericTable(name, format, location, stored.get(DOC), properties);
    }
}
