package io.monodon.maintenance;

import io.monodon.access.Permit;
import io.monodon.base.Cancellation;
import io.monodon.catalog.Locations;
import io.monodon.catalog.StoredSizes;
import io.monodon.lance.dataset.cleanup.LanceFootprint;
import io.monodon.storage.Footprint;
import io.monodon.tables.iceberg.IcebergTables;
import io.monodon.tables.lance.LanceTables;
import jakarta.inject.Singleton;

/// Measures tables of either format. It reads metadata and lists folders, and reads no rows.
@Singleton
public record Footprints(LanceTables lance, LanceCleanup lanceCleanup, IcebergTables iceberg, Locations locations) {
    public Footprint of(Permit table, Cancellation cancellation) {
        return switch (table.entry().kind()) {
            case LANCE_TABLE ->
                LanceFootprint.of(
                        lance.open(table, null).dataset(),
                        lanceCleanup.clones(table).values(),
                        cancellation);
            case ICEBERG_TABLE -> new IcebergFootprint(iceberg.open(table), cancellation).measure();
            case ICEBERG_VIEW, GENERIC_TABLE, NAMESPACE -> {
                Footprint.Size all = StoredSizes.list(locations.owned(table));
                yield new Footprint(all, 0, all, 0, 0, 0, 0);
            }
        };
    }
}
