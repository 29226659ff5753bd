package io.monodon.lance.dataset.edit;

import io.monodon.arrow.BatchStream;
import io.monodon.arrow.Batches;
import io.monodon.arrow.Fields;
import io.monodon.base.ErrorCode;
import io.monodon.base.Execution;
import io.monodon.base.Workers;
import io.monodon.lance.dataset.Change;
import io.monodon.lance.expr.Sql;
import io.monodon.lance.expr.eval.Expr;
import io.monodon.lance.index.IndexedColumn;
import io.monodon.lance.proto.TableProto.DataFile;
import io.monodon.lance.proto.TableProto.Fragment;
import io.monodon.lance.proto.TransactionProto.Merge;
import io.monodon.lance.proto.TransactionProto.Project;
import io.monodon.lance.proto.TransactionProto.Transaction;
import io.monodon.lance.query.Hits;
import io.monodon.lance.query.Lookups;
import io.monodon.lance.schema.Blobs;
import io.monodon.lance.schema.Conform;
import io.monodon.lance.schema.LanceField;
import io.monodon.lance.schema.LanceSchema;
import io.monodon.lance.table.DataFileWriter;
import io.monodon.lance.table.Snapshot;
import io.monodon.lance.table.TableFragment;
import io.monodon.lance.table.rowids.RowAddress;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.PrimitiveIterator;
import java.util.function.Function;
import java.util.function.IntConsumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/// Changes a table's columns without touching the files that it has.
final class ColumnFiles {
    private static final int STEP_ROWS = 16_384;

    private ColumnFiles() {}

    /// A change to these columns, for which the fragments already have all that they need.
    static Change project(List<LanceField> columns) {
        Project.Builder project = Project.newBuilder().addAllFields(new LanceSchema(columns, Map.of()).storedFields());
        return new Change(Transaction.newBuilder().setProject(project).build(), false);
    }

    /// A change to these columns, of which the `added` ones get a file in each fragment, filled with the `values`.
    static Change merge(
            Snapshot read,
            List<LanceField> columns,
            List<LanceField> added,
            List<Expr> values,
            Attempt attempt,
            Execution execution) {
        List<Field> fields = IntStream.range(0, values.size())
                .mapToObj(i -> Fields.named(values.get(i).type(), added.get(i).name()))
                .toList();
        Function<TableFragment, BatchStream> computed =
                fragment -> new Lookups(everyPlace(read, fragment), values, read, execution)
                        .map(new Schema(fields), lookup -> lookup.input().batch(values, fields, execution.allocator()));
        return merge(read, columns, added, computed, attempt, execution);
    }

    /// @param values gives those of the `added` columns for each place in a fragment
    static Change merge(
            Snapshot read,
            List<LanceField> columns,
            List<LanceField> added,
            Function<TableFragment, BatchStream> values,
            Attempt attempt,
            Execution execution) {
        var schema = new LanceSchema(columns, read.schema().metadata());
        Merge.Builder merge = Merge.newBuilder()
                .addAllFields(schema.storedFields())
                .putAllSchemaMetadata(read.manifest().stored().getSchemaMetadataMap());
        var written = new LanceSchema(added, Map.of());
        Fragment[] fragments =
                read.fragments().stream().map(TableFragment::stored).toArray(Fragment[]::new);
        IntConsumer addFile = i -> {
            TableFragment fragment = read.fragments().get(i);
            if (fragment.liveRows() > 0) {
                fragments[i] = fragments[i].toBuilder()
                        .addFiles(attempt.wrote(write(read, written, values.apply(fragment), execution)))
                        .build();
            }
        };
        // One fragment may take minutes.
        Workers.inBackground(() -> false, () -> Workers.forEach(added.isEmpty() ? 0 : fragments.length, addFile));
        merge.addAllFragments(List.of(fragments));
        return new Change(Transaction.newBuilder().setMerge(merge).build(), false);
    }

    private static DataFile write(Snapshot read, LanceSchema schema, BatchStream values, Execution execution) {
        try (BatchStream rows = Batches.readAhead(Conform.to(schema, values, execution.allocator()));
                var writer = new DataFileWriter(
                        read.files(), schema, read.manifest().fileVersion(), execution.allocator())) {
            Batches.forEach(rows, writer::write);
            return writer.finish();
        }
    }

    /// A row for each place in a fragment. A deleted row's values might fail the expression, so a live row stands in.
    private static Supplier<@Nullable Hits> everyPlace(Snapshot read, TableFragment fragment) {
        RoaringBitmap deleted = read.deletions(fragment);
        int anyLive = (int) deleted.nextAbsentValue(0);
        PrimitiveIterator.OfInt starts = IntStream.iterate(
                        0, start -> start < fragment.physicalRows(), start -> start + STEP_ROWS)
                .iterator();
        return () -> {
            if (!starts.hasNext()) {
                return null;
            }
            int start = starts.nextInt();
            var addresses = new long[Math.min(STEP_ROWS, fragment.physicalRows() - start)];
            Arrays.setAll(addresses, row -> RowAddress.of(fragment.id(), start + row));
            deleted.selectRange(start, (long) start + addresses.length)
                    .forEach((int offset) -> addresses[offset - start] = RowAddress.of(fragment.id(), anyLive));
            return Hits.of(addresses);
        };
    }

    /// The exact path of a field that exists. A change to the schema never guesses at case.
    static List<String> resolve(Snapshot read, String path) {
        List<String> found = Sql.column(path, read.schema().toArrow()).path();
        if (!found.equals(Sql.splitPath(path))) {
            throw ErrorCode.COLUMN_NOT_FOUND.error(
                    "There is no column '" + path + "', though there is '" + String.join(".", found) + "'");
        }
        List<String> above = found.subList(0, found.size() - 1);
        for (LanceField parent :
                IndexedColumn.at(above, read.schema()).orElseThrow().path()) {
            if (Blobs.isBlob(parent) || parent.metadata().keySet().stream().anyMatch(key -> key.endsWith("packed"))) {
                throw ErrorCode.INVALID_INPUT.error(
                        "'" + path + "' cannot change alone, since '" + parent.name() + "' is stored as one value");
            }
        }
        return found;
    }

    /// The fields with the one at `path` replaced by what `change` gives for it, which may be nothing.
    static List<LanceField> edit(
            List<LanceField> fields, List<String> path, Function<LanceField, Optional<LanceField>> change) {
        return fields.stream()
                .flatMap(field -> {
                    if (!field.name().equals(path.getFirst())) {
                        return Stream.of(field);
                    }
                    if (path.size() == 1) {
                        return change.apply(field).stream();
                    }
                    List<LanceField> members = edit(field.children(), path.subList(1, path.size()), change);
                    return members.isEmpty() ? Stream.<LanceField>empty() : Stream.of(field.withChildren(members));
                })
                .toList();
    }
}
