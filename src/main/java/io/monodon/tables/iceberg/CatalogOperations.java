package io.monodon.tables.iceberg;

import io.monodon.access.Permit;
import io.monodon.base.MonodonException;
import io.monodon.storage.ObjectStore;
import java.io.Serial;
import java.util.HashMap;
import java.util.List;
import java.util.function.Supplier;
import org.apache.iceberg.LocationProviders;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.exceptions.CleanableFailure;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.CommitStateUnknownException;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.LocationProvider;

/// Lets Iceberg's library load and commit one table through the catalog, without HTTP.
final class CatalogOperations implements TableOperations {
    private final Supplier<Permit> admit;
    private final MetadataFiles files;
    private final IcebergCommits commits;
    private final TableFiles storage;
    private volatile TableMetadata current;

    CatalogOperations(Supplier<Permit> admit, MetadataFiles files, IcebergCommits commits, List<ObjectStore> owned) {
        this.admit = admit;
        this.files = files;
        this.commits = commits;
        storage = TableFiles.confined(owned);
        current = files.readTable(admit.get());
    }

    @Override
    public TableMetadata current() {
        return current;
    }

    @Override
    public TableMetadata refresh() {
        Permit permit = admit.get();
        if (!isHead(permit, current)) {
            current = files.readTable(permit);
        }
        return current;
    }

    private static boolean isHead(Permit permit, TableMetadata metadata) {
        return metadata.metadataFileLocation().equals(permit.entry().metadataLocation());
    }

    @Override
    public void commit(TableMetadata base, TableMetadata updated) {
        if (updated.changes().isEmpty()) {
            return;
        }
        Permit permit = admit.get();
        if (!isHead(permit, base)) {
            throw new CommitFailedException("Another commit came first on %s", permit.name());
        }
        try {
            // The result is cached, so it must not share snapshots that hold this work's manifest lists.
            commits.replace(permit, TableMetadataParser.fromJson(TableMetadataParser.toJson(updated)));
        } catch (MonodonException e) {
            throw switch (e.code()) {
                case CONFLICT -> new CommitFailedException(e, "%s", e.getMessage());
                case COMMIT_UNKNOWN -> new CommitStateUnknownException(e);
                case LIMIT_EXCEEDED, FORBIDDEN, INVALID_INPUT -> new Refused(e);
                default -> e;
            };
        }
    }

    /// Tells Iceberg's library that the commit has not applied, so that it deletes the manifests that it has written.
    private static final class Refused extends RuntimeException implements CleanableFailure {
        @Serial
        private static final long serialVersionUID = 1;

        Refused(MonodonException cause) {
            super(cause);
        }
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
        return locationsFor(current);
    }

    static LocationProvider locationsFor(TableMetadata current) {
        var properties = new HashMap<>(current.properties());
        // A client must not choose a class for the server to load.
        properties.remove(TableProperties.WRITE_LOCATION_PROVIDER_IMPL);
        return LocationProviders.locationsFor(current.location(), properties);
    }
}
