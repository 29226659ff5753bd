package io.monodon.limits;

import java.time.Duration;

/// A token bucket that holds one period's worth. Its limit is given with each call, since that can change.
final class Allowance {
    private final long periodNanos;
    private double spent;
    private long updated;

    Allowance(Duration period) {
        periodNanos = period.toNanos();
    }

    /// Takes an amount, unless more than `limit` would then be spent.
    synchronized boolean take(long amount, long limit, long now) {
        return take(amount, amount, limit, now);
    }

    /// As [#take], but an amount that could never fit is taken from a full bucket, and is paid off in later periods.
    synchronized boolean borrow(long amount, long limit, long now) {
        return take(amount, Math.min(amount, limit), limit, now);
    }

    private boolean take(long amount, long needed, long limit, long now) {
        if (spent == 0 || now - updated > 0) {
            spent = spent == 0 ? 0 : Math.max(0, spent - (double) (now - updated) / periodNanos * limit);
            updated = now;
        }
        boolean fits = spent + needed <= limit;
        spent += fits ? amount : 0;
        return fits;
    }
}
