package io.monodon.tables.iceberg;

import io.monodon.base.MonodonException;
import io.monodon.iceberg.NestedDefaults;
import io.monodon.model.Inspection;
import io.monodon.model.TableOverview;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.ManifestFiles;
import org.apache.iceberg.ManifestReader;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.Table;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/// An Iceberg table as its metadata describes it.
///
/// @param branch null for main
public record IcebergInspection(
        IcebergTable source, @Nullable String branch) implements Inspection {
    @Override
    public TableOverview overview() {
        Table table = source.table();
        Snapshot head = source.head(branch);
        return new TableOverview(
                Integer.toString(source.metadata().formatVersion()),
                head == null ? null : Long.toString(head.snapshotId()),
                head == null ? null : Instant.ofEpochMilli(head.timestampMillis()),
                total(head, SnapshotSummary.TOTAL_RECORDS_PROP),
                total(head, SnapshotSummary.TOTAL_FILE_SIZE_PROP),
                total(head, SnapshotSummary.TOTAL_DATA_FILES_PROP),
                columns(source.rules().shown(table)),
                table.spec().fields().stream()
                        .map(field -> field.transform() + "(" + table.schema().findColumnName(field.sourceId()) + ")")
                        .toList(),
                table.properties(),
                refs(SnapshotRef::isTag),
                refs(SnapshotRef::isBranch),
                List.of());
    }

    /// A summary is whatever its writer put there.
    private static @Nullable Long total(@Nullable Snapshot snapshot, String key) {
        return snapshot == null
                ? Long.valueOf(0)
                : Summaries.number(snapshot, key).orElse(null);
    }

    private static List<TableOverview.Column> columns(List<Types.NestedField> fields) {
        return fields.stream().map(IcebergInspection::column).toList();
    }

    private static TableOverview.Column column(Types.NestedField field) {
        Type type = field.type();
        String name = type.isNestedType() ? type.typeId().name().toLowerCase(Locale.ROOT) : type.toString();
        List<Types.NestedField> members =
                type.isNestedType() ? type.asNestedType().fields() : List.of();
        return new TableOverview.Column(
                field.name(), name, field.isOptional(), false, NestedDefaults.doc(field), Map.of(), columns(members));
    }

    private List<TableOverview.Ref> refs(Predicate<SnapshotRef> wanted) {
        return new TreeMap<>(source.table().refs())
                .entrySet().stream()
                        .filter(ref ->
                                wanted.test(ref.getValue()) && !ref.getKey().equals(SnapshotRef.MAIN_BRANCH))
                        .map(ref -> new TableOverview.Ref(
                                ref.getKey(), Long.toString(ref.getValue().snapshotId()), null))
                        .toList();
    }

    @Override
    public List<TableOverview.Version> history(@Nullable Long after, int limit) {
        Snapshot head = source.head(branch);
        Long first = head == null ? null : head.snapshotId();
        if (after != null) {
            first = Optional.ofNullable(source.table().snapshot(after))
                    .map(Snapshot::parentId)
                    .orElse(null);
        }
        return Stream.iterate(
                        find(first),
                        Optional::isPresent,
                        snapshot -> find(snapshot.orElseThrow().parentId()))
                .limit(limit)
                .flatMap(Optional::stream)
                .map(snapshot -> new TableOverview.Version(
                        Long.toString(snapshot.snapshotId()),
                        Instant.ofEpochMilli(snapshot.timestampMillis()),
                        snapshot.operation(),
                        total(snapshot, SnapshotSummary.TOTAL_RECORDS_PROP),
                        total(snapshot, SnapshotSummary.TOTAL_DATA_FILES_PROP)))
                .toList();
    }

    private Optional<Snapshot> find(@Nullable Long id) {
        return Optional.ofNullable(id).map(source.table()::snapshot);
    }

    @Override
    public List<TableOverview.Fragment> fragments(long skip, int limit) {
        Snapshot head = source.head(branch);
        if (head == null) {
            return List.of();
        }
        Table table = source.table();
        var page = new ArrayList<TableOverview.Fragment>();
        long seen = 0;
        try {
            for (ManifestFile manifest : head.dataManifests(table.io())) {
                try (ManifestReader<DataFile> files = ManifestFiles.read(manifest, table.io(), table.specs())) {
                    for (DataFile file : files) {
                        if (seen++ >= skip) {
                            String name =
                                    file.location().substring(file.location().lastIndexOf('/') + 1);
                            page.add(
                                    new TableOverview.Fragment(name, file.recordCount(), null, file.fileSizeInBytes()));
                        }
                        if (page.size() == limit) {
                            return page;
                        }
                    }
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (RuntimeException e) {
            throw MonodonException.unwrap(e);
        }
        return page;
    }
}
