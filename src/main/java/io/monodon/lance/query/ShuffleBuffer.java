package io.monodon.lance.query;

import io.monodon.lance.batch.Batch;
import io.monodon.lance.batch.BatchStream;
import io.monodon.lance.batch.Picker;
import io.monodon.lance.batch.Picks;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.arrow.memory.BufferAllocator;

/// Rows of an epoch that are held and shuffled together.
final class ShuffleBuffer implements AutoCloseable {
    private static final int STRETCH_BITS = 8;

    private final List<Batch> batches = new ArrayList<>();
    private final int[] order;
    private final int[] firstRows;
    private final long bytesPerRow;
    private final Picker picker;
    /// The batch in which each stretch of rows begins, which is quicker than searching for every row.
    private final int[] firstBatches;

    /// Reads all of `rows`, of which there are as many as `order` has places.
    ShuffleBuffer(BatchStream rows, int[] order) {
        this.order = order;
        try {
            for (Batch batch = rows.next(); batch != null; batch = rows.next()) {
                batches.add(batch);
            }
        } catch (RuntimeException | Error e) {
            close();
            throw e;
        }
        bytesPerRow = Math.max(1, batches.stream().mapToLong(Batch::byteSize).sum() / order.length);
        picker = new Picker(batches);
        firstRows = new int[batches.size() + 1];
        firstBatches = new int[(order.length >> STRETCH_BITS) + 1];
        for (int i = 0; i < batches.size(); i++) {
            firstRows[i + 1] = firstRows[i] + batches.get(i).rowCount();
            int from = Math.ceilDiv(firstRows[i], 1 << STRETCH_BITS);
            Arrays.fill(firstBatches, from, Math.ceilDiv(firstRows[i + 1], 1 << STRETCH_BITS), i);
        }
    }

    /// So many rows of the shuffled order.
    Batch take(int offset, int count, BufferAllocator allocator) {
        var picks = new Picks(count);
        for (int i = offset; i < offset + count; i++) {
            int source = firstBatches[order[i] >> STRETCH_BITS];
            while (firstRows[source + 1] <= order[i]) {
                source++;
            }
            picks.add(source, order[i] - firstRows[source], 1);
        }
        return picker.gather(picks, allocator);
    }

    @Override
    public void close() {
        batches.forEach(Batch::close);
    }

    long bytesPerRow() {
        return bytesPerRow;
    }
}
