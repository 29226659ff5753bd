package io.monodon.lance.encoding;

import java.util.List;
import org.apache.arrow.memory.BufferAllocator;
import org.jspecify.annotations.Nullable;

/// Structs, as the values of each child.
public final class StructValues extends Values {
    private final List<Values> children;

    public StructValues(List<Values> children) {
        this.children = children;
    }

    /// The children of values that an encoding holds as structs with this many.
    public static List<Values> childrenOf(Values values, int count) {
        if (values instanceof StructValues struct && struct.children.size() == count) {
            return struct.children;
        }
        throw mismatch();
    }

    @Override
    public List<Values> children() {
        return children;
    }

    @Override
    public int count() {
        return children.isEmpty() ? validity().length() : children.getFirst().count();
    }

    @Override
    public void append(Values source, int from, int to) {
        List<Values> others = childrenOf(source, children.size());
        for (int i = 0; i < children.size(); i++) {
            children.get(i).appendWithValidity(others.get(i), from, to);
        }
    }

    @Override
    public void appendEmpty(int count) {
        for (Values child : children) {
            child.validity().appendRun(true, count);
            child.appendEmpty(count);
        }
    }

    @Override
    public long byteSize(int from, int to) {
        long size = 0;
        for (Values child : children) {
            size += child.byteSize(from, to);
        }
        return size;
    }

    @Override
    public Values newBuilder(@Nullable BufferAllocator allocator) {
        return new StructValues(
                children.stream().map(child -> child.newBuilder(allocator)).toList());
    }

    @Override
    public void expect(int count) {
        children.forEach(child -> child.expect(count));
    }

    @Override
    public void close() {
        children.forEach(Values::close);
    }
}
