package io.monodon.lance.file.page;

import java.lang.foreign.MemorySegment;

/// Consecutive rows as they lie in a file. Their values begin `stride` bytes apart, the first at the segment's start.
public record PlainRows(long firstRow, int rowCount, MemorySegment values, long stride) {}
