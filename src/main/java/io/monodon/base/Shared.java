package io.monodon.base;

import java.util.concurrent.atomic.AtomicInteger;

/// A resource with several holders, released when the last one closes it. Its maker is the first holder.
public abstract class Shared implements AutoCloseable {
    private final AtomicInteger holders = new AtomicInteger(1);

    /// Adds a holder, unless the resource has already been released.
    public final boolean tryRetain() {
        return holders.getAndUpdate(count -> count == 0 ? 0 : count + 1) > 0;
    }

    @Override
    public final void close() {
        if (holders.decrementAndGet() == 0) {
            release();
        }
    }

    protected abstract void release();
}
