package io.monodon.sql.query;

import io.monodon.base.ErrorCode;
import io.monodon.model.Name;
import io.monodon.tables.iceberg.ViewWarehouse;
import org.apache.iceberg.view.ViewMetadata;

/// Where the names in an Iceberg view's query begin. An engine that connects with a warehouse sees names from that
/// top-level namespace on.
final class ViewScope {
    private ViewScope() {}

    static Name rootOf(Name name, ViewMetadata view) {
        String warehouse = view.currentVersion()
                .summary()
                .getOrDefault(ViewWarehouse.KEY, view.properties().get(ViewWarehouse.KEY));
        // A warehouse holds namespaces, so a view that lies higher was made without one.
        if (warehouse == null && name.parts().size() > 2) {
            throw ErrorCode.UNSUPPORTED.error(
                    ("The view %s does not say which warehouse its engine had, so its names could mean other tables."
                                    + " Replace it from that engine, or set its property %s to the warehouse's id, which is $ for none")
                            .formatted(name, ViewWarehouse.KEY));
        }
        return warehouse == null ? Name.ROOT : Name.fromString(warehouse);
    }
}
