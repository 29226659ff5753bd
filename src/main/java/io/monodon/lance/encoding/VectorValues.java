package io.monodon.lance.encoding;

import io.monodon.base.ErrorCode;
import java.lang.foreign.MemorySegment;
import java.util.List;
import org.apache.arrow.memory.BufferAllocator;
import org.jspecify.annotations.Nullable;

/// Lists of a fixed size.
public final class VectorValues extends Values {
    private final int dimension;
    private final Values items;

    public VectorValues(int dimension, Values items) {
        if (dimension < 1) {
            throw ErrorCode.INVALID_INPUT.error("A fixed-size list must have at least one item, not " + dimension);
        }
        this.dimension = dimension;
        this.items = items;
    }

    /// The items of values that an encoding holds as lists of this size.
    public static Values itemsOf(Values values, long dimension) {
        if (values instanceof VectorValues vectors && vectors.dimension == dimension) {
            return vectors.items;
        }
        throw mismatch();
    }

    public int dimension() {
        return dimension;
    }

    public Values items() {
        return items;
    }

    /// The index of a list's first item.
    public int start(int index) {
        return Math.multiplyExact(index, dimension);
    }

    @Override
    public List<Values> children() {
        return List.of(items);
    }

    @Override
    public int count() {
        return items.count() / dimension;
    }

    @Override
    public void append(Values source, int from, int to) {
        items.appendWithValidity(itemsOf(source, dimension), start(from), start(to));
    }

    @Override
    public void appendEmpty(int count) {
        items.appendEmpty(start(count));
        items.fillValidity();
    }

    @Override
    public long byteSize(int from, int to) {
        return items.byteSize(start(from), start(to));
    }

    @Override
    public Values newBuilder(@Nullable BufferAllocator allocator) {
        return new VectorValues(dimension, items.newBuilder(allocator));
    }

    @Override
    public void expect(int count) {
        items.expect(start(count));
    }

    @Override
    public long plainWidth() {
        return items.plainWidth() < 0 ? -1 : items.plainWidth() * dimension;
    }

    @Override
    public MemorySegment plain() {
        return items.plain();
    }

    @Override
    public void appendPlain(MemorySegment source, long offset, int count) {
        items.appendPlain(source, offset, start(count));
        items.fillValidity();
    }

    @Override
    public void close() {
        items.close();
    }
}
