package io.monodon.arrow;

import io.monodon.base.ErrorCode;
import java.util.Arrays;

/// The rows of a new vector, as runs of consecutive rows from numbered source vectors.
public final class Picks {
    /// The source of rows that are null.
    public static final int NULLS = -1;

    private int[] runs;
    private int size;
    private long rowCount;
    private boolean hasNulls;
    /// The end of the last row that is picked from each source.
    private int[] ends = new int[1];

    public Picks() {
        this(4);
    }

    public Picks(int expectedRuns) {
        runs = new int[3 * Math.max(1, expectedRuns)];
    }

    /// These rows of source 0, where -1 is a null.
    public static Picks of(int[] rows) {
        var picks = new Picks();
        for (int row : rows) {
            picks.add(row < 0 ? NULLS : 0, row, 1);
        }
        return picks;
    }

    public Picks add(int source, int start, int length) {
        rowCount += length;
        if (rowCount > Integer.MAX_VALUE) {
            throw ErrorCode.LIMIT_EXCEEDED.error("One batch passes the limit of 2^31 rows or items");
        }
        if (source == NULLS || start < 0) {
            hasNulls = true;
        } else {
            ends = source < ends.length ? ends : Arrays.copyOf(ends, 2 * source);
            ends[source] = Math.max(ends[source], Math.addExact(start, length));
        }
        int last = size - 1;
        if (size > 0 && source(last) == source && (source == NULLS || start(last) + length(last) == start)) {
            runs[3 * last + 2] += length;
        } else if (length > 0) {
            if (3 * size == runs.length) {
                runs = Arrays.copyOf(runs, 2 * runs.length);
            }
            runs[3 * size] = source;
            runs[3 * size + 1] = start;
            runs[3 * size++ + 2] = length;
        }
        return this;
    }

    public int rowCount() {
        return (int) rowCount;
    }

    int size() {
        return size;
    }

    int source(int run) {
        return runs[3 * run];
    }

    int start(int run) {
        return runs[3 * run + 1];
    }

    int length(int run) {
        return runs[3 * run + 2];
    }

    /// Whether every row comes from a source, which has so many items, at `items` a row.
    boolean lieWithin(int[] counts, int items) {
        for (int source = 0; source < ends.length; source++) {
            if ((long) ends[source] * items > (source < counts.length ? counts[source] : 0)) {
                return false;
            }
        }
        return !hasNulls;
    }
}
