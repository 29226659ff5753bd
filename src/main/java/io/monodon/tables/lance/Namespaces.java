package io.monodon.tables.lance;

import io.monodon.access.Gatekeeper;
import io.monodon.access.Permit;
import io.monodon.base.ErrorCode;
import io.monodon.base.MonodonException;
import io.monodon.catalog.Catalog;
import io.monodon.catalog.Drops;
import io.monodon.catalog.PropertyRules;
import io.monodon.model.Action;
import io.monodon.model.Caller;
import io.monodon.model.Child;
import io.monodon.model.Entry;
import io.monodon.model.Kind;
import io.monodon.model.Name;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// Namespaces as Lance clients use them.
@Singleton
public record Namespaces(Gatekeeper gatekeeper, Catalog catalog, Drops drops) {
    /// Returns the properties of the namespace that then has the name.
    public Map<String, String> create(Caller caller, Name name, CreateMode mode, Map<String, String> properties) {
        Permit permit = gatekeeper.admit(caller, Action.CREATE, name);
        if (mode == CreateMode.OVERWRITE && permit.find(Kind.NAMESPACE).isPresent()) {
            PropertyRules.check(properties);
            // Only an empty namespace is replaced: no mode deletes tables unasked.
            drops.drop(permit, false);
            permit = gatekeeper.renew(permit);
        }
        try {
            catalog.createNamespace(permit, properties);
            return properties;
        } catch (MonodonException e) {
            if (mode != CreateMode.EXIST_OK || e.code() != ErrorCode.NAMESPACE_EXISTS) {
                throw e;
            }
            return gatekeeper
                    .admit(caller, Action.DESCRIBE, name)
                    .find(Kind.NAMESPACE)
                    .orElseThrow(() -> e)
                    .properties();
        }
    }

    /// A LanceDB database is a namespace that appears with the first thing put in it.
    public void ensure(Caller caller, Name database, Name wanted) {
        catalog.ensureNamespace(caller, database, wanted);
    }

    public Map<String, String> describe(Caller caller, Name name) {
        return gatekeeper
                .admit(caller, Action.DESCRIBE, name)
                .entry(Kind.NAMESPACE)
                .properties();
    }

    public List<String> list(Caller caller, Name name, @Nullable String after, int limit) {
        return catalog.list(gatekeeper.admit(caller, Action.LIST, name), Set.of(Kind.NAMESPACE), after, limit).stream()
                .map(Child::name)
                .toList();
    }

    /// Returns the properties that it had. A cascade refuses a tree that holds tables of other formats.
    public Map<String, String> drop(Caller caller, Name name, boolean cascade) {
        Permit permit = gatekeeper.admit(caller, Action.DROP, name);
        Entry entry = permit.entry(Kind.NAMESPACE);
        if (cascade) {
            drops.dropCascade(permit, Set.of(Kind.LANCE_TABLE));
        } else {
            drops.drop(permit, false);
        }
        return entry.properties();
    }
}
