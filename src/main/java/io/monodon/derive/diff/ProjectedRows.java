package io.monodon.derive.diff;

import io.monodon.arrow.BatchStream;
import io.monodon.arrow.Batches;
import io.monodon.arrow.Vectors;
import io.monodon.base.Execution;
import java.util.List;
import java.util.Optional;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/// The rows of the version before, in the columns of the version after.
record ProjectedRows(
        VersionRows before,
        VersionRows after,
        ColumnMatch match,
        @Nullable Field rowId) implements VersionRows {
    @Override
    public Schema schema(List<String> columns) {
        return after.schema(columns);
    }

    private Optional<String> sourceOf(String column) {
        return match.sourceOf(column)
                .or(() -> Optional.ofNullable(rowId).filter(id -> id.getName().equals(column)))
                .map(Field::getName);
    }

    private List<String> sources(List<String> columns) {
        return columns.stream().flatMap(column -> sourceOf(column).stream()).toList();
    }

    @Override
    public int step(long part, List<String> columns) {
        return before.step(part, sources(columns));
    }

    @Override
    public BatchStream read(long part, List<String> columns, RoaringBitmap rows, Execution execution) {
        Schema schema = schema(columns);
        return Batches.map(
                before.read(part, sources(columns), rows, execution),
                schema,
                batch -> Batches.build(columns.size(), batch.rowCount(), i -> {
                    Field field = schema.getFields().get(i);
                    return sourceOf(field.getName())
                            .map(source -> Widening.convert(batch.column(source), field, execution.allocator()))
                            .orElseGet(() -> Vectors.nulls(field, batch.rowCount(), execution.allocator()));
                }));
    }
}
