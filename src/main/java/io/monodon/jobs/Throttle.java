package io.monodon.jobs;

import io.monodon.base.Workers;
import java.util.concurrent.locks.LockSupport;

/// Makes background work give way: while this process serves requests, each of its threads rests twice as long as it
/// has worked.
final class Throttle implements Runnable {
    private static final long SHORTEST_SPELL_NANOS = 10_000_000;
    private static final long LONGEST_REST_NANOS = 500_000_000;
    private static final ThreadLocal<long[]> RESTED = ThreadLocal.withInitial(() -> new long[] {System.nanoTime()});

    private final Activity activity;
    private volatile boolean waived;

    Throttle(Activity activity) {
        this.activity = activity;
    }

    void waive() {
        waived = true;
    }

    @Override
    public void run() {
        long[] rested = RESTED.get();
        long worked = System.nanoTime() - rested[0];
        if (worked > SHORTEST_SPELL_NANOS) {
            if (isDue() && Workers.isBackground()) {
                LockSupport.parkNanos(Math.min(2 * worked, LONGEST_REST_NANOS));
            }
            rested[0] = System.nanoTime();
        }
    }

    boolean isDue() {
        return !waived && activity.hasRequests();
    }
}
