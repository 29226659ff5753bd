package io.monodon.lance.encoding;

import java.lang.foreign.MemorySegment;
import org.apache.arrow.memory.BufferAllocator;
import org.jspecify.annotations.Nullable;

/// Values that are each a run of bytes, one after another.
public abstract sealed class ByteValues extends Values permits FixedValues, VariableValues {
    private final Bytes data;

    ByteValues(Bytes data) {
        this.data = data;
    }

    public final Bytes data() {
        return data;
    }

    /// Where a value begins in [#data]. It ends where the next begins.
    public abstract long start(int index);

    public final long length(int index) {
        return start(index + 1) - start(index);
    }

    public final MemorySegment value(int index) {
        return data.segment().asSlice(start(index), length(index));
    }

    public final boolean equal(int one, int other) {
        MemorySegment bytes = data.segment();
        return MemorySegment.mismatch(bytes, start(one), start(one + 1), bytes, start(other), start(other + 1)) < 0;
    }

    @Override
    public abstract ByteValues newBuilder(@Nullable BufferAllocator allocator);

    @Override
    public void close() {
        data.close();
    }
}
