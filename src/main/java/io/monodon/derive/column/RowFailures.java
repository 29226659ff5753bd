package io.monodon.derive.column;

import io.monodon.model.RowFailure;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;

/// The rows that some work could not compute: how many, and the first of them.
public final class RowFailures implements Serializable {
    public static final int MOST_KEPT = 1000;

    private static final long serialVersionUID = 1;
    private static final int LONGEST_MESSAGE = 1000;

    /// Hears of a failure by the row's number in a batch.
    public interface Sink {
        public void add(int row, String message);
    }

    private final ArrayList<RowFailure> first = new ArrayList<>();
    private long count;

    public void add(String column, long version, long fragmentId, int offset, String message) {
        if (count++ < MOST_KEPT) {
            first.add(new RowFailure(
                    column,
                    version,
                    fragmentId,
                    offset,
                    message.substring(0, Math.min(message.length(), LONGEST_MESSAGE))));
        }
    }

    public void addAll(RowFailures others) {
        others.first.stream().limit(MOST_KEPT - first.size()).forEach(first::add);
        count += others.count;
    }

    public List<RowFailure> first() {
        return first;
    }

    public long count() {
        return count;
    }
}
