package io.monodon.base;

import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Lock;
import org.jspecify.annotations.Nullable;

/// A flag and a deadline that long work checks between batches. Work is never interrupted, because an interrupt
/// closes a channel that other requests share.
public final class Cancellation {
    private final long started = System.nanoTime();
    private final @Nullable Duration timeout;
    private final Runnable pause;
    private final @Nullable Cancellation outer;
    private volatile boolean cancelled;
    private volatile boolean shed;
    private volatile @Nullable Payer payer;

    private Cancellation(@Nullable Duration timeout, Runnable pause) {
        this(timeout, pause, null);
    }

    private Cancellation(@Nullable Duration timeout, Runnable pause, @Nullable Cancellation outer) {
        this.outer = outer;
        this.pause = pause;
        this.timeout = timeout;
    }

    public static Cancellation withoutDeadline() {
        return new Cancellation(null, () -> {});
    }

    /// For background work, which `pause` may hold up at each check.
    public static Cancellation pausing(Runnable pause) {
        return new Cancellation(null, pause);
    }

    public static Cancellation after(Duration timeout) {
        return new Cancellation(timeout, () -> {});
    }

    /// For a part of this work, which ends with it and can also end before it.
    ///
    /// @param timeout null for none of its own
    public Cancellation within(@Nullable Duration timeout) {
        return new Cancellation(timeout, pause, this);
    }

    /// Says for whom the work is done, with all its parts.
    public void chargeTo(Payer payer) {
        this.payer = payer;
    }

    public @Nullable Payer payer() {
        return payer == null && outer != null ? outer.payer() : payer;
    }

    public void cancel() {
        cancelled = true;
    }

    /// Stops the work for the sake of its memory.
    void shed() {
        shed = true;
    }

    /// Takes a lock, waiting no longer than the deadline.
    public void lock(Lock lock) {
        if (timeout == null) {
            lock.lock();
            return;
        }
        try {
            while (!lock.tryLock(timeout.toNanos() - (System.nanoTime() - started), TimeUnit.NANOSECONDS)) {
                check();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw ErrorCode.CANCELLED.error("The request was cancelled", e);
        }
    }

    /// Throws once the work is cancelled or past its deadline.
    public void check() {
        pause.run();
        checkNow();
    }

    /// [#check] without a pause, for work that others are waiting on.
    public void checkNow() {
        if (outer != null) {
            outer.checkNow();
        }
        if (cancelled) {
            throw ErrorCode.CANCELLED.error("The request was cancelled");
        }
        if (shed) {
            throw MemoryBudget.overloaded();
        }
        if (timeout != null && timeout.minusNanos(System.nanoTime() - started).isNegative()) {
            throw ErrorCode.TIMED_OUT.error("The request passed its timeout of " + timeout.toMillis() + " ms");
        }
    }
}
