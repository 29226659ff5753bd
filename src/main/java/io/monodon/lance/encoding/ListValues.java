package io.monodon.lance.encoding;

import java.util.List;
import org.apache.arrow.memory.BufferAllocator;
import org.jspecify.annotations.Nullable;

/// Lists of any length, and maps, which are lists of entries.
public final class ListValues extends Values {
    private final Offsets offsets;
    private final Values items;

    public ListValues(int offsetWidth, Values items, @Nullable BufferAllocator allocator) {
        this(new Offsets(offsetWidth, new Bytes(allocator), 0), items);
    }

    ListValues(Offsets offsets, Values items) {
        this.offsets = offsets;
        this.items = items;
    }

    public Offsets offsets() {
        return offsets;
    }

    public Values items() {
        return items;
    }

    /// The index of a list's first item. It ends where the next begins.
    public int start(int index) {
        return Math.toIntExact(offsets.get(index));
    }

    @Override
    public List<Values> children() {
        return List.of(items);
    }

    @Override
    public int count() {
        return offsets.count();
    }

    @Override
    public void append(Values source, int from, int to) {
        ListValues other = source.as(ListValues.class);
        offsets.appendLengths(other.offsets, from, to);
        items.appendWithValidity(other.items, other.start(from), other.start(to));
    }

    @Override
    public void appendEmpty(int count) {
        offsets.appendEmpty(count);
    }

    @Override
    public long byteSize(int from, int to) {
        return (long) (to - from) * offsets.width() + items.byteSize(start(from), start(to));
    }

    @Override
    public Values newBuilder(@Nullable BufferAllocator allocator) {
        return new ListValues(offsets.width(), items.newBuilder(allocator), allocator);
    }

    @Override
    public void expect(int count) {
        offsets.expect(count);
    }

    @Override
    public void close() {
        offsets.close();
        items.close();
    }
}
