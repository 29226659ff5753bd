package io.monodon.lance.query;

import io.monodon.base.ErrorCode;
import java.util.Random;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// One pass of one worker over a table, in an order that follows from these values and the table's version alone.
///
/// @param number which pass it is; each has an order of its own
/// @param startBatch how many of this rank's batches to pass over, as when resuming
/// @param bufferRows how many rows are shuffled together; null for about 64 MiB of them
/// @param dropRemainder whether to leave out the last few rows, so that every rank has the same number of full batches
public record Epoch(
        long seed,
        long number,
        int rank,
        int worldSize,
        int batchRows,
        long startBatch,
        @Nullable Integer bufferRows,
        boolean dropRemainder) {
    static final int MOST_BUFFERED = 1 << 22;

    public Epoch {
        if (rank < 0 || rank >= worldSize) {
            throw ErrorCode.INVALID_INPUT.error(
                    "The rank must be from 0 to one less than the world size, but they are %d and %d"
                            .formatted(rank, worldSize));
        }
        if (batchRows < 1
                || batchRows > MOST_BUFFERED
                || (bufferRows != null && (bufferRows < 1 || bufferRows > MOST_BUFFERED))) {
            throw ErrorCode.INVALID_INPUT.error("A batch and the buffer hold from 1 to " + MOST_BUFFERED + " rows");
        }
        if (startBatch < 0) {
            throw ErrorCode.INVALID_INPUT.error("The first batch cannot be negative");
        }
    }

    /// The numbers below `count`, shuffled. Runs are repeated years later, so this rests only on [Random], whose
    /// algorithm Java fixes.
    int[] permutation(int count, long salt) {
        var random = new UnsharedRandom(mix(mix(mix(seed) + number) + salt));
        int[] order = IntStream.range(0, count).toArray();
        for (int last = count - 1; last > 0; last--) {
            int other = random.nextInt(last + 1);
            int held = order[last];
            order[last] = order[other];
            order[other] = held;
        }
        return order;
    }

    /// Neighbouring seeds would otherwise start alike.
    private static long mix(long value) {
        long spread = (value + 1) * 0x9E3779B97F4A7C15L;
        return spread ^ spread >>> 29;
    }

    /// [Random]'s sequence, without the atomic step that takes most of its time.
    private static final class UnsharedRandom extends Random {
        private static final long serialVersionUID = 1;
        private static final long MULTIPLIER = 0x5DEECE66DL;
        private static final int STATE_BITS = 48;

        private long state;

        UnsharedRandom(long seed) {
            state = seed ^ MULTIPLIER;
        }

        @Override
        protected int next(int bits) {
            state = (state * MULTIPLIER + 11) & ((1L << STATE_BITS) - 1);
            return (int) (state >>> (STATE_BITS - bits));
        }
    }
}
