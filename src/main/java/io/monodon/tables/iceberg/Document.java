package io.monodon.tables.iceberg;

import io.monodon.base.ErrorCode;
import io.monodon.iceberg.NestedDefaults;
import io.monodon.model.Kind;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.iceberg.MetadataUpdate;
import org.apache.iceberg.PartitionStatisticsFile;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.StatisticsFile;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.rest.requests.UpdateTableRequest;
import org.apache.iceberg.view.ViewMetadata;
import org.apache.iceberg.view.ViewMetadataParser;
import org.apache.iceberg.view.ViewVersion;
import org.jspecify.annotations.Nullable;

/// The contents of a metadata file. Tables and views are stored, placed and committed alike through this.
sealed interface Document {
    String uuid();

    String location();

    Map<String, String> properties();

    byte[] toJson();

    /// The manifest lists and statistics files that it names, without those that `earlier` did.
    default List<String> references(@Nullable Document earlier) {
        return List.of();
    }

    default @Nullable Long currentSnapshotId() {
        return this instanceof OfTable(TableMetadata table) && table.currentSnapshot() != null
                ? table.currentSnapshot().snapshotId()
                : null;
    }

    /// The tags that a later document has moved or removed.
    default List<String> tagsChangedIn(Document later) {
        return this instanceof OfTable(TableMetadata before) && later instanceof OfTable(TableMetadata after)
                ? before.refs().entrySet().stream()
                        .filter(ref -> ref.getValue().isTag() && !ref.getValue().equals(after.ref(ref.getKey())))
                        .map(Map.Entry::getKey)
                        .toList()
                : List.of();
    }

    /// Checks a request's requirements and applies its updates. Returns this same object when nothing changes.
    Document update(UpdateTableRequest request);

    /// This document as it would be read back from a file.
    Document storedAt(String metadataLocation);

    static Document parse(Kind kind, String metadataLocation, String text) {
        String json = IcebergJson.forLibrary(text);
        return kind == Kind.ICEBERG_VIEW
                ? new OfView(ViewMetadataParser.fromJson(metadataLocation, json))
                : new OfTable(TableMetadataParser.fromJson(metadataLocation, json));
    }

    record OfTable(TableMetadata metadata) implements Document {
        /// Iceberg's library also writes the next version, whose specification is not final.
        private static final int NEWEST_FORMAT = 3;

        private static final int FIRST_FORMAT_WITH_DEFAULTS = 3;

        public OfTable {
            if (metadata.formatVersion() > NEWEST_FORMAT) {
                throw ErrorCode.INVALID_INPUT.error("Format versions 1 to %d are supported, not %d"
                        .formatted(NEWEST_FORMAT, metadata.formatVersion()));
            }
            if (metadata.formatVersion() < FIRST_FORMAT_WITH_DEFAULTS
                    && !NestedDefaults.withInitial(metadata.schema()).isEmpty()) {
                throw ErrorCode.INVALID_INPUT.error(
                        "An initial default needs format version " + FIRST_FORMAT_WITH_DEFAULTS);
            }
        }

        /// The table that the updates of a staged creation describe.
        static OfTable create(UpdateTableRequest request) {
            TableMetadata.Builder builder = request.updates().stream()
                    .filter(MetadataUpdate.UpgradeFormatVersion.class::isInstance)
                    .map(MetadataUpdate.UpgradeFormatVersion.class::cast)
                    .findFirst()
                    .map(format -> TableMetadata.buildFromEmpty(format.formatVersion()))
                    .orElseGet(TableMetadata::buildFromEmpty);
            SnapshotTimes.corrected(request.updates(), List.of()).forEach(update -> update.applyTo(builder));
            TableMetadata metadata = builder.build();
            if (metadata == null || metadata.location() == null) {
                throw ErrorCode.INVALID_INPUT.error("A commit that creates a table must set its schema and location");
            }
            return new OfTable(metadata);
        }

        @Override
        public String uuid() {
            return String.valueOf(metadata.uuid());
        }

        @Override
        public String location() {
            return metadata.location();
        }

        @Override
        public Map<String, String> properties() {
            return metadata.properties();
        }

        @Override
        public byte[] toJson() {
            return IcebergJson.metadata(json -> TableMetadataParser.toJson(metadata, json));
        }

        @Override
        public List<String> references(@Nullable Document earlier) {
            var known = new HashSet<>(earlier == null ? List.of() : earlier.references(null));
            return Stream.of(
                            metadata.snapshots().stream().map(Snapshot::manifestListLocation),
                            metadata.statisticsFiles().stream().map(StatisticsFile::path),
                            metadata.partitionStatisticsFiles().stream().map(PartitionStatisticsFile::path))
                    .flatMap(files -> files)
                    .filter(file -> file != null && !known.contains(file))
                    .toList();
        }

        @Override
        public Document update(UpdateTableRequest request) {
            request.requirements().forEach(requirement -> requirement.validate(metadata));
            TableMetadata.Builder builder = TableMetadata.buildFrom(metadata);
            SnapshotTimes.corrected(request.updates(), metadata.snapshotLog())
                    .forEach(update -> update.applyTo(builder));
            TableMetadata updated = builder.build();
            return updated.changes().isEmpty() ? this : new OfTable(updated);
        }

        @Override
        public Document storedAt(String metadataLocation) {
            return new OfTable(TableMetadata.buildFrom(metadata)
                    .withMetadataLocation(metadataLocation)
                    .discardChanges()
                    .build());
        }
    }

    record OfView(ViewMetadata metadata) implements Document {
        private static final int LAST_ADDED = -1;

        @Override
        public String uuid() {
            return metadata.uuid();
        }

        @Override
        public String location() {
            return metadata.location();
        }

        @Override
        public Map<String, String> properties() {
            return metadata.properties();
        }

        @Override
        public byte[] toJson() {
            return IcebergJson.metadata(json -> ViewMetadataParser.toJson(metadata, json));
        }

        @Override
        public Document update(UpdateTableRequest request) {
            request.requirements().forEach(requirement -> requirement.validate(metadata));
            ViewMetadata.Builder builder = ViewMetadata.buildFrom(metadata);
            int lastAdded = LAST_ADDED;
            for (MetadataUpdate update : request.updates()) {
                if (update instanceof MetadataUpdate.AddViewVersion added) {
                    lastAdded = idOf(added.viewVersion());
                }
                if (update instanceof MetadataUpdate.SetCurrentViewVersion set && set.versionId() == LAST_ADDED) {
                    builder.setCurrentVersionId(lastAdded);
                } else {
                    update.applyTo(builder);
                }
            }
            ViewMetadata updated = builder.build();
            return updated.changes().isEmpty() ? this : new OfView(updated);
        }

        /// Iceberg adds no version that the view has already, and then knows of none that was last added.
        private int idOf(ViewVersion added) {
            for (ViewVersion known : metadata.versions()) {
                if (known.summary().equals(added.summary())
                        && known.representations().equals(added.representations())
                        && Objects.equals(known.defaultCatalog(), added.defaultCatalog())
                        && known.defaultNamespace().equals(added.defaultNamespace())
                        && known.schemaId() == added.schemaId()) {
                    return known.versionId();
                }
            }
            return LAST_ADDED;
        }

        @Override
        public Document storedAt(String metadataLocation) {
            return new OfView(ViewMetadata.buildFrom(metadata)
                    .setMetadataLocation(metadataLocation)
                    .build());
        }
    }
}
