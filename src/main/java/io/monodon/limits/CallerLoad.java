package io.monodon.limits;

import io.monodon.base.CoreUse;
import io.monodon.limits.Turns.Turn;
import java.time.Duration;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.SequencedSet;
import java.util.Set;

/// One caller's requests on this replica. It is changed only under the lock of [Turns].
final class CallerLoad {
    /// A caller is busy if its requests took this long in one second.
    private static final long BUSY_NANOS = 500_000_000;

    /// However long the running requests compute, another starts this often.
    private static final long LONGEST_STANDSTILL_NANOS = 1_000_000_000;

    private static final long QUICK_NANOS = 50_000_000;

    final Allowance rate = new Allowance(Duration.ofSeconds(1));
    final Set<Turn> running = new HashSet<>();
    final SequencedSet<Turn> waiting = new LinkedHashSet<>();

    /// The requests that have been admitted and have not ended.
    int open;

    /// How many may run at once while it gives way. It grows while they wait for something other than a core.
    private int width = CoreUse.SHARE;

    private double computing = CoreUse.SHARE;
    private long lastStart;

    /// Whether one more may start beside requests that are all long. Each quick request earns that anew, so a long
    /// query does not hold up its caller's short ones, and a flood of long ones gets no further.
    private boolean spare = true;

    /// The most that were open when one arrived, in this second and in each of the two before.
    private final int[] peaks = new int[3];

    private long busyNanos;
    private volatile boolean busy;
    private volatile int weight;

    /// The class of its recent peak: 0 for none, and one more for each doubling.
    int recentWeight() {
        return weightOf(Math.max(peaks[0], Math.max(peaks[1], peaks[2])));
    }

    private static int weightOf(int requests) {
        return Integer.SIZE - Integer.numberOfLeadingZeros(requests);
    }

    /// As [#recentWeight], with requests that arrived long ago and still run.
    int weight() {
        return weight;
    }

    boolean isBusy() {
        return busy;
    }

    void arrive() {
        peaks[0] = Math.max(peaks[0], ++open);
        weight = Math.max(weight, recentWeight());
    }

    void leave(Turn turn, long nanos, long now) {
        waiting.remove(turn);
        spare |= running.remove(turn) && turn.age(now) <= QUICK_NANOS;
        open--;
        busyNanos += nanos;
        busy = busy || busyNanos >= BUSY_NANOS;
    }

    void nextSecond() {
        busy = busyNanos >= BUSY_NANOS || (open > 0 && busyNanos == 0);
        busyNanos = 0;
        System.arraycopy(peaks, 0, peaks, 1, peaks.length - 1);
        peaks[0] = 0;
        weight = Math.max(recentWeight(), weightOf(open));
    }

    /// Starts as many of the waiting requests as may run.
    void dispatch(boolean queues, long now) {
        while (!waiting.isEmpty()) {
            if (queues && running.size() >= width) {
                if (!(spare && running.stream().allMatch(turn -> turn.age(now) > QUICK_NANOS))
                        && now - lastStart < LONGEST_STANDSTILL_NANOS) {
                    return;
                }
                spare = false;
            }
            Turn next = waiting.removeFirst();
            running.add(next);
            lastStart = now;
            next.start(now);
        }
    }

    /// Looks at how many of the running requests are computing, and moves the width toward the caller's share.
    void adjust() {
        long now = running.stream().filter(Turn::isComputing).count();
        computing += (now - computing) / 4;
        if (computing < CoreUse.SHARE * 0.4 && now < CoreUse.SHARE) {
            width = Math.max(width, running.size() + 1);
        } else if (computing > CoreUse.SHARE * 0.75) {
            width = Math.max(CoreUse.SHARE, width - Math.ceilDiv(width, 4));
        }
    }
}
