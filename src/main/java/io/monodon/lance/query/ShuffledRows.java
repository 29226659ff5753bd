package io.monodon.lance.query;

import io.monodon.arrow.Batch;
import io.monodon.arrow.BatchStream;
import io.monodon.arrow.Batches;
import io.monodon.arrow.sort.Reordered;
import io.monodon.base.Execution;
import io.monodon.base.Started;
import io.monodon.base.Workers;
import io.monodon.lance.expr.Formula;
import io.monodon.lance.table.Snapshot;
import java.nio.LongBuffer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.concurrent.atomic.LongAdder;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/// An [Epoch]'s batches. The table is cut into blocks of neighbouring rows, which read almost as fast as a scan, and
/// the blocks are shuffled. Each rank takes an equal stretch of that sequence, a buffer at a time, and shuffles the
/// buffer's rows. So any batch can be found without reading those before it.
public final class ShuffledRows implements BatchStream {
    private static final long BUFFER_BYTES = 64 << 20;
    private static final int BLOCKS_IN_BUFFER = 256;
    private static final int MOST_BLOCKS = 1 << 22;
    private static final int MOST_BUFFERED_UNASKED = 1 << 18;
    private static final int SAMPLED_ROWS = 32;

    private final Snapshot snapshot;
    private final Outputs outputs;
    private final Epoch epoch;
    private final Execution execution;
    private final NumberedRows rows;
    /// This rank's stretch of the sequence of shuffled blocks.
    private final long start;
    private final long length;
    private final int bufferRows;
    private final long blockRows;
    private final int[] blocks;

    private long given;
    private Reordered buffer;
    private Reordered spare;
    private boolean begun;
    /// Fills the spare buffer with the next rows.
    private @Nullable Started<Reordered> nextBuffer;

    private ShuffledRows(Snapshot snapshot, Query query, Epoch epoch, Execution execution) {
        this.snapshot = snapshot;
        this.epoch = epoch;
        this.execution = execution;
        outputs = new Outputs(query, snapshot.schema().toArrow(), SystemColumns.with(snapshot));
        rows = new NumberedRows(snapshot, query.filter(), execution);
        long share = rows.count() / epoch.worldSize();
        long extra = rows.count() % epoch.worldSize();
        start = share * epoch.rank() + Math.min(epoch.rank(), extra);
        length = epoch.dropRemainder() ? share - share % epoch.batchRows() : share + (epoch.rank() < extra ? 1 : 0);
        int wanted = epoch.bufferRows() == null ? usualBufferRows() : epoch.bufferRows();
        bufferRows = Math.ceilDiv(wanted, epoch.batchRows()) * epoch.batchRows();
        // All ranks must cut the same blocks, whatever the size of their batches.
        blockRows = Math.max(Math.min(wanted, share) / BLOCKS_IN_BUFFER, rows.count() / MOST_BLOCKS + 1);
        blocks = epoch.permutation((int) (rows.count() / blockRows), -1);
        given = Math.min(epoch.startBatch(), batchCount()) * epoch.batchRows();
        buffer = new Reordered(outputs.schema(false), execution.allocator());
        spare = new Reordered(outputs.schema(false), execution.allocator());
    }

    /// Of the query only the columns and the filter count. Blobs come as their bytes.
    public static ShuffledRows of(Snapshot snapshot, Query query, Epoch epoch, Execution execution) {
        if (query.filter() != null) {
            // Ranks, and a run that resumes, must see the same rows.
            Formula.checkSteady(query.filter());
        }
        return new ShuffledRows(snapshot, query, epoch, execution);
    }

    /// This rank's batches in the whole epoch.
    public long batchCount() {
        return Math.ceilDiv(length, epoch.batchRows());
    }

    /// From the size of a few rows. It is a power of two, so that it does not hang on a few bytes.
    private int usualBufferRows() {
        long step = Math.max(1, rows.count() / SAMPLED_ROWS);
        LongBuffer addresses = LongBuffer.allocate((int) Math.ceilDiv(rows.count(), step));
        for (long row = 0; row < rows.count(); row += step) {
            rows.addresses(row, row + 1, addresses);
        }
        long[] sample = addresses.array();
        var bytes = new LongAdder();
        try (Fetch batches = fetch(sample)) {
            Batches.forEach(batches, batch -> bytes.add(batch.byteSize()));
        }
        return Integer.highestOneBit(
                Math.clamp(BUFFER_BYTES * sample.length / Math.max(1, bytes.sum()), 1, MOST_BUFFERED_UNASKED));
    }

    @Override
    public Schema schema() {
        return outputs.schema(false);
    }

    @Override
    public @Nullable Batch next() {
        execution.cancellation().check();

        if (given >= length) {
            return null;
        }
        int offset = (int) (given % bufferRows);
        if (!begun || offset == 0) {
            advance(given - offset);
            begun = true;
        }
        int count = (int) Math.min(epoch.batchRows(), length - given);
        given += count;
        return buffer.take(offset, count);
    }

    /// Moves to the buffer that begins at this row of the rank's, and starts to read the next unless it is large.
    private void advance(long first) {
        Started<Reordered> ahead = nextBuffer;
        nextBuffer = null;
        if (ahead == null) {
            fill(buffer, first);
        } else {
            Reordered filled = ahead.join();
            spare = buffer;
            buffer = filled;
        }
        if (first + bufferRows < length
                && buffer.byteSize()
                        <= Math.min(2 * BUFFER_BYTES, execution.allocator().getLimit() / 16)) {
            nextBuffer = Workers.start(() -> fill(spare, first + bufferRows));
        } else {
            spare.close();
        }
    }

    private Reordered fill(Reordered target, long firstRow) {
        long[] addresses = addresses(firstRow);
        try (BatchStream read = Batches.readAhead(fetch(addresses))) {
            target.fill(read, epoch.permutation(addresses.length, start + firstRow));
        }
        return target;
    }

    /// In ascending order. The rows that fill no block come at the end of the sequence.
    private long[] addresses(long firstRow) {
        long from = start + firstRow;
        long to = start + Math.min(length, firstRow + bufferRows);
        record Piece(long first, int count) {}
        var pieces = new ArrayList<Piece>();
        for (long next = from; next < to; next += pieces.getLast().count()) {
            long place = next / blockRows;
            long first = place < blocks.length ? blocks[(int) place] * blockRows + next % blockRows : next;
            pieces.add(new Piece(first, (int) Math.min(to - next, blockRows - next % blockRows)));
        }
        pieces.sort(Comparator.comparingLong(Piece::first));
        LongBuffer addresses = LongBuffer.allocate((int) (to - from));
        pieces.forEach(piece -> rows.addresses(piece.first(), piece.first() + piece.count(), addresses));
        return addresses.array();
    }

    private Fetch fetch(long[] addresses) {
        return new Fetch(outputs, false, new Listed(() -> "Listed", () -> addresses), snapshot, execution);
    }

    @Override
    public void close() {
        if (nextBuffer != null) {
            nextBuffer.discard(_ -> {});
            nextBuffer = null;
        }
        buffer.close();
        spare.close();
    }
}
