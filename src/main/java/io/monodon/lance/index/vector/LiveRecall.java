package io.monodon.lance.index.vector;

import io.monodon.lance.index.Segment;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/// What checks of real searches have shown of one index in this process, and the effort that its searches take from
/// that. It holds only numbers.
public final class LiveRecall {
    /// How many of the latest checks are reported.
    public static final int WINDOW = 100;

    /// The share of misses that a check may have without counting against the effort. The goal allows 0.05.
    private static final double ALLOWED_MISSES = 0.03;

    /// The effort rises once checks have missed this many whole results beyond what they may, so never for one query.
    private static final double MOST_SHORTFALL = 1.5;

    private final double[] recalls = new double[WINDOW];
    private long checks;
    private Effort effort = Effort.USUAL;
    private double shortfall;

    /// The checks in a row that left no shortfall to speak of.
    private int calm;

    private long dueNanos = System.nanoTime();

    /// @param recall the mean recall@10 of so many `queries`
    public record Measured(double recall, int queries, Effort effort) {}

    /// It is kept with the index's largest segment, so it outlasts the joining of new rows, but not a rebuild.
    public static LiveRecall of(List<Segment> segments) {
        return segments.stream()
                .max(Comparator.comparingLong(Segment::liveRows))
                .orElseThrow()
                .cached(LiveRecall.class, LiveRecall.class, LiveRecall::new, _ -> (long) Double.BYTES * WINDOW);
    }

    public synchronized Effort effort() {
        return effort;
    }

    /// Empty until a search has been checked.
    public synchronized Optional<Measured> measured() {
        int count = (int) Math.min(checks, WINDOW);
        return count == 0
                ? Optional.empty()
                : Optional.of(new Measured(Arrays.stream(recalls, 0, count).sum() / count, count, effort));
    }

    /// Takes the recall of a search that was made with some effort.
    public synchronized void add(double recall, Effort used) {
        recalls[(int) (checks++ % WINDOW)] = recall;
        if (!used.equals(effort)) {
            return;
        }
        shortfall = Math.clamp(shortfall + 1 - recall - ALLOWED_MISSES, 0, MOST_SHORTFALL);
        calm = shortfall < MOST_SHORTFALL / 3 ? calm + 1 : 0;
        if (shortfall == MOST_SHORTFALL && !effort.equals(Effort.EXACT)) {
            change(1);
        } else if (calm >= 5 * WINDOW && !effort.equals(Effort.USUAL)) {
            change(-1);
        }
    }

    private void change(int levels) {
        effort = new Effort(effort.level() + levels);
        shortfall = 0;
        calm = 0;
    }

    /// Whether the latest checks found nothing to correct, so that few more are needed.
    public synchronized boolean isSteady() {
        return calm >= WINDOW;
    }

    public synchronized boolean isDue() {
        return System.nanoTime() - dueNanos >= 0;
    }

    public synchronized void rest(long nanos) {
        dueNanos = System.nanoTime() + nanos;
    }
}
