package io.monodon.tables.iceberg;

import io.monodon.access.Gatekeeper;
import io.monodon.access.Permit;
import io.monodon.base.Backoff;
import io.monodon.base.ErrorCode;
import io.monodon.catalog.Locations;
import io.monodon.model.Kind;
import io.monodon.storage.ObjectStore;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.apache.iceberg.ManageSnapshots;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.exceptions.ValidationException;
import org.apache.iceberg.view.ViewMetadata;

/// Opens Iceberg tables for the server's own work on their rows and snapshots.
@Singleton
public record IcebergTables(Gatekeeper gatekeeper, Locations locations, MetadataFiles files, IcebergCommits commits) {
    /// The table as it is now. It reads and writes only inside its own folders, whatever its metadata names, so work
    /// with the server's rights cannot be made to copy another table's rows.
    public IcebergTable open(Permit permit) {
        var _ = permit.entry(Kind.ICEBERG_TABLE);
        List<ObjectStore> owned = locations.owned(permit);
        Supplier<Permit> admit =
                () -> gatekeeper.renewById(permit).orElseThrow(() -> Kind.ICEBERG_TABLE.missing(permit.name()));
        return new IcebergTable(
                permit.name(),
                IcebergRules.of(permit),
                new CatalogOperations(admit, files, commits, owned),
                commits,
                owned);
    }

    /// A view as the permit saw it.
    public ViewMetadata view(Permit permit) {
        return ((Document.OfView) files.current(permit, Kind.ICEBERG_VIEW).document()).metadata();
    }

    /// The current snapshot in one of the table's metadata files.
    public Optional<Long> snapshotIn(Permit permit, String metadataLocation) {
        var table =
                (Document.OfTable) files.read(permit, Kind.ICEBERG_TABLE, metadataLocation, locations.owned(permit));
        return Optional.ofNullable(table.metadata().currentSnapshot()).map(Snapshot::snapshotId);
    }

    /// Changes tags or branches, on the table as it is when its turn comes.
    public void editRefs(Permit permit, UnaryOperator<ManageSnapshots> edit) {
        var _ = commits.inTurn(
                List.of(permit.name()),
                () -> Backoff.CONFLICTS.retryConflicts(() -> {
                    IcebergTable table = open(permit);
                    ManageSnapshots refs;
                    try {
                        refs = edit.apply(table.table().manageSnapshots());
                    } catch (ValidationException | IllegalArgumentException e) {
                        throw ErrorCode.INVALID_INPUT.error(permit.name() + ": " + e.getMessage(), e);
                    }
                    table.commit(refs);
                    return table;
                }));
    }
}
