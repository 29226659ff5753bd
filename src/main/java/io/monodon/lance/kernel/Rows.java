package io.monodon.lance.kernel;

import java.lang.foreign.MemorySegment;

/// Some of the vectors that lie `stride` bytes apart in memory, at any alignment: those numbered by the first `count`
/// of `picks`.
public record Rows(MemorySegment memory, long stride, int[] picks, int count) {
    long start(int row) {
        return picks[row] * stride;
    }
}
