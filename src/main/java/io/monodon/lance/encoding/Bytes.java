package io.monodon.lance.encoding;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import io.monodon.lance.batch.Buffers;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;
import org.jspecify.annotations.Nullable;

/// Bytes that grow at the end. With an allocator they lie in an Arrow buffer, which counts against the memory budget
/// and can become part of a vector. Without one they lie on the heap and need no closing.
public final class Bytes implements AutoCloseable {
    private static final MemorySegment EMPTY = MemorySegment.ofArray(new byte[0]);

    private final @Nullable BufferAllocator allocator;
    private @Nullable ArrowBuf buffer;
    private MemorySegment segment = EMPTY;
    private long size;
    private long expected;

    public Bytes(@Nullable BufferAllocator allocator) {
        this.allocator = allocator;
    }

    /// Borrows bytes for reading.
    public static Bytes view(MemorySegment contents) {
        var bytes = new Bytes(null);
        bytes.segment = contents;
        bytes.size = contents.byteSize();
        return bytes;
    }

    public static List<Bytes> onHeap(int count) {
        return Stream.generate(() -> new Bytes(null)).limit(count).toList();
    }

    public long size() {
        return size;
    }

    /// The whole capacity. It is valid until the next append.
    public MemorySegment segment() {
        return segment;
    }

    public MemorySegment contents() {
        return segment.asSlice(0, size);
    }

    /// Names the likely final size, to be allocated when the first bytes come.
    public void expect(long total) {
        expected = total;
    }

    /// Adds bytes for the caller to fill, and returns their offset.
    public long extend(long length) {
        long offset = size;
        if (length > segment.byteSize() - offset) {
            grow(Math.addExact(offset, length));
        }
        size = offset + length;
        return offset;
    }

    public void truncate(long newSize) {
        size = newSize;
    }

    public void append(MemorySegment source) {
        append(source, 0, source.byteSize());
    }

    public void append(MemorySegment source, long offset, long length) {
        Objects.checkFromToIndex(offset, offset + length, source.byteSize());
        long at = extend(length);
        MemorySegment.copy(source, offset, segment, at, length);
    }

    public void append(byte[] source, int length) {
        long at = extend(length);
        MemorySegment.copy(source, 0, segment, JAVA_BYTE, at, length);
    }

    public void appendUnsigned(long value, int width) {
        long at = extend(width);
        Unsigned.set(segment, at, width, value);
    }

    public void appendRepeated(int value, long length) {
        long at = extend(length);
        segment.asSlice(at, length).fill((byte) value);
    }

    /// Adds zeros up to a multiple of a power of two.
    public void pad(int alignment) {
        appendRepeated(0, -size & (alignment - 1));
    }

    /// The Arrow buffer, which stays owned by this object. Empty bytes have none.
    @Nullable
    ArrowBuf arrowBuffer() {
        return buffer == null ? null : buffer.writerIndex(size);
    }

    private void grow(long needed) {
        long capacity = Math.max(Math.max(needed, expected), 2 * segment.byteSize());
        ArrowBuf larger = allocator == null ? null : allocator.buffer(capacity);
        MemorySegment target = larger != null
                ? Buffers.view(larger)
                : MemorySegment.ofArray(new byte[Math.toIntExact(Math.max(needed, Math.min(capacity, 1 << 30)))]);
        MemorySegment.copy(segment, 0, target, 0, size);
        if (buffer != null) {
            buffer.close();
        }
        buffer = larger;
        segment = target;
    }

    /// Frees the bytes. The object can then be filled again.
    @Override
    public void close() {
        if (buffer != null) {
            buffer.close();
        }
        buffer = null;
        segment = EMPTY;
        size = 0;
    }
}
