package io.monodon.tables.iceberg;

import io.monodon.access.Gatekeeper;
import io.monodon.access.Permit;
import io.monodon.base.ErrorCode;
import io.monodon.base.Rollback;
import io.monodon.catalog.Locations;
import io.monodon.catalog.Provenance;
import io.monodon.catalog.Reservation;
import io.monodon.model.Action;
import io.monodon.model.Caller;
import io.monodon.model.Kind;
import io.monodon.model.Name;
import io.monodon.storage.ObjectStore;
import jakarta.inject.Singleton;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotChanges;
import org.apache.iceberg.SortOrder;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.exceptions.ValidationException;

/// Makes or replaces an Iceberg table together with its rows, in one commit.
@Singleton
public record FilledTables(
        Gatekeeper gatekeeper, Locations locations, IcebergTables tables, Drafts drafts, IcebergCommits commits) {
    /// @param snapshot 0 if it has no rows
    public record Filled(UUID id, long snapshot) {}

    /// @param fill commits to a table that nobody else sees yet
    public Filled create(
            Caller caller,
            Name name,
            Schema schema,
            Map<String, String> properties,
            Provenance provenance,
            Consumer<IcebergTable> fill) {
        Permit permit = gatekeeper.admit(caller, Action.CREATE, name);
        permit.checkFree(Kind.ICEBERG_TABLE);
        Reservation reserved = locations.reserve(permit);
        TableMetadata blank = TableMetadata.buildFrom(checked(() -> TableMetadata.newTableMetadata(
                        schema,
                        PartitionSpec.unpartitioned(),
                        SortOrder.unsorted(),
                        IcebergCreation.location(permit, null, reserved),
                        properties)))
                .assignUUID(reserved.id().toString())
                .build();
        List<Reservation> claims = drafts.claims(permit, new Document.OfTable(blank), reserved);
        try (var rollback = new Rollback(() -> claims.forEach(Reservation::discard))) {
            TableMetadata filled =
                    fill(name, blank, claims.stream().map(Reservation::store).toList(), fill);
            Draft draft = drafts.create(permit, Kind.ICEBERG_TABLE, new Document.OfTable(filled), reserved);
            Filled made = filled(draft.entryId(), filled);
            rollback.run(() -> commits.create(draft, provenance, made.snapshot));
            return made;
        }
    }

    /// The table keeps its earlier snapshots, tags and properties, but not its partitioning. Fails with `CONFLICT` if
    /// another commit has come since the permit was given.
    public Filled replace(Permit permit, Schema schema, Map<String, String> properties, Consumer<IcebergTable> fill) {
        IcebergTable table = tables.open(permit);
        TableMetadata base = table.metadata();
        if (!base.metadataFileLocation().equals(permit.entry().metadataLocation())) {
            throw ErrorCode.CONFLICT.error("Other writers keep changing " + permit.name() + "; nothing was changed");
        }
        TableMetadata blank = checked(() -> base.buildReplacement(
                schema, PartitionSpec.unpartitioned(), SortOrder.unsorted(), base.location(), properties));
        TableMetadata filled = fill(permit.name(), blank, table.folders(), fill);
        Snapshot made = filled.currentSnapshot();
        List<DataFile> files = new ArrayList<>();
        if (made != null) {
            SnapshotChanges.builderFor(
                            draft(permit.name(), filled, table.folders()).table())
                    .snapshot(made)
                    .build()
                    .addedDataFiles()
                    .forEach(files::add);
        }
        try (var rollback = new Rollback(() -> table.discard(files))) {
            rollback.run(() -> commits.inTurn(List.of(permit.name()), () -> {
                commits.replace(permit, filled);
                return filled;
            }));
        }
        return filled(permit.entry().id(), filled);
    }

    private static TableMetadata checked(Supplier<TableMetadata> build) {
        try {
            return build.get();
        } catch (ValidationException | IllegalArgumentException e) {
            throw ErrorCode.INVALID_INPUT.error(String.valueOf(e.getMessage()), e);
        }
    }

    private IcebergTable draft(Name name, TableMetadata metadata, List<ObjectStore> folders) {
        return new IcebergTable(name, IcebergRules.NONE, new DraftOperations(metadata, folders), commits, folders);
    }

    private TableMetadata fill(Name name, TableMetadata blank, List<ObjectStore> folders, Consumer<IcebergTable> fill) {
        IcebergTable draft = draft(name, blank, folders);
        fill.accept(draft);
        // The result is cached, so it must not share snapshots that hold this work's manifest lists.
        return TableMetadataParser.fromJson(TableMetadataParser.toJson(draft.metadata()));
    }

    private static Filled filled(UUID id, TableMetadata metadata) {
        Snapshot current = metadata.currentSnapshot();
        return new Filled(id, current == null ? 0 : current.snapshotId());
    }
}
