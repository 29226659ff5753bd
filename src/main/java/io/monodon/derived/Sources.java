package io.monodon.derived;

import io.monodon.access.Permit;
import io.monodon.derive.source.IcebergVersion;
import io.monodon.derive.source.LanceVersion;
import io.monodon.derive.source.SourceVersion;
import io.monodon.lance.dataset.Dataset;
import io.monodon.model.Action;
import io.monodon.model.Kind;
import io.monodon.tables.iceberg.IcebergTable;
import io.monodon.tables.iceberg.IcebergTables;
import io.monodon.tables.lance.LanceTables;
import jakarta.inject.Singleton;
import org.jspecify.annotations.Nullable;

/// Opens a table of either format as a source.
@Singleton
final class Sources {
    private final LanceTables lance;
    private final IcebergTables iceberg;

    Sources(LanceTables lance, IcebergTables iceberg) {
        this.lance = lance;
        this.iceberg = iceberg;
    }

    /// @param version null for the newest
    SourceVersion open(Permit permit, @Nullable Long version) {
        permit.require(Action.READ);
        if (permit.find(Kind.ICEBERG_TABLE).isPresent()) {
            IcebergTable source = iceberg.open(permit);
            return new IcebergVersion(source.table(), source.folderLocations(), version);
        }
        Dataset dataset = lance.open(permit, null).dataset();
        return new LanceVersion(version == null ? dataset.latest(Long.MAX_VALUE) : dataset.at(version));
    }

    boolean has(Permit permit, long version) {
        return permit.find(Kind.ICEBERG_TABLE).isPresent()
                ? iceberg.open(permit).table().snapshot(version) != null
                : lance.open(permit, null)
                        .dataset()
                        .versions()
                        .describe(version)
                        .isPresent();
    }
}
