package io.monodon.lance.encoding;

import java.util.Arrays;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.IntStream;
import org.apache.arrow.vector.types.pojo.ArrowType;

/// Finds the distinct values of a page, in order of first use.
public final class DictionaryEncoder {
    /// A smaller page is not worth a dictionary.
    public static final int FEWEST_VALUES = 100;

    private static final int SAMPLE = 4096;

    private final ByteValues values;
    /// Random, so that nobody can prepare values that all collide.
    private final long seed = ThreadLocalRandom.current().nextLong();
    /// Open addressing. A slot holds a value's hash above its number, which counts from 1.
    private long[] slots = new long[256];

    private int[] firstUses = new int[slots.length / 2];
    private int size;

    private DictionaryEncoder(ByteValues values) {
        this.values = values;
    }

    /// How many entries an index of this type can tell apart.
    public static int capacity(ArrowType.Int index) {
        return (1 << Math.min(30, index.getBitWidth() - (index.getIsSigned() ? 1 : 0))) - 1;
    }

    /// Whether evenly spread values repeat at all, which is a quick way to rule a dictionary out.
    public static boolean repeats(ByteValues values) {
        var encoder = new DictionaryEncoder(values);
        int count = Math.min(SAMPLE, values.count());
        for (int i = 0; i < count; i++) {
            encoder.numberOf((int) ((long) i * values.count() / count));
        }
        return encoder.size < 0.98 * count;
    }

    /// Fills `entries` and `indices`, unless there are more than `limit` distinct values.
    /// A null gets index 0.
    public static boolean encode(Values source, int limit, Values entries, FixedValues indices) {
        if (source instanceof BoolValues bools) {
            entries.as(BoolValues.class).bits().appendWord(0b10, 2);
            IntStream.range(0, bools.count())
                    .forEach(i -> indices.append(bools.bits().get(i) ? 1 : 0));
            return true;
        }
        ByteValues values = source.as(ByteValues.class);
        var encoder = new DictionaryEncoder(values);
        long at = indices.extend(values.count());
        for (int i = 0; i < values.count(); i++) {
            indices.data()
                    .set(
                            at + indices.start(i),
                            indices.width(),
                            values.validity().get(i) ? encoder.numberOf(i) : 0);
            if (encoder.size > limit) {
                return false;
            }
        }
        for (int i = 0; i < encoder.size; i++) {
            entries.append(values, encoder.firstUses[i], encoder.firstUses[i] + 1);
        }
        return true;
    }

    private int numberOf(int index) {
        long start = values.start(index);
        long length = values.start(index + 1) - start;
        long hash = mix(seed + length);
        for (long done = 0; done < length; done += Long.BYTES) {
            hash = mix(hash ^ word(start + done, length - done));
        }
        int slot = (int) hash & (slots.length - 1);
        for (; slots[slot] != 0; slot = (slot + 1) & (slots.length - 1)) {
            int number = (int) slots[slot] - 1;
            if ((int) (slots[slot] >>> 32) == (int) hash && equal(start, length, firstUses[number])) {
                return number;
            }
        }
        firstUses[size++] = index;
        slots[slot] = hash << 32 | size;
        if (size == firstUses.length) {
            grow();
        }
        return size - 1;
    }

    private boolean equal(long start, long length, int other) {
        long otherStart = values.start(other);
        boolean same = values.start(other + 1) - otherStart == length;
        for (long done = 0; same && done < length; done += Long.BYTES) {
            same = word(start + done, length - done) == word(otherStart + done, length - done);
        }
        return same;
    }

    /// Up to 8 of the `left` bytes at an offset.
    private long word(long offset, long left) {
        Bytes bytes = values.data();
        if (offset + Long.BYTES <= bytes.size()) {
            return bytes.get(offset, Long.BYTES) << (8 * Math.max(0, Long.BYTES - left));
        }
        long word = 0;
        for (int i = 0; i < left; i++) {
            word = word >>> 8 | bytes.get(offset + i, 1) << 56;
        }
        return word;
    }

    private void grow() {
        long[] old = slots;
        slots = new long[2 * old.length];
        firstUses = Arrays.copyOf(firstUses, old.length);
        for (long entry : old) {
            if (entry != 0) {
                int slot = (int) (entry >>> 32) & (slots.length - 1);
                while (slots[slot] != 0) {
                    slot = (slot + 1) & (slots.length - 1);
                }
                slots[slot] = entry;
            }
        }
    }

    private static long mix(long value) {
        long factor = 0x9E3779B97F4A7C15L;
        return value * factor ^ Math.unsignedMultiplyHigh(value, factor);
    }
}
