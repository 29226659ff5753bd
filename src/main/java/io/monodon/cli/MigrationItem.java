package io.monodon.cli;

import io.monodon.model.Kind;
import io.monodon.model.Name;
import java.util.Map;
import java.util.function.Supplier;

/// One thing to register.
sealed interface MigrationItem {
    Name name();

    record OfNamespace(Name name, Map<String, String> properties) implements MigrationItem {}

    /// @param location finds the metadata file of an Iceberg table or view, or a Lance table's folder. It is asked
    ///     only when the item's turn comes.
    record OfFiles(Name name, Kind kind, Supplier<String> location) implements MigrationItem {}
}
