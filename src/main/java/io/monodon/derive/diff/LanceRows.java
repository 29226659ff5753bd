package io.monodon.derive.diff;

import io.monodon.arrow.Batch;
import io.monodon.arrow.BatchStream;
import io.monodon.arrow.Batches;
import io.monodon.arrow.Vectors;
import io.monodon.base.Execution;
import io.monodon.derive.source.FragmentRows;
import io.monodon.lance.query.SystemColumns;
import io.monodon.lance.schema.LanceField;
import io.monodon.lance.table.FragmentReader;
import io.monodon.lance.table.Snapshot;
import io.monodon.lance.table.TableFragment;
import io.monodon.lance.table.rowids.Runs;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.BatchIterator;
import org.roaringbitmap.RoaringBitmap;

/// The rows of a Lance version. A part's number is its fragment's id.
public record LanceRows(Snapshot snapshot) implements VersionRows {
    static final Field ROW_ID = SystemColumns.OF_ROWS.getFirst();

    @Override
    public Schema schema(List<String> columns) {
        return new Schema(columns.stream()
                .map(name -> isRowId(name) ? ROW_ID : snapshot.field(name).toArrow())
                .toList());
    }

    private boolean isRowId(String name) {
        return name.equals(ROW_ID.getName()) && snapshot.schema().find(name).isEmpty();
    }

    private List<LanceField> stored(List<String> columns) {
        return columns.stream()
                .filter(name -> !isRowId(name))
                .map(snapshot::field)
                .toList();
    }

    @Override
    public int step(long part, List<String> columns) {
        try (FragmentReader reader = snapshot.open(snapshot.fragment(part))) {
            return new FragmentRows(reader, stored(columns)).step(FragmentRows.STEP_ROWS);
        }
    }

    @Override
    public BatchStream read(long part, List<String> columns, RoaringBitmap rows, Execution execution) {
        TableFragment fragment = snapshot.fragment(part);
        FragmentReader reader = snapshot.open(fragment);
        try {
            var stored = new FragmentRows(reader, stored(columns));
            var buffer = new int[Math.min(rows.getCardinality(), stored.step(FragmentRows.STEP_ROWS))];
            BatchIterator positions = rows.getBatchIterator();
            Supplier<@Nullable Batch> next = () -> {
                int[] offsets = Arrays.copyOf(buffer, positions.hasNext() ? positions.nextBatch(buffer) : 0);
                if (offsets.length == 0) {
                    return null;
                }
                Batch values = stored.read(offsets, execution);
                return columns.stream().anyMatch(this::isRowId)
                        ? withIds(values, columns, fragment, offsets, execution)
                        : values;
            };
            return Batches.stream(schema(columns), next, reader::close);
        } catch (RuntimeException | Error e) {
            reader.close();
            throw e;
        }
    }

    private Batch withIds(
            Batch values, List<String> columns, TableFragment fragment, int[] offsets, Execution execution) {
        try (values) {
            Runs ids = snapshot.rowIds(fragment);
            return Batches.build(columns.size(), offsets.length, i -> {
                if (isRowId(columns.get(i))) {
                    return Vectors.integers(
                            ROW_ID, offsets.length, row -> ids.get(offsets[row]), execution.allocator());
                }
                FieldVector column = values.column(columns.get(i));
                return Vectors.share(column, column.getField(), execution.allocator());
            });
        }
    }
}
