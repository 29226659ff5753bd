package io.monodon.lance.batch;

import java.lang.foreign.MemorySegment;
import org.apache.arrow.memory.ArrowBuf;

/// Arrow buffers as memory segments, for bulk copies and kernels.
public final class Buffers {
    private Buffers() {}

    /// A view of a buffer's whole capacity. It checks bounds but not lifetime, so it must not outlive the buffer.
    public static MemorySegment view(ArrowBuf buffer) {
        return MemorySegment.ofAddress(buffer.memoryAddress()).reinterpret(buffer.capacity());
    }
}
