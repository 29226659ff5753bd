package io.monodon.tables.iceberg;

import io.monodon.access.Gatekeeper;
import io.monodon.access.Permit;
import io.monodon.catalog.Catalog;
import io.monodon.catalog.Drops;
import io.monodon.catalog.Locations;
import io.monodon.model.Action;
import io.monodon.model.Caller;
import io.monodon.model.Kind;
import io.monodon.model.Name;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.apache.iceberg.rest.requests.UpdateNamespacePropertiesRequest;
import org.apache.iceberg.rest.responses.UpdateNamespacePropertiesResponse;
import org.jspecify.annotations.Nullable;

/// Namespaces, as Iceberg's protocol sees them.
@Singleton
public record IcebergNamespaces(Gatekeeper gatekeeper, Catalog catalog, Drops drops, Locations locations) {
    public void create(Caller caller, Name name, Map<String, String> properties) {
        catalog.createNamespace(gatekeeper.admit(caller, Action.CREATE, name), properties);
    }

    /// There is always a `location`, without which Trino cannot create tables.
    public Map<String, String> describe(Caller caller, Name name) {
        Permit permit = admit(caller, Action.DESCRIBE, name);
        var properties = new TreeMap<>(permit.entry().properties());
        properties.computeIfAbsent(Folders.NAMESPACE_LOCATION, _ -> Folders.uri(locations.suggestion(permit)));
        return properties;
    }

    public List<String> list(Caller caller, Name parent, @Nullable String after, int limit) {
        return catalog.listNames(admit(caller, Action.LIST, parent), Set.of(Kind.NAMESPACE), null, after, limit);
    }

    public UpdateNamespacePropertiesResponse update(
            Caller caller, Name name, UpdateNamespacePropertiesRequest request) {
        Map<String, String> before =
                catalog.updateProperties(admit(caller, Action.ALTER, name), request.updates(), request.removals());
        var response = UpdateNamespacePropertiesResponse.builder()
                .addUpdated(request.updates().keySet());
        request.removals().forEach(key -> {
            var _ = before.containsKey(key) ? response.addRemoved(key) : response.addMissing(key);
        });
        return response.build();
    }

    public void drop(Caller caller, Name name) {
        drops.drop(admit(caller, Action.DROP, name), false);
    }

    private Permit admit(Caller caller, Action action, Name name) {
        Permit permit = gatekeeper.admit(caller, action, name);
        var _ = permit.entry(Kind.NAMESPACE);
        return permit;
    }
}
