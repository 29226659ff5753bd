package io.monodon.base;

import org.apache.arrow.memory.AllocationListener;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.OutOfMemoryException;

/// One caller's part of the budget. However many of its requests hold memory, as scans do whose readers have stalled,
/// there is room for its own small requests, and for those of others.
final class CallerMemory {
    private static final long SMALL_REQUEST = 4 << 20;

    private final BufferAllocator all;
    private final long budget;
    private int requests;

    CallerMemory(BufferAllocator work) {
        budget = work.getLimit();
        all = work.newChildAllocator("caller", 0, budget / 8 * 7);
    }

    /// The allocator of one more request.
    BufferAllocator open(long reservation) {
        check(0, reservation);
        var limiter = new Limiter();
        limiter.own = all.newChildAllocator("execution", limiter, reservation, all.getLimit());
        return limiter.own;
    }

    private final class Limiter implements AllocationListener {
        private BufferAllocator own = all;

        @Override
        public void onPreAllocation(long size) {
            check(own.getAllocatedMemory(), size);
        }
    }

    /// A request may grow while the caller's others hold under half of the budget, and a small one up to three
    /// quarters.
    private void check(long held, long more) {
        long others = all.getAllocatedMemory() - held;
        if (others > (held + more > SMALL_REQUEST ? budget / 2 : budget / 4 * 3)) {
            throw new OutOfMemoryException("The caller's other requests hold its part of the budget");
        }
    }

    void join() {
        requests++;
    }

    /// Says whether that was the last request, which ends this.
    boolean leave() {
        if (--requests == 0) {
            all.close();
        }
        return requests == 0;
    }
}
