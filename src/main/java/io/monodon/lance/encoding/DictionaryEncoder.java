package io.monodon.lance.encoding;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.concurrent.ThreadLocalRandom;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.jspecify.annotations.Nullable;

/// Finds the distinct values of a page, in order of first use.
public final class DictionaryEncoder {
    /// A smaller page is not worth a dictionary.
    public static final int FEWEST_VALUES = 100;

    private static final int SAMPLE = 4096;

    /// A copy of the values, padded so that 8 bytes can be read anywhere.
    private final byte[] bytes;
    /// Where each value ends, or null if all have `width` bytes.
    private final int @Nullable [] ends;

    private final int width;
    /// Random, so that nobody can prepare values that all collide.
    private final long seed = ThreadLocalRandom.current().nextLong();
    /// Open addressing, with three longs a slot: a value's first 8 bytes, its length above its number counted from 1,
    /// and its hash above where it starts. A short value is thus found without a look at its first use.
    private long[] slots = new long[3 * 256];

    private int mask = 255;
    private int size;

    private DictionaryEncoder(ByteValues values) {
        int total = Math.toIntExact(values.start(values.count()));
        bytes = new byte[total + Long.BYTES];
        MemorySegment.copy(values.data().segment(), JAVA_BYTE, 0, bytes, 0, total);
        ends = values instanceof VariableValues strings ? strings.offsets().ends(0, values.count()) : null;
        width = (int) values.plainWidth();
    }

    /// How many entries an index of this type can tell apart.
    public static int capacity(ArrowType.Int index) {
        return (1 << Math.min(30, index.getBitWidth() - (index.getIsSigned() ? 1 : 0))) - 1;
    }

    /// Whether evenly spread values repeat at all, which is a quick way to rule a dictionary out.
    public static boolean repeats(ByteValues values) {
        int[] picks = new int[Math.min(SAMPLE, values.count())];
        Arrays.setAll(picks, i -> (int) ((long) i * values.count() / picks.length));
        ByteValues sample = values.newBuilder(null);
        sample.gather(values, picks);
        var encoder = new DictionaryEncoder(sample);
        for (int i = 0; i < picks.length; i++) {
            encoder.numberOf(i);
        }
        return encoder.size < 0.98 * picks.length;
    }

    /// Fills `entries` and `indices`, unless there are more than `limit` distinct values. A null gets index 0.
    public static boolean encode(Values values, int limit, Values entries, FixedValues indices) {
        int[] numbers = new int[values.count()];
        if (values instanceof BoolValues bools) {
            entries.as(BoolValues.class).bits().appendWord(0b10, 2);
            Arrays.setAll(numbers, i -> bools.bits().get(i) ? 1 : 0);
        } else if (!new DictionaryEncoder(values.as(ByteValues.class)).number(values, limit, entries, numbers)) {
            return false;
        }
        if (indices.width() == Integer.BYTES) {
            indices.appendPlain(MemorySegment.ofArray(numbers), 0, numbers.length);
        } else {
            Arrays.stream(numbers).forEach(indices::append);
        }
        return true;
    }

    private boolean number(Values values, int limit, Values entries, int[] numbers) {
        Bitmap validity = values.validity();
        for (int i = 0; i < numbers.length && size <= limit; i++) {
            int known = size;
            numbers[i] = validity.get(i) ? numberOf(i) : 0;
            if (size > known) {
                entries.append(values, i, i + 1);
            }
        }
        return size <= limit;
    }

    private int numberOf(int index) {
        int start = ends == null ? index * width : index == 0 ? 0 : ends[index - 1];
        int length = ends == null ? width : ends[index] - start;
        long first = length == 0 ? 0 : word(start, length);
        long hash = mix(first ^ seed) + length;
        for (int done = Long.BYTES; done < length; done += Long.BYTES) {
            hash = mix(hash ^ word(start + done, length - done));
        }
        int slot = (int) hash & mask;
        for (; slots[3 * slot + 1] != 0; slot = (slot + 1) & mask) {
            if (slots[3 * slot] == first
                    && slots[3 * slot + 1] >>> 32 == length
                    && sameAfterFirstWord(start, (int) slots[3 * slot + 2], length)) {
                return (int) slots[3 * slot + 1] - 1;
            }
        }
        size++;
        slots[3 * slot] = first;
        slots[3 * slot + 1] = (long) length << 32 | size;
        slots[3 * slot + 2] = hash << 32 | start;
        if (2 * size > mask) {
            grow();
        }
        return size - 1;
    }

    private boolean sameAfterFirstWord(int start, int other, int length) {
        for (int done = Long.BYTES; done < length; done += Long.BYTES) {
            if (word(start + done, length - done) != word(other + done, length - done)) {
                return false;
            }
        }
        return true;
    }

    /// Up to 8 of the `left` bytes at an offset, of which there is at least one.
    private long word(int offset, int left) {
        return Unsigned.getLong(bytes, offset) << (8 * Math.max(0, Long.BYTES - left));
    }

    private void grow() {
        long[] old = slots;
        slots = new long[2 * old.length];
        mask = 2 * mask + 1;
        for (int at = 0; at < old.length; at += 3) {
            if (old[at + 1] != 0) {
                int slot = (int) (old[at + 2] >>> 32) & mask;
                while (slots[3 * slot + 1] != 0) {
                    slot = (slot + 1) & mask;
                }
                System.arraycopy(old, at, slots, 3 * slot, 3);
            }
        }
    }

    private static long mix(long value) {
        long factor = 0x9E3779B97F4A7C15L;
        return value * factor ^ Math.unsignedMultiplyHigh(value, factor);
    }
}
