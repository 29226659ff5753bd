package io.monodon.base;

import java.time.Duration;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;

/// The one rule for trying again. Each pause is twice as long as the one before, up to a limit, and up to half as long
/// again by chance, so that those who failed together do not try again together.
///
/// @param tries the first one included
public record Backoff(int tries, Duration firstPause, Duration longestPause) {
    /// For a commit that lost a race. Each loss means that another writer got on, and all of them take half a minute.
    public static final Backoff CONFLICTS = new Backoff(100, Duration.ofNanos(500_000), Duration.ofMillis(250));

    private static final int MOST_DOUBLINGS = 20;

    /// The same pauses, for work that costs too much to repeat as often.
    public Backoff withTries(int most) {
        return new Backoff(most, firstPause, longestPause);
    }

    /// The pause that follows so many failed tries.
    public Duration pause(int failures) {
        long nanos = Math.min(longestPause.toNanos(), firstPause.toNanos() << Math.min(failures - 1, MOST_DOUBLINGS));
        return Duration.ofNanos(nanos + ThreadLocalRandom.current().nextLong(nanos / 2 + 1));
    }

    /// Pauses after so many failed tries. Returns false at once if no try is left.
    public boolean awaitNextTry(int failures) {
        if (failures >= tries) {
            return false;
        }
        // A park can end early, as when a lock has woken this thread before.
        for (long end = System.nanoTime() + pause(failures).toNanos();
                end - System.nanoTime() > 0 && !Thread.currentThread().isInterrupted(); ) {
            LockSupport.parkNanos(end - System.nanoTime());
        }
        return true;
    }

    /// Repeats an attempt for as long as it fails with `CONFLICT`, and throws the last such failure.
    public <T> T retryConflicts(Supplier<T> attempt) {
        for (int failures = 1; ; failures++) {
            try {
                return attempt.get();
            } catch (MonodonException e) {
                if (e.code() != ErrorCode.CONFLICT || !awaitNextTry(failures)) {
                    throw e;
                }
            }
        }
    }
}
