package io.monodon.lance.table.rowids;

import io.monodon.arrow.RowRanges;
import java.util.Arrays;
import java.util.stream.IntStream;

/// One number for each row of a fragment, held as runs in which it rises by a fixed step: 1 for row ids, 0 for
/// versions.
public final class Runs {
    private final int step;
    private final long[] firsts;
    /// The offset after each run's last row.
    private final int[] ends;

    private Runs(int step, long[] firsts, int[] ends) {
        this.step = step;
        this.firsts = firsts;
        this.ends = ends;
    }

    public static Builder ofIds() {
        return new Builder(1);
    }

    public static Builder ofVersions() {
        return new Builder(0);
    }

    public int rowCount() {
        return start(ends.length);
    }

    public long get(int offset) {
        int run = runOf(offset);
        return firsts[run] + (long) step * (offset - start(run));
    }

    public long[] get(RowRanges rows) {
        var values = new long[rows.rowCount()];
        int filled = 0;
        for (int range = 0; range < rows.size(); range++) {
            int run = runOf((int) rows.start(range));
            for (int offset = (int) rows.start(range); offset < rows.end(range); offset++) {
                run += offset == ends[run] ? 1 : 0;
                values[filled++] = firsts[run] + (long) step * (offset - start(run));
            }
        }
        return values;
    }

    public long least() {
        return Arrays.stream(firsts).min().orElse(Long.MAX_VALUE);
    }

    public long greatest() {
        return IntStream.range(0, runCount())
                .mapToLong(run -> firsts[run] + step * (length(run) - 1L))
                .max()
                .orElse(Long.MIN_VALUE);
    }

    public long retainedBytes() {
        return (long) (Long.BYTES + Integer.BYTES) * runCount();
    }

    public int runCount() {
        return ends.length;
    }

    public long first(int run) {
        return firsts[run];
    }

    public int start(int run) {
        return run == 0 ? 0 : ends[run - 1];
    }

    /// The id after a run's last.
    public long end(int run) {
        return first(run) + length(run);
    }

    public int length(int run) {
        return ends[run] - start(run);
    }

    public Builder toBuilder() {
        var builder = new Builder(step);
        for (int run = 0; run < runCount(); run++) {
            builder.add(first(run), length(run));
        }
        return builder;
    }

    private int runOf(int offset) {
        int found = Arrays.binarySearch(ends, offset);
        return found >= 0 ? found + 1 : -found - 1;
    }

    public static final class Builder {
        private final int step;
        private long[] firsts = new long[1];
        private int[] ends = new int[1];
        private int count;
        private int rows;
        private long expected;

        private Builder(int step) {
            this.step = step;
        }

        public int rowCount() {
            return rows;
        }

        public Builder add(long first, long length) {
            if (length < 0) {
                throw new IllegalArgumentException("A run has the length " + length);
            }
            if (length == 0) {
                return this;
            }
            rows = Math.addExact(rows, Math.toIntExact(length));
            if (count == 0 || first != expected) {
                if (count == ends.length) {
                    firsts = Arrays.copyOf(firsts, 2 * count);
                    ends = Arrays.copyOf(ends, 2 * count);
                }
                firsts[count++] = first;
            }
            ends[count - 1] = rows;
            expected = first + step * length;
            return this;
        }

        public Builder addEach(long[] values) {
            for (long value : values) {
                add(value, 1);
            }
            return this;
        }

        public Runs build() {
            return new Runs(step, Arrays.copyOf(firsts, count), Arrays.copyOf(ends, count));
        }
    }
}
