package io.monodon.lance.kernel;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;

/// Scorers of quantized rows. They read whole words, so [#PADDING] bytes must follow the last row.
public final class Codes {
    public static final int PADDING = 256;

    private Codes() {}

    /// The dot product of the query with each row's unsigned bytes.
    public static Scorer dots(float[] query) {
        return IndexKernels.BEST.byteDots(query);
    }

    /// An empty table for [#lookups] in rows of so many bytes.
    public static float[] table(int width) {
        return new float[Math.ceilDiv(width, Long.BYTES) * Long.BYTES * 256];
    }

    /// The sum of `table[256 * i + row[i]]` over each row's bytes.
    public static Scorer lookups(float[] table) {
        return (rows, out) -> {
            for (int row = 0; row < rows.count(); row++) {
                out[row] = lookUp(table, rows.memory(), rows.start(row));
            }
        };
    }

    private static float lookUp(float[] table, MemorySegment memory, long start) {
        float sum = 0;
        for (int at = 0; at < table.length; at += Long.BYTES * 256) {
            long word = memory.get(ValueLayout.JAVA_LONG_UNALIGNED, start + (at >> 8));
            sum += lookUp(table, at, (int) word) + lookUp(table, at + 1024, (int) (word >>> 32));
        }
        return sum;
    }

    private static float lookUp(float[] table, int at, int codes) {
        return (table[at + (codes & 0xFF)] + table[at + 256 + (codes >>> 8 & 0xFF)])
                + (table[at + 512 + (codes >>> 16 & 0xFF)] + table[at + 768 + (codes >>> 24)]);
    }
}
