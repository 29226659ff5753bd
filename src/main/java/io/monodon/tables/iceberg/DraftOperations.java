package io.monodon.tables.iceberg;

import io.monodon.storage.ObjectStore;
import java.util.List;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.LocationProvider;

/// Lets Iceberg's library add snapshots to metadata that is in memory only, to be committed as a whole.
final class DraftOperations implements TableOperations {
    private final TableFiles storage;
    private TableMetadata current;

    DraftOperations(TableMetadata start, List<ObjectStore> folders) {
        storage = TableFiles.confined(folders);
        current = start;
    }

    @Override
    public TableMetadata current() {
        return current;
    }

    @Override
    public TableMetadata refresh() {
        return current;
    }

    @Override
    public void commit(TableMetadata base, TableMetadata updated) {
        current = updated;
    }

    @Override
    public FileIO io() {
        return storage;
    }

    @Override
    public String metadataFileLocation(String name) {
        return Folders.metadataFolder(new Document.OfTable(current)) + "/" + name;
    }

    @Override
    public LocationProvider locationProvider() {
        return CatalogOperations.locationsFor(current);
    }
}
