package io.monodon.lance.encoding;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import java.lang.foreign.MemorySegment;
import java.util.Arrays;

/// Bits that grow at the end. Only the zeros are recorded, so the validity of values without nulls takes no memory.
public final class Bitmap {
    private static final long[] NONE = {};

    private long[] zeros = NONE;
    private int length;

    public int length() {
        return length;
    }

    public boolean get(int index) {
        return (zerosAt(index >>> 6) >>> index & 1) == 0;
    }

    public void append(boolean bit) {
        appendWord(bit ? 1 : 0, 1);
    }

    /// Appends the low `count` bits of a word, 1 to 64 of them.
    public void appendWord(long bits, int count) {
        long inverted = ~bits & -1L >>> -count;
        if (inverted != 0) {
            int index = length >>> 6;
            if (index + 2 > zeros.length) {
                zeros = Arrays.copyOf(zeros, 2 * index + 2);
            }
            zeros[index] |= inverted << length;
            zeros[index + 1] |= inverted >>> 1 >>> ~length;
        }
        length = Math.addExact(length, count);
    }

    public void appendRun(boolean bit, int count) {
        if (bit) {
            length = Math.addExact(length, count);
            return;
        }
        for (int left = count; left > 0; left -= 64) {
            appendWord(0, Math.min(64, left));
        }
    }

    public void append(Bitmap source, int from, int to) {
        if (from >>> 6 >= source.zeros.length) {
            appendRun(true, to - from);
            return;
        }
        for (int left = to - from; left > 0; left -= 64) {
            appendWord(source.wordFrom(to - left), Math.min(64, left));
        }
    }

    /// Appends bits from a bitmap, lowest bit of each byte first.
    public void append(MemorySegment bitmap, long firstBit, int count) {
        for (int left = count; left > 0; left -= 56) {
            long bit = firstBit + count - left;
            int taken = Math.min(56, left);
            long word = 0;
            if (bit / 8 + 8 <= bitmap.byteSize()) {
                word = bitmap.get(JAVA_LONG_UNALIGNED, bit / 8);
            } else {
                for (long i = (bit + taken - 1) / 8; i >= bit / 8; i--) {
                    word = word << 8 | Unsigned.get(bitmap, i, 1);
                }
            }
            appendWord(word >>> (bit & 7), taken);
        }
    }

    /// Where the run of equal bits that begins at `from` ends, or `limit` if that comes first.
    public int runEnd(int from, int limit) {
        boolean bit = get(from);
        for (long at = from; at < limit && (!bit || at >>> 6 < zeros.length); at += 64) {
            long different = bit ? ~wordFrom((int) at) : wordFrom((int) at);
            if (different != 0) {
                return (int) Math.min(limit, at + Long.numberOfTrailingZeros(different));
            }
        }
        return limit;
    }

    public boolean allSet(int from, int to) {
        return from == to || (get(from) && runEnd(from, to) == to);
    }

    public int zeroCount() {
        int count = 0;
        for (long word : zeros) {
            count += Long.bitCount(word);
        }
        return count;
    }

    /// Clears the bits that are clear in another bitmap of this length.
    public void and(Bitmap other) {
        if (zeros.length < other.zeros.length) {
            zeros = Arrays.copyOf(zeros, other.zeros.length);
        }
        for (int i = 0; i < other.zeros.length; i++) {
            zeros[i] |= other.zeros[i];
        }
    }

    /// Sets the bits that are set in another bitmap of this length.
    public void or(Bitmap other) {
        for (int i = 0; i < zeros.length; i++) {
            zeros[i] &= other.zerosAt(i);
        }
    }

    /// Writes a bitmap of whole bytes, whose spare bits are zero.
    public void writeTo(Bytes out, int from, int to) {
        int count = to - from;
        long at = out.extend(Math.ceilDiv(count, 8));
        MemorySegment target = out.segment();
        int done = 0;
        if (from >>> 6 >= zeros.length) {
            target.asSlice(at, count / 8).fill((byte) -1);
            done = count & -8;
        }
        for (; count - done >= 64; done += 64) {
            target.set(JAVA_LONG_UNALIGNED, at + done / 8, wordFrom(from + done));
        }
        for (int left = count - done; left > 0; left -= 8) {
            long mask = (1L << Math.min(8, left)) - 1;
            target.set(JAVA_BYTE, at + (count - left) / 8, (byte) (wordFrom(to - left) & mask));
        }
    }

    private long wordFrom(int bit) {
        return ~(zerosAt(bit >>> 6) >>> bit | zerosAt((bit >>> 6) + 1) << 1 << ~bit);
    }

    private long zerosAt(int index) {
        return index < zeros.length ? zeros[index] : 0;
    }
}
