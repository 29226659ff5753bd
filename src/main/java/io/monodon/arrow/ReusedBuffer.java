package io.monodon.arrow;

import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;
import org.jspecify.annotations.Nullable;

/// Memory for one batch after another. The system takes longer to provide a large buffer's pages than to fill them.
/// The vectors that hold it must stay with the allocator that it came from, since only that one's uses are counted.
public final class ReusedBuffer implements AutoCloseable {
    private static final long LEAST_BYTES = 256 << 10;

    private @Nullable ArrowBuf kept;

    /// A buffer with unset content, which the caller closes.
    ArrowBuf take(long bytes, BufferAllocator allocator) {
        if (bytes < LEAST_BYTES) {
            return allocator.buffer(bytes);
        }
        ArrowBuf buffer = kept;
        if (buffer == null || buffer.refCnt() > 1 || buffer.capacity() < bytes) {
            close();
            buffer = allocator.buffer(bytes);
            kept = buffer;
        }
        buffer.getReferenceManager().retain();
        return buffer;
    }

    /// Frees the memory. It may be taken again.
    @Override
    public void close() {
        if (kept != null) {
            kept.close();
            kept = null;
        }
    }
}
