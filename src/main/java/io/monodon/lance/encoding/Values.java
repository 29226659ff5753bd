package io.monodon.lance.encoding;

import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Objects;
import org.apache.arrow.memory.BufferAllocator;
import org.jspecify.annotations.Nullable;

/// The values of one field in Arrow's layout: a builder that grows at the end, or a borrowed view of a vector.
///
/// Files keep nulls apart from values, so appending values leaves [#validity] alone, and a null has a slot like any
/// other value. The validity of children is part of their parent's values.
public abstract sealed class Values implements AutoCloseable
        permits ByteValues, BoolValues, VectorValues, StructValues, ListValues {
    private final Bitmap validity = new Bitmap();

    public final Bitmap validity() {
        return validity;
    }

    public abstract int count();

    /// Appends values of the same type.
    public abstract void append(Values source, int from, int to);

    /// Appends zeros, empty strings or empty lists.
    public abstract void appendEmpty(int count);

    /// About how many bytes these values take.
    public abstract long byteSize(int from, int to);

    /// An empty builder of the same type. Without an allocator it lies on the heap.
    public abstract Values newBuilder(@Nullable BufferAllocator allocator);

    /// The members of a struct, or the items of a list as its one child.
    public List<Values> children() {
        return List.of();
    }

    /// Names the likely final count, to save copies while growing.
    public void expect(int count) {}

    /// The bytes of each value if all lie side by side in one buffer, as numbers and vectors of them do; otherwise -1.
    public long plainWidth() {
        return -1;
    }

    /// The bytes of values that have a [#plainWidth].
    public MemorySegment plain() {
        throw mismatch();
    }

    /// Appends values that have a [#plainWidth].
    public void appendPlain(MemorySegment source, long offset, int count) {
        throw mismatch();
    }

    /// Appends the dictionary entries with these indices. Slots that [#validity] already marks null stay empty,
    /// whatever their index.
    public void gather(Values dictionary, int[] indices) {
        int first = count();
        for (int i = 0; i < indices.length; i++) {
            if (validity.get(first + i)) {
                int index = Objects.checkIndex(indices[i], dictionary.count());
                append(dictionary, index, index + 1);
            } else {
                appendEmpty(1);
            }
        }
    }

    public final long byteSize() {
        return byteSize(0, count());
    }

    public final void appendWithValidity(Values source, int from, int to) {
        validity.append(source.validity, from, to);
        append(source, from, to);
    }

    public final void appendNulls(int count) {
        validity.appendRun(false, count);
        appendEmpty(count);
    }

    /// Marks as valid the last values, for which nothing has said otherwise.
    public final void fillValidity() {
        validity.appendRun(true, count() - validity.length());
    }

    /// These values as the kind that an encoding holds.
    public final <T extends Values> T as(Class<T> kind) {
        if (!kind.isInstance(this)) {
            throw mismatch();
        }
        return kind.cast(this);
    }

    static Malformed mismatch() {
        return new Malformed("a page's encoding does not fit the type of its column");
    }

    @Override
    public void close() {}
}
