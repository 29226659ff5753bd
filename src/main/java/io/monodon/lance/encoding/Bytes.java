package io.monodon.lance.encoding;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static java.util.Objects.requireNonNull;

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

    /// Overwrites values of 1, 2, 4, 8 or 16 bytes with some of those in `source`.
    void gather(long offset, Bytes source, int width, int[] indices, int from, int to) {
        Objects.checkFromIndexSize(offset, (long) (to - from) * width, capacity);
        int count = (int) Math.min(source.size / width, Integer.MAX_VALUE);
        byte[] entries = source.array;
        long target = address + offset - (long) from * width;
        // A dictionary on the heap that fills an Arrow buffer is the usual case, and has loops without branches.
        switch (entries == null || array != null ? 0 : width) {
            case Integer.BYTES -> {
                for (int i = from; i < to; i++) {
                    int entry = Objects.checkIndex(indices[i], count) * Integer.BYTES;
                    Buffers.MEMORY.set(
                            JAVA_INT_UNALIGNED, target + 4L * i, Unsigned.getInt(requireNonNull(entries), entry));
                }
            }
            case Long.BYTES -> {
                for (int i = from; i < to; i++) {
                    int entry = Objects.checkIndex(indices[i], count) * Long.BYTES;
                    Buffers.MEMORY.set(
                            JAVA_LONG_UNALIGNED, target + 8L * i, Unsigned.getLong(requireNonNull(entries), entry));
                }
            }
            case 2 * Long.BYTES -> {
                for (int i = from; i < to; i++) {
                    int entry = Objects.checkIndex(indices[i], count) * 2 * Long.BYTES;
                    Buffers.MEMORY.set(
                            JAVA_LONG_UNALIGNED, target + 16L * i, Unsigned.getLong(requireNonNull(entries), entry));
                    Buffers.MEMORY.set(JAVA_LONG_UNALIGNED, target + 16L * i + 8, Unsigned.getLong(entries, entry + 8));
                }
            }
            default -> {
                int step = Math.min(width, Long.BYTES);
                for (int i = from; i < to; i++) {
                    long entry = (long) Objects.checkIndex(indices[i], count) * width;
                    for (int done = 0; done < width; done += step) {
                        set(offset + (long) (i - from) * width + done, step, source.get(entry + done, step));
                    }
                }
            }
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
