package io.monodon.tables.lance;

import io.monodon.access.Permit;
import io.monodon.lance.dataset.Dataset;
import io.monodon.lance.expr.rules.Restriction;
import io.monodon.lance.schema.LanceSchema;
import io.monodon.lance.table.ComputedColumn;
import io.monodon.lance.table.Snapshot;
import io.monodon.model.Privilege;
import io.monodon.storage.ObjectStore;
import java.util.List;
import java.util.Map;

/// A Lance table that a caller has been admitted to.
public record OpenTable(Permit permit, Dataset dataset) {
    public Snapshot read(Pin pin) {
        return switch (pin) {
            case Pin.Latest latest -> dataset.latest(latest.atLeast());
            case Pin.Version version -> dataset.at(version.number());
            case Pin.Tag tag -> dataset.tagged(tag.name());
        };
    }

    /// A version's schema as the caller may see it. An expression can hold a salt, so describing is not enough.
    public LanceSchema schemaOf(Snapshot snapshot) {
        if (permit.isRestricted()) {
            return outlineOf(snapshot).schema();
        }
        return permit.holds(Privilege.READ) || permit.holds(Privilege.MANAGE)
                ? snapshot.schema()
                : ComputedColumn.withoutExpressions(snapshot.schema());
    }

    /// A version with the columns and indexes that the caller's rules leave, and under rules without any rows.
    public Snapshot outlineOf(Snapshot snapshot) {
        Restriction restriction = LanceRules.forReading(this, snapshot);
        return restriction == null ? snapshot : snapshot.restricted(restriction, List.of());
    }

    /// Whether the table has a name and a location, but no version yet.
    public boolean isOnlyDeclared() {
        return permit.entry().version() == 0
                && dataset.branch(null).commits().latest().isEmpty();
    }

    public ObjectStore store() {
        return dataset.files().root();
    }

    public Map<String, String> properties() {
        return permit.entry().properties();
    }
}
