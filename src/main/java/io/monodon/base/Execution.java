package io.monodon.base;

import org.apache.arrow.memory.BufferAllocator;

/// The memory and the cancellation of one request or job. Closing it fails if a buffer has leaked.
public record Execution(BufferAllocator allocator, Cancellation cancellation) implements AutoCloseable {
    @Override
    public void close() {
        allocator.close();
    }
}
