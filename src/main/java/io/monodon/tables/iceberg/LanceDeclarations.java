package io.monodon.tables.iceberg;

import io.monodon.access.Gatekeeper;
import io.monodon.access.Permit;
import io.monodon.catalog.Locations;
import io.monodon.model.Kind;
import io.monodon.tables.lance.CreateMode;
import io.monodon.tables.lance.LanceTables;
import io.monodon.tables.lance.TableCreation;
import jakarta.inject.Singleton;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// Names Lance tables for the clients of other protocols, which write the files themselves or have already.
@Singleton
record LanceDeclarations(Gatekeeper gatekeeper, Locations locations, TableCreation creation, LanceTables tables) {
    /// Declares a table, or registers the one that the location holds. Returns a permit that sees it.
    Permit declare(Permit permit, @Nullable String location, Map<String, String> properties) {
        permit.checkFree(Kind.LANCE_TABLE);
        String given = location == null || location.isEmpty() ? null : location;
        if (given == null
                || locations
                        .adopt(permit, given, TableCreation::returning)
                        .store()
                        .isEmpty()) {
            var _ = creation.declare(permit.caller(), permit.name(), given, properties);
        } else {
            var _ = creation.register(
                    new TableCreation.Request(permit.caller(), permit.name(), CreateMode.CREATE, properties), given);
        }
        return gatekeeper.renew(permit);
    }

    void deregister(Permit permit) {
        var _ = tables.drop(permit.caller(), permit.name(), false);
    }
}
