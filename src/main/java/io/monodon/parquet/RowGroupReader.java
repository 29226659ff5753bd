package io.monodon.parquet;

import static java.util.Objects.requireNonNull;

import io.monodon.arrow.Batch;
import io.monodon.arrow.Batches;
import io.monodon.arrow.value.ValueWriter;
import io.monodon.base.Workers;
import io.monodon.lance.encoding.ArrowValues;
import io.monodon.lance.encoding.ListValues;
import io.monodon.lance.encoding.StructValues;
import io.monodon.lance.encoding.Values;
import java.io.IOException;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.commons.io.function.Uncheck;
import org.apache.parquet.column.page.PageReadStore;
import org.jspecify.annotations.Nullable;

/// Reads the rows of one row group in order. Each leaf is decoded by itself, and the nulls and lengths of the
/// structs and lists above it follow from its levels.
final class RowGroupReader {
    private static final int BATCH_ROWS = 32_768;
    private static final long BATCH_BYTES = 4 << 20;

    /// A batch with lists grows by so many rows at most before its size is looked at.
    private static final int STEP_ROWS = 512;

    private final List<ParquetColumn> columns;
    private final BufferAllocator allocator;
    private final IdentityHashMap<ParquetColumn, ChunkReader> chunks = new IdentityHashMap<>();
    private final int step;
    private long left;

    /// @param storedBytes those of the columns' pages, uncompressed
    RowGroupReader(
            List<ParquetColumn> columns,
            PageReadStore pages,
            long storedBytes,
            boolean exact,
            BufferAllocator allocator)
            throws IOException {
        this.columns = columns;
        this.allocator = allocator;
        left = pages.getRowCount();
        List<ParquetColumn.Leaf> leaves =
                columns.stream().flatMap(RowGroupReader::leaves).toList();
        var opened = new ChunkReader[leaves.size()];
        Workers.forEach(
                opened.length,
                i -> opened[i] = Uncheck.get(() -> new ChunkReader(
                        leaves.get(i), pages.getPageReader(leaves.get(i).stored()), exact)));
        IntStream.range(0, opened.length).forEach(i -> chunks.put(leaves.get(i), opened[i]));
        boolean flat = leaves.stream().allMatch(leaf -> leaf.stored().getMaxRepetitionLevel() == 0);
        long bytes = storedBytes
                + chunks.values().stream().mapToLong(ChunkReader::expandedBytes).sum();
        step = Math.clamp(BATCH_BYTES / Math.max(1, bytes / left), 1, flat ? BATCH_ROWS : STEP_ROWS);
    }

    static Stream<ParquetColumn.Leaf> leaves(ParquetColumn column) {
        return switch (column) {
            case ParquetColumn.Leaf leaf -> Stream.of(leaf);
            case ParquetColumn.Struct struct -> struct.members().stream().flatMap(RowGroupReader::leaves);
            case ParquetColumn.Repeated list -> leaves(list.item());
            case ParquetColumn.Constant _ -> Stream.empty();
        };
    }

    Batch next() throws IOException {
        List<Values> values = columns.stream()
                .map(column -> ArrowValues.builder(column.field(), allocator))
                .toList();
        try {
            int count = 0;
            values.forEach(each -> each.expect((int) Math.min(step, left)));
            while (left > 0
                    && count < BATCH_ROWS
                    && (count == 0 || step <= STEP_ROWS)
                    && values.stream().mapToLong(Values::byteSize).sum() < BATCH_BYTES) {
                int rows = (int) Math.min(Math.min(step, BATCH_ROWS - count), left);
                Workers.forEach(
                        columns.size(),
                        i -> Uncheck.run(
                                () -> readStored(columns.subList(i, i + 1), values.subList(i, i + 1), rows, 0, 0)));
                count += rows;
                fillConstants(columns, values, count);
                left -= rows;
            }
            return Batches.build(
                    columns.size(),
                    count,
                    i -> ArrowValues.toVector(values.get(i), columns.get(i).field(), allocator));
        } finally {
            values.forEach(Values::close);
        }
    }

    /// Returns one of their leaves, if they have any.
    private @Nullable ChunkReader readStored(
            List<ParquetColumn> members, List<Values> into, int rows, int repetition, int definition)
            throws IOException {
        ChunkReader last = null;
        for (int i = 0; i < members.size(); i++) {
            if (!(members.get(i) instanceof ParquetColumn.Constant)) {
                last = read(members.get(i), into.get(i), rows, repetition, definition);
            }
        }
        return last;
    }

    /// Appends a column's part of the next rows, and returns one of its leaves. The column has a slot, for a value or a
    /// null, wherever the levels are at most `repetition` and at least `definition`.
    private ChunkReader read(ParquetColumn column, Values into, int rows, int repetition, int definition)
            throws IOException {
        if (column instanceof ParquetColumn.Struct struct) {
            List<Values> members = ((StructValues) into).children();
            ChunkReader leaf = requireNonNull(readStored(struct.members(), members, rows, repetition, definition));
            for (int i = 0; i < leaf.size(); i++) {
                if (leaf.repetition(i) <= repetition && leaf.definition(i) >= definition) {
                    into.validity().append(leaf.definition(i) >= struct.definition());
                }
            }
            fillConstants(struct.members(), members, into.validity().length());
            return leaf;
        }
        if (column instanceof ParquetColumn.Repeated list) {
            var lists = (ListValues) into;
            ChunkReader leaf = read(list.item(), lists.items(), rows, list.repetition(), list.definition() + 1);
            long end = lists.offsets().last();
            for (int i = 0; i < leaf.size(); i++) {
                if (leaf.repetition(i) <= repetition && leaf.definition(i) >= definition) {
                    if (lists.count() < into.validity().length()) {
                        lists.offsets().append(end);
                    }
                    into.validity().append(leaf.definition(i) >= list.definition());
                }
                end += leaf.repetition(i) <= list.repetition() && leaf.definition(i) > list.definition() ? 1 : 0;
            }
            if (lists.count() < into.validity().length()) {
                lists.offsets().append(end);
            }
            return leaf;
        }
        ChunkReader leaf = requireNonNull(chunks.get(column));
        leaf.read(rows, definition, into);
        return leaf;
    }

    /// Brings the constants among some members to `total` values.
    private void fillConstants(List<ParquetColumn> members, List<Values> values, int total) {
        for (int i = 0; i < members.size(); i++) {
            if (members.get(i) instanceof ParquetColumn.Constant(Field field, Object value)) {
                Values into = values.get(i);
                int count = total - into.validity().length();
                if (value == null) {
                    into.appendNulls(count);
                    continue;
                }
                try (FieldVector one = ValueWriter.vector(field, List.of(value), allocator)) {
                    into.validity().appendRun(true, count);
                    into.gather(ArrowValues.view(one, into), new int[count]);
                }
            }
        }
    }
}
