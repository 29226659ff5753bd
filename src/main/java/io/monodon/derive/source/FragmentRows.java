package io.monodon.derive.source;

import io.monodon.arrow.Batch;
import io.monodon.arrow.Batches;
import io.monodon.arrow.RowRanges;
import io.monodon.base.Execution;
import io.monodon.lance.file.ColumnReader;
import io.monodon.lance.schema.LanceField;
import io.monodon.lance.table.FragmentReader;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiPredicate;
import org.roaringbitmap.BatchIterator;
import org.roaringbitmap.RoaringBitmap;

/// Reads some columns of a fragment by offset, in batches of bounded size.
public final class FragmentRows {
    public static final long STEP_BYTES = 4 << 20;
    public static final int STEP_ROWS = 8192;

    private final List<ColumnReader> columns;

    public FragmentRows(FragmentReader reader, List<LanceField> fields) {
        columns = fields.stream().map(reader::column).toList();
    }

    /// How many rows a batch should have, if it may have `most`.
    public int step(int most) {
        long rowBytes = columns.stream().mapToLong(ColumnReader::bytesPerRow).sum();
        return Math.clamp(STEP_BYTES / Math.max(1, rowBytes), 1, most);
    }

    /// The offsets ascend.
    public Batch read(int[] offsets, Execution execution) {
        var ranges = new RowRanges.Builder();
        Arrays.stream(offsets).forEach(ranges::add);
        return read(ranges.build(), execution);
    }

    public Batch read(RowRanges rows, Execution execution) {
        execution.cancellation().check();
        return Batches.build(
                columns.size(), rows.rowCount(), i -> columns.get(i).read(rows, execution.allocator()));
    }

    /// Lends each batch of these rows, with their offsets, for as long as `action` returns true.
    public void forEach(RoaringBitmap rows, Execution execution, BiPredicate<int[], Batch> action) {
        var buffer = new int[step(STEP_ROWS)];
        boolean more = true;
        for (BatchIterator offsets = rows.getBatchIterator(); more && offsets.hasNext(); ) {
            int[] next = Arrays.copyOf(buffer, offsets.nextBatch(buffer));
            try (Batch batch = read(next, execution)) {
                more = action.test(next, batch);
            }
        }
    }
}
