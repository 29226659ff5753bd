package io.monodon.arrow;

import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import java.lang.foreign.MemorySegment;
import org.apache.arrow.memory.ArrowBuf;

/// Arrow buffers as memory segments, for bulk copies and kernels.
public final class Buffers {
    /// All memory, for loops that check their bounds themselves. An access through a constant segment compiles to one
    /// load. Through a field that has held both heap and native segments it costs ten times that.
    public static final MemorySegment MEMORY = MemorySegment.NULL.reinterpret(Long.MAX_VALUE);

    private Buffers() {}

    /// A view of a buffer's whole capacity. It checks bounds but not lifetime, so it must not outlive the buffer.
    public static MemorySegment view(ArrowBuf buffer) {
        return MemorySegment.ofAddress(buffer.memoryAddress()).reinterpret(buffer.capacity());
    }

    /// Copies bytes. One number is moved without the checks of a bulk copy.
    public static void copy(MemorySegment source, long from, MemorySegment target, long at, long size) {
        if (size == Integer.BYTES) {
            target.set(JAVA_INT_UNALIGNED, at, source.get(JAVA_INT_UNALIGNED, from));
        } else if (size == Long.BYTES) {
            target.set(JAVA_LONG_UNALIGNED, at, source.get(JAVA_LONG_UNALIGNED, from));
        } else {
            MemorySegment.copy(source, from, target, at, size);
        }
    }
}
