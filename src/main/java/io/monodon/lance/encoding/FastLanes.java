package io.monodon.lance.encoding;

import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import java.lang.foreign.MemorySegment;

/// Bit packing of 1024 numbers in the FastLanes order.
///
/// The numbers form rows of 128 bytes, and each column of that grid is packed by itself. A row is 16 longs whatever the
/// width of a number, so one loop over longs, with masks repeated in every lane, serves all widths.
final class FastLanes {
    static final int COUNT = 1024;

    private static final int ROW_WORDS = 16;
    /// Below this many numbers, picking each out costs less than unpacking all.
    private static final int FEW = 32;

    private FastLanes() {}

    static int packedBytes(int bits) {
        return COUNT / 8 * bits;
    }

    /// Appends the numbers `from` to `to` of the group at `offset`, each packed into `bits`.
    static void unpack(MemorySegment packed, long offset, int bits, int from, int to, FixedValues out) {
        int width = out.width();
        if (bits == 0) {
            out.appendEmpty(to - from);
        } else if (to - from < FEW) {
            for (int i = from; i < to; i++) {
                out.append(pick(packed, offset, width, bits, i));
            }
        } else {
            long[] words = new long[ROW_WORDS * (bits + 1)];
            MemorySegment.copy(packed, JAVA_LONG_UNALIGNED, offset, words, 0, ROW_WORDS * bits);
            out.appendPlain(MemorySegment.ofArray(unpack(words, 8 * width, bits)), (long) from * width, to - from);
        }
    }

    private static long[] unpack(long[] packed, int laneBits, int bits) {
        long[] plain = new long[ROW_WORDS * laneBits];
        long everyLane = everyLane(laneBits);
        for (int row = 0; row < laneBits; row++) {
            int source = ((row * bits) >>> Integer.numberOfTrailingZeros(laneBits)) * ROW_WORDS;
            int shift = (row * bits) & (laneBits - 1);
            int lowBits = Math.min(bits, laneBits - shift);
            long low = mask(lowBits) * everyLane;
            long high = mask(bits - lowBits) * everyLane;
            int target = rowStart(row, laneBits);
            for (int i = 0; i < ROW_WORDS; i++) {
                plain[target + i] =
                        (packed[source + i] >>> shift & low) | (packed[source + ROW_WORDS + i] & high) << lowBits;
            }
        }
        return plain;
    }

    private static long pick(MemorySegment packed, long offset, int width, int bits, int index) {
        int laneBits = 8 * width;
        int lane = index & (128 / width - 1);
        int row = 8 * reverse((index % 128 - lane) / 16) + index / 128;
        long at = offset + ((row * bits) >>> Integer.numberOfTrailingZeros(laneBits)) * 128L + (long) lane * width;
        int shift = (row * bits) & (laneBits - 1);
        long value = Unsigned.get(packed, at, width) >>> shift;
        if (shift + bits > laneBits) {
            value |= Unsigned.get(packed, at + 128, width) << (laneBits - shift);
        }
        return value & -1L >>> -bits;
    }

    /// Up to 1024 numbers as longs, padded with zeros.
    static long[] load(FixedValues values, int from, int to) {
        long[] plain = new long[COUNT / 8 * values.width()];
        MemorySegment.copy(
                values.data().segment(), values.start(from), MemorySegment.ofArray(plain), 0, values.start(to - from));
        return plain;
    }

    /// The bits that the largest of the loaded numbers needs.
    static int bitsNeeded(long[] plain) {
        long all = 0;
        for (long word : plain) {
            all |= word;
        }
        for (int half = 32; half >= plain.length / ROW_WORDS; half /= 2) {
            all = (all | all >>> half) & -1L >>> -half;
        }
        return Unsigned.bitsFor(all);
    }

    static void pack(long[] plain, int bits, Bytes out) {
        if (bits == 0) {
            return;
        }
        int laneBits = plain.length / ROW_WORDS;
        long[] packed = new long[ROW_WORDS * (bits + 1)];
        long everyLane = everyLane(laneBits);
        for (int row = 0; row < laneBits; row++) {
            int target = ((row * bits) >>> Integer.numberOfTrailingZeros(laneBits)) * ROW_WORDS;
            int shift = (row * bits) & (laneBits - 1);
            int lowBits = Math.min(bits, laneBits - shift);
            long low = mask(lowBits) * everyLane;
            long high = mask(bits - lowBits) * everyLane;
            int source = rowStart(row, laneBits);
            for (int i = 0; i < ROW_WORDS; i++) {
                packed[target + i] |= (plain[source + i] & low) << shift;
                packed[target + ROW_WORDS + i] |= plain[source + i] >>> lowBits & high;
            }
        }
        out.append(MemorySegment.ofArray(packed), 0, packedBytes(bits));
    }

    /// The long at which a row's numbers begin among the plain ones.
    private static int rowStart(int row, int laneBits) {
        return (16 * reverse(row / 8) + 128 * (row % 8)) * laneBits / 64;
    }

    /// The order 0, 4, 2, 6, 1, 5, 3, 7, which is its own inverse.
    private static int reverse(int threeBits) {
        return 0x73516240 >>> (4 * threeBits) & 7;
    }

    /// The factor that repeats a number in every lane of a long.
    static long everyLane(int laneBits) {
        return Long.divideUnsigned(-1L, -1L >>> -laneBits);
    }

    private static long mask(int bits) {
        return bits == 0 ? 0 : -1L >>> -bits;
    }
}
