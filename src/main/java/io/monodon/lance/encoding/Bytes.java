package io.monodon.lance.encoding;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import io.monodon.arrow.Buffers;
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
    private static final byte[] NONE = {};
    private static final MemorySegment EMPTY = MemorySegment.ofArray(NONE);

    private final @Nullable BufferAllocator allocator;
    private @Nullable ArrowBuf buffer;
    private MemorySegment segment = EMPTY;
    private byte @Nullable [] array = NONE;
    private long address;
    private long capacity;
    private long size;
    private long expected;

    public Bytes(@Nullable BufferAllocator allocator) {
        this.allocator = allocator;
    }

    /// Borrows a buffer for reading.
    static Bytes view(ArrowBuf contents) {
        var bytes = new Bytes(null);
        bytes.use(contents);
        bytes.size = bytes.capacity;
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
        if (length > capacity - offset) {
            grow(Math.addExact(offset, length));
        }
        size = offset + length;
        return offset;
    }

    /// An unsigned number of 1, 2, 4 or 8 bytes.
    public long get(long offset, int width) {
        Objects.checkIndex(offset, capacity - width + 1);
        return array != null
                ? Unsigned.get(array, (int) offset, width)
                : Unsigned.get(Buffers.MEMORY, address + offset, width);
    }

    public void set(long offset, int width, long value) {
        Objects.checkIndex(offset, capacity - width + 1);
        if (array != null) {
            Unsigned.set(array, (int) offset, width, value);
        } else {
            Unsigned.set(Buffers.MEMORY, address + offset, width, value);
        }
    }

    /// Copies a few bytes, 8 at a time where both sides have the room, so it may overwrite up to 7 after them.
    void overwrite(long offset, Bytes source, long sourceOffset, long length) {
        if (length > 32 || offset + length + 7 > capacity || sourceOffset + length + 7 > source.capacity) {
            MemorySegment.copy(source.segment, sourceOffset, segment, offset, length);
            return;
        }
        for (int done = 0; done < length; done += 8) {
            set(offset + done, 8, source.get(sourceOffset + done, 8));
        }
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
        set(at, width, value);
    }

    public void appendRepeated(int value, long length) {
        long at = extend(length);
        segment.asSlice(at, length).fill((byte) value);
    }

    /// Adds zeros up to a multiple of a power of two.
    public void pad(int alignment) {
        while ((size & (alignment - 1)) != 0) {
            appendUnsigned(0, 1);
        }
    }

    /// The Arrow buffer, which stays owned by this object. Empty bytes have none.
    @Nullable
    ArrowBuf arrowBuffer() {
        return buffer == null ? null : buffer.writerIndex(size);
    }

    private void grow(long needed) {
        long wanted = Math.max(Math.max(needed, expected), 2 * capacity);
        MemorySegment old = segment;
        ArrowBuf outgrown = buffer;
        if (allocator == null) {
            use(new byte[Math.toIntExact(Math.max(needed, Math.min(wanted, 1 << 30)))]);
        } else {
            buffer = allocator.buffer(wanted);
            use(buffer);
        }
        try (outgrown) {
            if (size > 0) {
                MemorySegment.copy(old, 0, segment, 0, size);
            }
        }
    }

    private void use(ArrowBuf memory) {
        segment = Buffers.view(memory);
        array = null;
        address = memory.memoryAddress();
        capacity = memory.capacity();
    }

    private void use(byte[] memory) {
        segment = MemorySegment.ofArray(memory);
        array = memory;
        capacity = memory.length;
    }

    /// Frees the bytes. The object can then be filled again.
    @Override
    public void close() {
        if (buffer != null) {
            buffer.close();
        }
        buffer = null;
        use(NONE);
        size = 0;
    }
}
