package io.monodon.arrow;

import java.util.Arrays;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/// Rows to read from a file or fragment, as ascending ranges that neither touch nor overlap.
public final class RowRanges {
    private final long[] bounds;
    private final int size;
    private final int rowCount;

    private RowRanges(long[] bounds, int size, int rowCount) {
        this.bounds = bounds;
        this.size = size;
        this.rowCount = rowCount;
    }

    /// The rows from `start` up to, and without, `end`.
    public static RowRanges of(long start, long end) {
        return new Builder().add(start, end).build();
    }

    public int size() {
        return size;
    }

    public long start(int range) {
        return bounds[2 * range];
    }

    public long end(int range) {
        return bounds[2 * range + 1];
    }

    public int rowCount() {
        return rowCount;
    }

    /// Each row in turn.
    public LongStream stream() {
        return IntStream.range(0, size).boxed().flatMapToLong(range -> LongStream.range(start(range), end(range)));
    }

    /// Collects rows in ascending order, joining neighbours.
    public static final class Builder {
        private long[] bounds = new long[2];
        private int used;
        private int rowCount;

        public Builder add(long row) {
            return add(row, row + 1);
        }

        public Builder add(long start, long end) {
            long previous = used == 0 ? 0 : bounds[used - 1];
            if (start < previous || end < start) {
                throw new IllegalArgumentException("Rows " + start + " to " + end + " do not follow " + previous);
            }
            rowCount = Math.toIntExact(rowCount + end - start);
            if (used > 0 && start == previous) {
                bounds[used - 1] = end;
            } else if (start < end) {
                if (used == bounds.length) {
                    bounds = Arrays.copyOf(bounds, 2 * used);
                }
                bounds[used++] = start;
                bounds[used++] = end;
            }
            return this;
        }

        public RowRanges build() {
            return new RowRanges(bounds, used / 2, rowCount);
        }
    }
}
