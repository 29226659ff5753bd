package io.monodon.tables.iceberg;

import io.monodon.access.Permit;
import io.monodon.base.ErrorCode;
import io.monodon.base.MonodonException;
import io.monodon.catalog.Locations;
import io.monodon.catalog.Purges;
import io.monodon.storage.ObjectStore;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Optional;
import org.apache.iceberg.CatalogUtil;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;

/// Deletes the files of a dropped table. A folder that the catalog made goes whole. From any other, only the files
/// that the table names go.
@Singleton
record IcebergPurge(Locations locations, MetadataFiles files) implements Purges.IcebergFiles {
    @Override
    public void delete(Permit table) {
        List<ObjectStore> owned = locations.owned(table);
        Optional<TableMetadata> metadata = readable(table);
        boolean collects = metadata.map(found -> found.propertyAsBoolean(TableProperties.GC_ENABLED, true))
                .orElse(true);
        if (collects && !table.entry().adopted() && owned.size() == 1) {
            owned.getFirst().deleteFolder("");
            return;
        }
        try {
            metadata.ifPresent(found -> CatalogUtil.dropTableData(new TableFiles(locations, table, owned), found));
        } catch (MonodonException e) {
            rethrowIfPassing(e);
        }
    }

    private Optional<TableMetadata> readable(Permit table) {
        try {
            return Optional.of(files.table(table));
        } catch (MonodonException e) {
            rethrowIfPassing(e);
            return Optional.empty();
        }
    }

    /// Files that are lost, damaged or out of reach will stay so, and must not keep the table for ever.
    private static void rethrowIfPassing(MonodonException failure) {
        if (failure.code() == ErrorCode.UNAVAILABLE) {
            throw failure;
        }
    }
}
