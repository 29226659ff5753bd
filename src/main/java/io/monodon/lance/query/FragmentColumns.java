package io.monodon.lance.query;

import static java.util.Objects.requireNonNull;

import io.monodon.arrow.RowRanges;
import io.monodon.arrow.Vectors;
import io.monodon.lance.expr.rules.Restriction;
import io.monodon.lance.file.ColumnReader;
import io.monodon.lance.schema.LanceField;
import io.monodon.lance.table.FragmentReader;
import io.monodon.lance.table.TableFragment;
import java.util.HashMap;
import java.util.Map;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.FieldVector;
import org.jspecify.annotations.Nullable;

/// The columns of a [Reading] in one fragment. Once [#bytesPerRow] has found them, several threads may read.
final class FragmentColumns implements AutoCloseable {
    private final Reading reading;
    private final FragmentReader reader;
    private final Map<String, ColumnReader> columns = new HashMap<>();
    private final @Nullable MaskedColumns masks;
    private long bytesPerRow;

    FragmentColumns(Reading reading, TableFragment fragment) {
        this.reading = reading;
        reader = reading.snapshot().open(fragment);
        Restriction restriction = reading.snapshot().restriction();
        masks = restriction == null ? null : new MaskedColumns(reading, restriction, fragment);
    }

    TableFragment fragment() {
        return reader.fragment();
    }

    ColumnReader column(String name) {
        return columns.computeIfAbsent(
                name, _ -> reader.column(requireNonNull(reading.fields().get(name))));
    }

    long bytesPerRow() {
        if (bytesPerRow == 0) {
            long bytes = Long.BYTES;
            for (Map.Entry<String, LanceField> field : reading.fields().entrySet()) {
                bytes += isMasked(field.getValue())
                        ? requireNonNull(masks).bytesPerRow(field.getValue())
                        : column(field.getKey()).bytesPerRow();
            }
            bytesPerRow = bytes;
        }
        return bytesPerRow;
    }

    FieldVector read(String name, RowRanges rows) {
        BufferAllocator allocator = reading.execution().allocator();
        LanceField field = reading.fields().get(name);
        if (field != null) {
            return isMasked(field)
                    ? requireNonNull(masks).read(field, rows)
                    : column(name).read(rows, allocator);
        }
        long[] values = reading.system(name, fragment(), rows);
        return Vectors.integers(SystemColumns.field(name), values.length, row -> values[row], allocator);
    }

    private boolean isMasked(LanceField field) {
        return reading.snapshot().isMasked(field.name());
    }

    @Override
    public void close() {
        reader.close();
        if (masks != null) {
            masks.close();
        }
    }
}
