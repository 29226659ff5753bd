package io.monodon.tables.lance;

import io.monodon.arrow.Fields;
import io.monodon.lance.dataset.Dataset;
import io.monodon.lance.dataset.TableStatistics;
import io.monodon.lance.dataset.indexing.IndexStatistics;
import io.monodon.lance.dataset.indexing.Indexes;
import io.monodon.lance.index.vector.LiveRecall;
import io.monodon.lance.proto.TransactionProto.Transaction;
import io.monodon.lance.schema.Blobs;
import io.monodon.lance.schema.LanceField;
import io.monodon.lance.table.Manifest;
import io.monodon.lance.table.Snapshot;
import io.monodon.lance.table.Versions;
import io.monodon.model.Inspection;
import io.monodon.model.TableOverview;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Gatherers;
import org.jspecify.annotations.Nullable;

/// A Lance table as its manifests describe it.
public record LanceInspection(OpenTable table) implements Inspection {
    private static final int PARALLEL_READS = 8;

    @Override
    public TableOverview overview() {
        if (table.isOnlyDeclared()) {
            return new TableOverview(
                    "",
                    null,
                    null,
                    0L,
                    0L,
                    0L,
                    List.of(),
                    List.of(),
                    table.properties(),
                    List.of(),
                    List.of(),
                    List.of());
        }
        Dataset dataset = table.dataset();
        Snapshot latest = table.outlineOf(dataset.latest(Long.MAX_VALUE));
        TableStatistics size = TableStatistics.of(latest);
        return new TableOverview(
                latest.manifest().fileVersion().label(),
                Long.toString(latest.version()),
                latest.manifest().committedAt(),
                size.rows(),
                size.bytes(),
                (long) size.fragments(),
                columns(table.schemaOf(latest.whole()).fields()),
                List.of(),
                table.properties(),
                dataset.tags().list().entrySet().stream()
                        .map(tag -> new TableOverview.Ref(
                                tag.getKey(),
                                Long.toString(tag.getValue().version()),
                                tag.getValue().branch()))
                        .toList(),
                dataset.branches().list().entrySet().stream()
                        .map(branch -> new TableOverview.Ref(
                                branch.getKey(),
                                Long.toString(branch.getValue().parentVersion()),
                                branch.getValue().parent()))
                        .toList(),
                Indexes.names(latest).stream()
                        .map(name -> index(name, IndexStatistics.of(latest, name)))
                        .toList());
    }

    private static List<TableOverview.Column> columns(List<LanceField> fields) {
        return fields.stream().map(LanceInspection::column).toList();
    }

    private static TableOverview.Column column(LanceField field) {
        boolean blob = Blobs.isBlob(field);
        String type = blob ? "blob" : Fields.describe(field.toArrow());
        List<TableOverview.Column> members = blob ? List.of() : columns(field.children());
        return new TableOverview.Column(field.name(), type, field.nullable(), blob, null, field.metadata(), members);
    }

    private static TableOverview.Index index(String name, IndexStatistics index) {
        return new TableOverview.Index(
                name,
                index.main().column().name(),
                index.kind(),
                index.indexedRows(),
                index.unindexedRows(),
                index.segments(),
                index.bytes(),
                index.metric().orElse(null),
                index.recall().map(LiveRecall.Measured::recall).orElse(null),
                index.recall().map(LiveRecall.Measured::queries).orElse(null));
    }

    @Override
    public List<TableOverview.Version> history(@Nullable Long after, int limit) {
        if (table.isOnlyDeclared()) {
            return List.of();
        }
        Versions versions = table.dataset().versions();
        return versions.list().reversed().stream()
                .filter(entry -> after == null || entry.version() < after)
                .limit(limit)
                // Cleanup may remove a version after it was listed.
                .gather(Gatherers.mapConcurrent(
                        PARALLEL_READS,
                        entry -> versions.find(entry.version()).map(manifest -> version(versions, manifest))))
                .flatMap(Optional::stream)
                .toList();
    }

    private static TableOverview.Version version(Versions versions, Manifest manifest) {
        return new TableOverview.Version(
                Long.toString(manifest.version()),
                manifest.committedAt(),
                versions.transaction(manifest)
                        .map(Transaction::getOperationCase)
                        .filter(operation -> operation != Transaction.OperationCase.OPERATION_NOT_SET)
                        .map(operation -> operation.name().toLowerCase(Locale.ROOT))
                        .orElse(null),
                manifest.rowCount(),
                (long) manifest.fragments().size());
    }

    @Override
    public List<TableOverview.Fragment> fragments(long skip, int limit) {
        return table.isOnlyDeclared()
                ? List.of()
                : table.dataset().latest().fragments().stream()
                        .skip(skip)
                        .limit(limit)
                        .map(fragment -> new TableOverview.Fragment(
                                Long.toString(fragment.id()),
                                fragment.liveRows(),
                                (long) fragment.physicalRows() - fragment.liveRows(),
                                fragment.byteSize()))
                        .toList();
    }
}
