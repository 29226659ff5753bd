package io.monodon.lance.index.vector;

import java.util.Arrays;

/// Where the bits of RaBitQ codes lie in the file.
final class RabitLayout {
    private static final int BLOCK_ROWS = 32;
    private static final int BLOCK_ITEMS = 64;

    private RabitLayout() {}

    /// Moves a partition's sign bits from row order to the file's, or back. Each byte of 32 rows becomes 16 bytes of
    /// low halves and 16 of high halves, in interleaved row order. The rows that are left over are transposed.
    static byte[] reorderSigns(byte[] from, int width, boolean toFile) {
        var to = new byte[from.length];
        int rows = from.length / width;
        int blocked = rows - rows % BLOCK_ROWS;
        for (int row = 0; row < rows; row++) {
            boolean inBlock = row < blocked;
            // These count half bytes.
            int stored = inBlock
                    ? 2 * ((row - row % BLOCK_ROWS) * width + 2 * (row % 8) + row / 8 % 2) + row / 16 % 2
                    : 2 * (blocked * width + row - blocked);
            int toHigh = inBlock ? BLOCK_ROWS : 1;
            int toNext = 2 * (inBlock ? BLOCK_ROWS : rows - blocked);
            for (int plain = row * width; plain < (row + 1) * width; plain++, stored += toNext) {
                if (toFile) {
                    putHalf(to, stored, from[plain]);
                    putHalf(to, stored + toHigh, from[plain] >> 4);
                } else {
                    to[plain] = (byte) (half(from, stored) | half(from, stored + toHigh) << 4);
                }
            }
        }
        return to;
    }

    private static int half(byte[] bytes, int at) {
        return bytes[at >> 1] >> (4 * (at & 1)) & 0xF;
    }

    private static void putHalf(byte[] bytes, int at, int value) {
        bytes[at >> 1] |= (byte) ((value & 0xF) << (4 * (at & 1)));
    }

    static int extraBytes(int dimension, int bits) {
        return Math.ceilDiv(dimension, BLOCK_ITEMS) * BLOCK_ITEMS * bits / Byte.SIZE;
    }

    /// The place in a row's extra code of each item's bits, item by item and low bit first.
    static int[] extraPlaces(int dimension, int bits) {
        var places = new int[dimension * bits];
        Arrays.setAll(
                places,
                i -> i / bits / BLOCK_ITEMS * BLOCK_ITEMS * bits + place(i / bits % BLOCK_ITEMS, i % bits, bits));
        return places;
    }

    /// A block is four runs of 16 items. An odd width keeps its top bits in a last word of their own.
    private static int place(int item, int bit, int bits) {
        int run = item / 16;
        int lane = item % 16;
        if (bits > 1 && bits % 2 == 1 && bit == bits - 1) {
            return BLOCK_ITEMS * bit + 8 * (lane % 8) + 2 * run + lane / 8;
        }
        return switch (bits) {
            case 2, 3 -> 8 * lane + 2 * run + bit;
            case 4 -> 8 * (8 * run + lane % 8) + 4 * (lane / 8) + bit;
            case 5 -> 8 * (16 * (run / 2) + lane) + 4 * (run % 2) + bit;
            case 6, 7 -> run < 3 ? 8 * item + bit : 8 * (16 * (bit / 2) + lane) + 6 + bit % 2;
            default -> item * bits + bit;
        };
    }
}
