package io.monodon.lance.kernel;

import java.lang.foreign.MemorySegment;

/// `count` vectors in memory, which begin `stride` bytes apart from `offset` on. They need no alignment.
public record Rows(MemorySegment memory, long offset, long stride, int count) {
    long start(int row) {
        return offset + row * stride;
    }
}
