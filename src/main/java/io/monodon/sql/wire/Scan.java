package io.monodon.sql.wire;

import java.util.List;
import org.jspecify.annotations.Nullable;

/// A worker's request for rows.
///
/// Each batch of the answer begins with 64-bit numbers: how many of them there are, and then for the batch and each
/// column below it, parents first, its length, its null count, its number of buffers, the size of each, and its number
/// of children. The buffers follow. Each of them, and the numbers too, is padded to a multiple of [#ALIGNMENT].
///
/// @param filter in Lance's dialect. DuckDB tests the rows again, so the server may give more than it keeps
public record Scan(
        long run,
        int table,
        List<Integer> columns,
        @Nullable String filter) {
    public static final int ALIGNMENT = 16;

    public static long padded(long bytes) {
        return Math.ceilDiv(bytes, ALIGNMENT) * ALIGNMENT;
    }
}
