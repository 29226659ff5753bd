package io.monodon.arrow;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;

/// Arrow's bitmaps: bit `i` is bit `i % 8` of byte `i / 8`.
public final class Bits {
    private static final ValueLayout.OfLong WORD = ValueLayout.JAVA_LONG_UNALIGNED;

    private Bits() {}

    public static long bytesFor(long bits) {
        return (bits + 7) >>> 3;
    }

    public static boolean get(MemorySegment bits, long index) {
        return (bits.get(ValueLayout.JAVA_BYTE, index >>> 3) >> (index & 7) & 1) != 0;
    }

    public static void clear(MemorySegment bits, long index) {
        byte old = bits.get(ValueLayout.JAVA_BYTE, index >>> 3);
        bits.set(ValueLayout.JAVA_BYTE, index >>> 3, (byte) (old & ~(1 << (index & 7))));
    }

    public static void clear(MemorySegment bits, long from, long to) {
        long index = from;
        while (index < to && (index & 7) != 0) {
            clear(bits, index++);
        }
        long wholeBytes = (to - index) >>> 3;
        if (wholeBytes > 0) {
            bits.asSlice(index >>> 3, wholeBytes).fill((byte) 0);
        }
        for (index += wholeBytes * 8; index < to; index++) {
            clear(bits, index);
        }
    }

    /// The first clear bit from `from` on, or `to` when there is none before it.
    public static long nextClear(MemorySegment bits, long from, long to) {
        long index = from;
        while ((index & 7) == 0 && index + Long.SIZE <= to && bits.get(WORD, index >>> 3) == -1) {
            index += Long.SIZE;
        }
        while (index < to) {
            long at = index >>> 3;
            boolean whole = at + Long.BYTES <= bits.byteSize();
            long clear = (whole ? ~bits.get(WORD, at) : ~bits.get(ValueLayout.JAVA_BYTE, at) & 0xFF) >>> (index & 7);
            if (clear != 0) {
                return Math.min(to, index + Long.numberOfTrailingZeros(clear));
            }
            index = (at + (whole ? Long.BYTES : 1)) << 3;
        }
        return to;
    }

    /// Copies `count` bits into a target whose bits are all set.
    public static void copyClear(MemorySegment source, long from, MemorySegment target, long at, long count) {
        long to = from + count;
        for (long bit = nextClear(source, from, to); bit < to; bit = nextClear(source, bit + 1, to)) {
            clear(target, at + bit - from);
        }
    }
}
