package io.monodon.lance.table;

import java.util.Arrays;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;
/// What rows keep when they move to another fragment of a table with stable row ids.
///
/// @param updatedAt null for rows that the moving commit also changes
/// @param blank the rows that only fill gaps among the ids, which the commit must mark as deleted

public record Lineage(long[] rowIds, long[] createdAt, long @Nullable [] updatedAt, BitSet blank) {
    Lineage slice(int from, int to) {
        return new Lineage(
                Arrays.copyOfRange(rowIds, from, to),
                Arrays.copyOfRange(createdAt, from, to),
                updatedAt == null ? null : Arrays.copyOfRange(updatedAt, from, to),
                blank.get(from, to));
    }
}
