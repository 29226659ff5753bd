package io.monodon.lance.query;

import io.monodon.arrow.Batch;
import io.monodon.arrow.BatchStream;
import io.monodon.arrow.Batches;
import io.monodon.arrow.Vectors;
import io.monodon.base.Execution;
import io.monodon.lance.expr.eval.Expr;
import io.monodon.lance.table.Snapshot;
import java.util.List;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/// The top of every plan: reads and computes the result's columns for the rows that reach it.
final class Fetch extends Step implements BatchStream {
    private final Schema schema;
    private final List<Expr> values;
    private final RowSource rows;
    private final BatchStream batches;
    private final BufferAllocator allocator;

    Fetch(Outputs outputs, boolean numbered, RowSource rows, Snapshot snapshot, Execution execution) {
        schema = outputs.schema(numbered);
        values = outputs.values();
        this.rows = rows;
        batches = new Lookups(rows::next, values, snapshot, execution).map(schema, this::compute);
        allocator = execution.allocator();
    }

    @Override
    public Schema schema() {
        return schema;
    }

    @Override
    public @Nullable Batch next() {
        long started = System.nanoTime();
        Batch batch = batches.next();
        record(started, batch == null ? 0 : batch.rowCount());
        return batch;
    }

    private Batch compute(Lookup lookup) {
        List<Field> fields = schema.getFields();
        int first = fields.size() - values.size();
        return Batches.build(
                fields.size(),
                lookup.size(),
                i -> i < first
                        ? Vectors.integers(
                                fields.get(i), lookup.size(), _ -> lookup.hits().query(), allocator)
                        : lookup.input().vector(values.get(i - first), fields.get(i), allocator));
    }

    @Override
    String describe() {
        return "Fetch: columns="
                + schema.getFields().stream().map(Field::getName).toList();
    }

    @Override
    List<RowSource> inputs() {
        return List.of(rows);
    }

    @Override
    public void close() {
        batches.close();
        rows.close();
    }
}
