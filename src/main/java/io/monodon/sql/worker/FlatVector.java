package io.monodon.sql.worker;

import static io.monodon.arrow.Buffers.MEMORY;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/// Reads one of DuckDB's vectors, which it first flattens.
final class FlatVector {
    private static final int ENTRY_BYTES = 16;
    private static final int LONGEST_INLINE = 12;

    private final long handle;
    private final long data;
    private final long validity;

    FlatVector(long handle) {
        this.handle = handle;
        DuckDb.call("vector_flatten", handle);
        try (Arena arena = Arena.ofConfined()) {
            long view = arena.allocate(JAVA_LONG, 4).address();
            DuckDb.call("vector_get_view", handle, view);
            data = CData.get(view, 0);
            validity = CData.get(view, 1);
        }
    }

    long data() {
        return data;
    }

    boolean isNull(long row) {
        return validity != 0 && (CData.get(validity, row / Long.SIZE) >>> row & 1) == 0;
    }

    int integer(int row) {
        return MEMORY.get(JAVA_INT, data + (long) row * Integer.BYTES);
    }

    byte @Nullable [] text(int row) {
        if (isNull(row)) {
            return null;
        }
        long entry = data + (long) row * ENTRY_BYTES;
        int length = MEMORY.get(JAVA_INT, entry);
        return MEMORY.asSlice(length <= LONGEST_INLINE ? entry + Integer.BYTES : CData.get(entry, 1), length)
                .toArray(JAVA_BYTE);
    }

    /// The items of all of a list vector's rows.
    FlatVector items() {
        return new FlatVector(DuckDb.get("vector_get_child", handle, 0));
    }

    /// A row's list of floats, or null if it is null or holds one.
    @Nullable
    MemorySegment floats(int row, FlatVector items) {
        if (isNull(row)) {
            return null;
        }
        long start = CData.get(data, 2L * row);
        long length = CData.get(data, 2L * row + 1);
        for (long item = start; items.validity != 0 && item < start + length; item++) {
            if (items.isNull(item)) {
                return null;
            }
        }
        return MEMORY.asSlice(items.data + start * Float.BYTES, length * Float.BYTES);
    }
}
