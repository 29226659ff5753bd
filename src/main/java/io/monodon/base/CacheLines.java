package io.monodon.base;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;

/// The processor's cache.
public final class CacheLines {
    public static final int BYTES = 64;

    private CacheLines() {}

    /// Starts to fetch some bytes. Scattered rows that are only touched wait for memory together, and not one after
    /// another. The caller stores the result, or the JIT would drop the loads.
    public static int touch(MemorySegment memory, long start, int length) {
        int seen = memory.get(ValueLayout.JAVA_BYTE, start + length - 1);
        for (int at = 0; at < length; at += BYTES) {
            seen += memory.get(ValueLayout.JAVA_BYTE, start + at);
        }
        return seen;
    }
}
