package io.monodon.lance.encoding;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import java.lang.foreign.MemorySegment;
import java.util.Objects;
import org.apache.arrow.memory.BufferAllocator;
import org.jspecify.annotations.Nullable;

/// Strings or binary values.
public final class VariableValues extends ByteValues {
    private static final int SMALL_DICTIONARY_BYTES = 4096;

    private final Offsets offsets;
    private byte[] scratch = {};

    public VariableValues(int offsetWidth, @Nullable BufferAllocator allocator) {
        this(new Offsets(offsetWidth, new Bytes(allocator), 0), new Bytes(allocator));
    }

    VariableValues(Offsets offsets, Bytes data) {
        super(data);
        this.offsets = offsets;
    }

    public Offsets offsets() {
        return offsets;
    }

    /// The index of the longest value, of which there is at least one.
    public int longest() {
        int[] ends = offsets.ends(0, count());
        int longest = 0;
        int most = ends[0];
        for (int index = 1; index < ends.length; index++) {
            if (ends[index] - ends[index - 1] > most) {
                longest = index;
                most = ends[index] - ends[index - 1];
            }
        }
        return longest;
    }

    public void appendValue(MemorySegment value) {
        appendValue(value, 0, value.byteSize());
    }

    public void appendValue(MemorySegment source, long offset, long length) {
        data().append(source, offset, length);
        endValue();
    }

    /// Makes one value of the bytes added to [#data] since the last.
    public void endValue() {
        offsets.append(data().size());
    }

    @Override
    public int count() {
        return offsets.count();
    }

    @Override
    public long start(int index) {
        return offsets.get(index);
    }

    @Override
    public void append(Values source, int from, int to) {
        VariableValues other = source.as(VariableValues.class);
        data().append(other.data().segment(), other.start(from), other.start(to) - other.start(from));
        offsets.appendLengths(other.offsets, from, to);
    }

    @Override
    public void gather(Values dictionary, int[] indices) {
        VariableValues entries = dictionary.as(VariableValues.class);
        int first = count();
        if (entries.count() <= indices.length
                && entries.data().size() <= SMALL_DICTIONARY_BYTES
                && validity().allSet(first, first + indices.length)) {
            gatherShort(entries, indices);
            return;
        }
        long[] starts = new long[indices.length];
        int[] ends = new int[indices.length];
        long size = 0;
        for (int i = 0; i < indices.length; i++) {
            if (validity().get(first + i)) {
                starts[i] = entries.start(Objects.checkIndex(indices[i], entries.count()));
                size += entries.start(indices[i] + 1) - starts[i];
            }
            ends[i] = (int) size;
        }
        Offsets.checkFits(size, Integer.BYTES);
        long at = data().extend(size);
        for (int i = 0, start = 0; i < indices.length; start = ends[i++]) {
            data().overwrite(at + start, entries.data(), starts[i], ends[i] - start);
        }
        offsets.append(ends, ends.length);
    }

    /// A small dictionary is first copied to plain arrays, which are much quicker to pick from.
    private void gatherShort(VariableValues entries, int[] indices) {
        int[] bounds = new int[entries.count() + 1];
        System.arraycopy(entries.offsets.ends(0, entries.count()), 0, bounds, 1, entries.count());
        byte[] source = new byte[bounds[entries.count()] + Long.BYTES];
        MemorySegment.copy(entries.data().segment(), JAVA_BYTE, entries.start(0), source, 0, bounds[entries.count()]);
        int[] ends = new int[indices.length];
        long size = 0;
        for (int i = 0; i < indices.length; i++) {
            size += bounds[indices[i] + 1] - bounds[indices[i]];
            ends[i] = (int) size;
        }
        Offsets.checkFits(size + Long.BYTES, Integer.BYTES);
        byte[] target = scratch((int) size + Long.BYTES);
        for (int i = 0, at = 0; i < indices.length; at = ends[i++]) {
            int entry = bounds[indices[i]];
            Unsigned.setLong(target, at, Unsigned.getLong(source, entry));
            for (int done = Long.BYTES; at + done < ends[i]; done += Long.BYTES) {
                Unsigned.setLong(target, at + done, Unsigned.getLong(source, entry + done));
            }
        }
        data().append(target, (int) size);
        offsets.append(ends, ends.length);
    }

    @Override
    public void appendEmpty(int count) {
        offsets.appendEmpty(count);
    }

    @Override
    public long byteSize(int from, int to) {
        return start(to) - start(from) + (long) (to - from) * offsets.width();
    }

    @Override
    public VariableValues newBuilder(@Nullable BufferAllocator allocator) {
        return new VariableValues(offsets.width(), allocator);
    }

    @Override
    public void expect(int count) {
        offsets.expect(count);
    }

    @Override
    public void close() {
        super.close();
        offsets.close();
    }

    /// Room for a decoder to work in, which holds whatever its last use left.
    byte[] scratch(int size) {
        if (scratch.length < size) {
            scratch = new byte[size];
        }
        return scratch;
    }
}
