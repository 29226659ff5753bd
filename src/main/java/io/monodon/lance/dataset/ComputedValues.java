package io.monodon.lance.dataset;

import io.monodon.arrow.Batch;
import io.monodon.arrow.BatchStream;
import io.monodon.arrow.Batches;
import io.monodon.arrow.Picks;
import io.monodon.arrow.RowKeys;
import io.monodon.arrow.Vectors;
import io.monodon.base.Execution;
import io.monodon.lance.expr.eval.Expr;
import io.monodon.lance.query.Hits;
import io.monodon.lance.query.Lookups;
import io.monodon.lance.schema.LanceField;
import io.monodon.lance.schema.LanceSchema;
import io.monodon.lance.table.ComputedColumn;
import io.monodon.lance.table.Snapshot;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.types.pojo.Field;
import org.jspecify.annotations.Nullable;

/// Keeps writes from leaving a wrong value in a [ComputedColumn].
public final class ComputedValues {
    private ComputedValues() {}

    /// The same upload, which fails at a value for a computed column.
    public static BatchStream refuse(LanceSchema table, BatchStream upload) {
        List<String> sent =
                upload.schema().getFields().stream().map(Field::getName).toList();
        List<ComputedColumn> columns = ComputedColumn.of(table).stream()
                .filter(column -> sent.contains(column.name()))
                .toList();
        if (columns.isEmpty()) {
            return upload;
        }
        Supplier<@Nullable Batch> next = () -> {
            Batch batch = upload.next();
            for (ComputedColumn column : columns) {
                if (batch != null && batch.column(sent.indexOf(column.name())).getNullCount() < batch.rowCount()) {
                    batch.close();
                    throw column.notWritable();
                }
            }
            return batch;
        };
        return Batches.stream(upload.schema(), next, upload::close);
    }

    /// A copy of the rows that replace those at the addresses. Each has the computed values of the row that it
    /// replaces where their inputs are the same, and null elsewhere.
    public static Batch carry(
            Snapshot read, List<ComputedColumn> columns, long[] addresses, Batch rows, Execution execution) {
        List<LanceField> fields = read.schema().fields();
        return Batches.build(
                fields.size(),
                rows.rowCount(),
                i -> columns.stream()
                        .filter(column -> column.field().equals(fields.get(i)))
                        .findFirst()
                        .map(column -> carry(read, column, addresses, rows, execution))
                        .orElseGet(() ->
                                Vectors.share(rows.column(i), rows.column(i).getField(), execution.allocator())));
    }

    private static FieldVector carry(
            Snapshot read, ComputedColumn column, long[] addresses, Batch rows, Execution execution) {
        var inputs = new RowKeys(column.inputs().stream()
                .map(input -> rows.column(read.schema().fields().indexOf(input)))
                .toList());
        List<Expr.Column> needed = Stream.concat(Stream.of(column.field()), column.inputs().stream())
                .map(field -> new Expr.Column(field.toArrow()))
                .toList();
        var picks = new Picks();
        try (var earlier = new Batch(new ArrayList<>(), 0);
                var lookups = new Lookups(Hits.of(addresses), needed, read, execution)) {
            lookups.forEach(lookup -> {
                var before = new RowKeys(column.inputs().stream()
                        .map(input -> lookup.column(input.name()))
                        .toList());
                for (int row = 0; row < lookup.size(); row++) {
                    boolean same = before.of(row).equals(inputs.of(picks.rowCount()));
                    picks.add(same ? earlier.columns().size() : Picks.NULLS, row, 1);
                }
                earlier.columns()
                        .add(Vectors.share(
                                lookup.column(column.name()), column.field().toArrow(), execution.allocator()));
            });
            return Vectors.gather(column.field().toArrow(), earlier.columns(), picks, execution.allocator());
        }
    }
}
