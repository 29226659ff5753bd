package io.monodon.arrow;

import io.monodon.base.ErrorCode;
import io.monodon.base.MonodonException;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.ipc.message.ArrowFieldNode;
import org.jspecify.annotations.Nullable;

/// Gives a new vector its buffers, in Arrow's order: validity, offsets, data. Children are filled on their own.
public final class Filler implements AutoCloseable {
    private final FieldVector target;
    private final int count;
    private final int width;
    private final List<ArrowBuf> buffers = new ArrayList<>(3);

    public Filler(FieldVector target, int count) {
        this.target = target;
        this.count = count;
        width = Layout.width(target.getField().getType());
    }

    /// The next buffer, as one set bit a row.
    public MemorySegment bitmap() {
        return buffer(Bits.bytesFor(count)).fill((byte) -1);
    }

    /// The next buffer, as one fixed-width value a row.
    public MemorySegment values() {
        return buffer((long) count * width);
    }

    /// The next buffer, as offsets of which only the first is written.
    public MemorySegment offsets() {
        MemorySegment offsets = buffer((count + 1L) * width);
        putInteger(offsets, 0, 0);
        return offsets;
    }

    /// The next buffer, with unset content.
    public MemorySegment buffer(long bytes) {
        return buffer(bytes, null);
    }

    MemorySegment buffer(long bytes, @Nullable ReusedBuffer reused) {
        BufferAllocator allocator = target.getAllocator();
        ArrowBuf buffer = reused == null ? allocator.buffer(bytes) : reused.take(bytes, allocator);
        buffers.add(buffer);
        return Buffers.view(buffer).asSlice(0, bytes);
    }

    /// Makes an existing buffer the next one.
    public void share(ArrowBuf buffer) {
        buffer.getReferenceManager().retain();
        buffers.add(buffer);
    }

    /// Writes where `row` ends.
    public void putEnd(MemorySegment offsets, int row, long end) {
        if (width == Integer.BYTES && end > Integer.MAX_VALUE) {
            throw tooLarge(target);
        }
        putInteger(offsets, row + 1, end);
    }

    public static MonodonException tooLarge(FieldVector vector) {
        return ErrorCode.LIMIT_EXCEEDED.error(
                "One batch of column '" + vector.getName() + "' passes the limit of 2^31 bytes or items");
    }

    public void putInteger(MemorySegment values, int row, long value) {
        switch (width) {
            case 1 -> values.set(ValueLayout.JAVA_BYTE, row, (byte) value);
            case 2 -> values.setAtIndex(ValueLayout.JAVA_SHORT_UNALIGNED, row, (short) value);
            case 4 -> values.setAtIndex(ValueLayout.JAVA_INT_UNALIGNED, row, (int) value);
            default -> values.setAtIndex(ValueLayout.JAVA_LONG_UNALIGNED, row, value);
        }
    }

    public void putReal(MemorySegment values, int row, double value) {
        switch (width) {
            case 2 -> values.setAtIndex(ValueLayout.JAVA_SHORT_UNALIGNED, row, Float.floatToFloat16((float) value));
            case 4 -> values.setAtIndex(ValueLayout.JAVA_FLOAT_UNALIGNED, row, (float) value);
            default -> values.setAtIndex(ValueLayout.JAVA_DOUBLE_UNALIGNED, row, value);
        }
    }

    public void putDecimal(MemorySegment values, int row, BigInteger unscaled) {
        byte[] bigEndian = unscaled.toByteArray();
        byte sign = (byte) (unscaled.signum() < 0 ? -1 : 0);
        for (int i = 0; i < width; i++) {
            byte next = i < bigEndian.length ? bigEndian[bigEndian.length - 1 - i] : sign;
            values.set(ValueLayout.JAVA_BYTE, (long) row * width + i, next);
        }
    }

    /// Hands the buffers to the vector.
    public void finish() {
        // Arrow reads the null count only to stand in for a missing validity buffer.
        target.loadFieldBuffers(new ArrowFieldNode(count, 0), buffers);
    }

    @Override
    public void close() {
        buffers.forEach(ArrowBuf::close);
    }
}
