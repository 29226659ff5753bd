package io.monodon.lance.index.text;

import java.nio.ByteBuffer;
import java.util.Objects;

/// Integers as postings store them: each full group of 128 is a width byte and four interleaved lanes of bits, and the
/// rest are varints.
final class Packing {
    private static final int LANES = 4;

    private Packing() {}

    /// The most bytes that so many values take.
    static int bound(int count) {
        return 5 * count;
    }

    static void write(int[] values, int from, int to, ByteBuffer out) {
        int at = from;
        for (; at + Postings.BLOCK <= to; at += Postings.BLOCK) {
            int all = 0;
            for (int i = 0; i < Postings.BLOCK; i++) {
                all |= values[at + i];
            }
            int width = Integer.SIZE - Integer.numberOfLeadingZeros(all);
            var words = new int[LANES * (width + 2)];
            for (int i = 0; i < Postings.BLOCK; i++) {
                int bit = i / LANES * width;
                int word = bit / Integer.SIZE * LANES + i % LANES;
                long shifted = (long) values[at + i] << bit % Integer.SIZE;
                words[word] |= (int) shifted;
                words[word + LANES] |= (int) (shifted >>> Integer.SIZE);
            }
            out.put((byte) width);
            for (int i = 0; i < LANES * width; i++) {
                out.putInt(words[i]);
            }
        }
        for (; at < to; at++) {
            int value = values[at];
            for (; value >= 0x80; value >>>= 7) {
                out.put((byte) (value | 0x80));
            }
            out.put((byte) value);
        }
    }

    static void read(ByteBuffer in, int[] values, int from, int to) {
        int at = from;
        for (; at + Postings.BLOCK <= to; at += Postings.BLOCK) {
            int width = Objects.checkIndex(in.get(), Integer.SIZE);
            var words = new int[LANES * (width + 2)];
            for (int i = 0; i < LANES * width; i++) {
                words[i] = in.getInt();
            }
            for (int i = 0; i < Postings.BLOCK; i++) {
                int bit = i / LANES * width;
                int word = bit / Integer.SIZE * LANES + i % LANES;
                long both = (long) words[word + LANES] << Integer.SIZE | Integer.toUnsignedLong(words[word]);
                values[at + i] = (int) (both >>> bit % Integer.SIZE & (1L << width) - 1);
            }
        }
        for (; at < to; at++) {
            int value = 0;
            for (int shift = 0, next = -1; next < 0; shift += 7) {
                next = in.get();
                value |= (next & 0x7F) << shift;
            }
            values[at] = value;
        }
    }
}
