package io.monodon.lance.table;

import org.jspecify.annotations.Nullable;

/// What rows keep when they move to another fragment of a table with stable row ids. `updatedAt` is null for rows
/// that the moving commit also changes.
public record Lineage(long[] rowIds, long[] createdAt, long @Nullable [] updatedAt) {
    public Lineage changed() {
        return new Lineage(rowIds, createdAt, null);
    }
}
