package io.monodon.lance.encoding;

import org.apache.arrow.memory.BufferAllocator;
import org.jspecify.annotations.Nullable;

/// Booleans, one bit each.
public final class BoolValues extends Values {
    private final Bitmap bits = new Bitmap();

    public Bitmap bits() {
        return bits;
    }

    @Override
    public int count() {
        return bits.length();
    }

    @Override
    public void append(Values source, int from, int to) {
        bits.append(source.as(BoolValues.class).bits, from, to);
    }

    @Override
    public void appendEmpty(int count) {
        bits.appendRun(false, count);
    }

    @Override
    public long byteSize(int from, int to) {
        return Math.ceilDiv(to - from, 8);
    }

    @Override
    public Values newBuilder(@Nullable BufferAllocator allocator) {
        return new BoolValues();
    }
}
