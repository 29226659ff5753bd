package io.monodon.lance.expr;

import com.google.protobuf.ByteString;
import io.monodon.arrow.Batch;
import io.monodon.arrow.BatchStream;
import io.monodon.arrow.Batches;
import io.monodon.arrow.value.ValueWriter;
import io.monodon.base.Execution;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/// Gathers rows of boxed values into batches.
public final class RowBatches {
    private static final int MOST_ROWS = 8192;
    private static final long MOST_BYTES = 16 << 20;
    /// About what one boxed value takes of the heap.
    private static final int BOX_BYTES = 24;

    private RowBatches() {}

    /// @param rows gives each row's values, and then null
    public static BatchStream of(Schema schema, Supplier<@Nullable List<?>> rows, Runnable close, Execution execution) {
        List<Field> fields = schema.getFields();
        Supplier<@Nullable Batch> next = () -> {
            execution.cancellation().check();
            var held = new ArrayList<List<?>>();
            for (long bytes = 0; held.size() < MOST_ROWS && bytes < MOST_BYTES; ) {
                List<?> row = rows.get();
                if (row == null) {
                    break;
                }
                held.add(row);
                bytes += sizeOf(row);
            }
            return held.isEmpty()
                    ? null
                    : Batches.build(
                            fields.size(),
                            held.size(),
                            column -> ValueWriter.vector(
                                    fields.get(column),
                                    held.stream()
                                            .<@Nullable Object>map(row -> row.get(column))
                                            .toList(),
                                    execution.allocator()));
        };
        return Batches.stream(schema, next, close);
    }

    private static long sizeOf(@Nullable Object value) {
        long size = BOX_BYTES;
        switch (value) {
            case String text -> size += text.length();
            case ByteString bytes -> size += bytes.size();
            case List<?> items -> {
                for (Object item : items) {
                    size += sizeOf(item);
                }
            }
            case null, default -> {}
        }
        return size;
    }
}
