package io.monodon.lance.encoding;

import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;

import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import org.apache.arrow.memory.BufferAllocator;
import org.jspecify.annotations.Nullable;

/// Values of a fixed number of bytes. Those of the null type have none.
public final class FixedValues extends ByteValues {
    private final int width;
    private int count;

    public FixedValues(int width, @Nullable BufferAllocator allocator) {
        this(width, new Bytes(allocator), 0);
    }

    FixedValues(int width, Bytes data, int count) {
        super(data);
        this.width = width;
        this.count = count;
    }

    /// The values as those of an encoding that holds this many bytes each.
    public static FixedValues of(Values values, long width) {
        if (values instanceof FixedValues fixed && fixed.width == width) {
            return fixed;
        }
        throw mismatch();
    }

    public static FixedValues copyOf(short[] numbers) {
        var values = new FixedValues(Short.BYTES, null);
        values.appendPlain(MemorySegment.ofArray(numbers), 0, numbers.length);
        return values;
    }

    public int width() {
        return width;
    }

    /// A value of at most 8 bytes as an unsigned number.
    public long get(int index) {
        return data().get(start(index), width);
    }

    public void append(long value) {
        long at = extend(1);
        data().set(at, width, value);
    }

    /// Adds values for the caller to fill, and returns their offset in [#data].
    public long extend(int added) {
        count = Math.addExact(count, added);
        return data().extend((long) added * width);
    }

    /// The values as indices into a dictionary.
    public int[] toIndices() {
        int[] indices = new int[count];
        if (width == Integer.BYTES) {
            MemorySegment.copy(data().segment(), JAVA_INT_UNALIGNED, 0, indices, 0, indices.length);
        } else {
            Arrays.setAll(indices, i -> Math.clamp(get(i), -1, Integer.MAX_VALUE));
        }
        return indices;
    }

    @Override
    public int count() {
        return count;
    }

    @Override
    public long start(int index) {
        return (long) index * width;
    }

    @Override
    public void append(Values source, int from, int to) {
        appendPlain(of(source, width).data().segment(), start(from), to - from);
    }

    @Override
    public void appendEmpty(int added) {
        count = Math.addExact(count, added);
        data().appendRepeated(0, (long) added * width);
    }

    @Override
    public void gather(Values dictionary, int[] indices) {
        if (!Unsigned.isWidth(width) && width != 2 * Long.BYTES) {
            super.gather(dictionary, indices);
            return;
        }
        FixedValues entries = of(dictionary, width);
        int first = count;
        long at = extend(indices.length);
        for (int from = 0, to; from < indices.length; from = to) {
            to = validity().runEnd(first + from, first + indices.length) - first;
            if (validity().get(first + from)) {
                data().gather(at + start(from), entries.data(), width, indices, from, to);
            } else {
                data().segment().asSlice(at + start(from), start(to - from)).fill((byte) 0);
            }
        }
    }

    /// Zeroes the nulls among the values from `first` on.
    public void clearNulls(int first) {
        for (int start = first, end; start < count; start = end) {
            end = validity().runEnd(start, count);
            for (int index = start; index < end && !validity().get(index); index++) {
                data().set(start(index), width, 0);
            }
        }
    }

    @Override
    public long byteSize(int from, int to) {
        return start(to - from);
    }

    @Override
    public FixedValues newBuilder(@Nullable BufferAllocator allocator) {
        return new FixedValues(width, allocator);
    }

    @Override
    public void expect(int total) {
        data().expect(start(total));
    }

    @Override
    public long plainWidth() {
        return width;
    }

    @Override
    public MemorySegment plain() {
        return data().segment().asSlice(0, start(count));
    }

    @Override
    public void appendPlain(MemorySegment source, long offset, int added) {
        data().append(source, offset, start(added));
        count = Math.addExact(count, added);
    }
}
