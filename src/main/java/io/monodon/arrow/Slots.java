package io.monodon.arrow;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.List;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.types.pojo.ArrowType;

/// Reads a vector's buffers directly, whatever its class. It must not outlive the vector.
public final class Slots {
    private final FieldVector vector;
    private final ArrowType type;
    private final Layout layout;
    private final int width;
    private final boolean unsigned;
    private final MemorySegment validity;
    private final MemorySegment offsets;
    private final MemorySegment data;
    private final List<Slots> children;
    private boolean knownWithoutNulls;

    public Slots(FieldVector vector) {
        this.vector = vector;
        type = vector.getField().getType();
        layout = Layout.of(type);
        width = Layout.width(type);
        unsigned = type instanceof ArrowType.Int integer && !integer.getIsSigned();
        validity = layout == Layout.NULL ? MemorySegment.NULL : Buffers.view(vector.getValidityBuffer());
        offsets = hasOffsets() ? Buffers.view(vector.getOffsetBuffer()) : MemorySegment.NULL;
        data = hasData() ? Buffers.view(vector.getDataBuffer()) : MemorySegment.NULL;
        children = childrenOf(vector);
    }

    private static List<Slots> childrenOf(FieldVector vector) {
        List<FieldVector> vectors = vector.getChildrenFromFields();
        var children = new Slots[vectors.size()];
        for (int i = 0; i < children.length; i++) {
            children[i] = new Slots(vectors.get(i));
        }
        return List.of(children);
    }

    public boolean hasOffsets() {
        return layout == Layout.BYTES || layout == Layout.LIST;
    }

    public boolean hasData() {
        return layout == Layout.BITS || layout == Layout.FIXED || layout == Layout.BYTES;
    }

    public FieldVector vector() {
        return vector;
    }

    public ArrowType type() {
        return type;
    }

    public Layout layout() {
        return layout;
    }

    /// See [Layout#width(ArrowType)].
    public int width() {
        return width;
    }

    public int count() {
        return vector.getValueCount();
    }

    MemorySegment validity() {
        return validity;
    }

    public MemorySegment data() {
        return data;
    }

    public List<Slots> children() {
        return children;
    }

    /// Notes, at every depth, whether there are no nulls. The vector must not change afterwards.
    public Slots lookForNulls() {
        knownWithoutNulls = nextNull(0, count()) == count();
        children.forEach(Slots::lookForNulls);
        return this;
    }

    boolean isKnownWithoutNulls() {
        return knownWithoutNulls;
    }

    public boolean isNull(int row) {
        return layout == Layout.NULL || !Bits.get(validity, row);
    }

    /// The first null row from `from` on, or `to` when there is none before it.
    public int nextNull(int from, int to) {
        return layout == Layout.NULL ? from : (int) Bits.nextClear(validity, from, to);
    }

    /// Where a row begins, among the bytes of [#data()] or the rows of the children. It ends where the next begins.
    public long start(int row) {
        if (!hasOffsets()) {
            return layout == Layout.STRUCT ? row : (long) row * width;
        }
        if (offsets.byteSize() == 0) {
            return 0;
        }
        return width == 4
                ? offsets.getAtIndex(ValueLayout.JAVA_INT_UNALIGNED, row)
                : offsets.getAtIndex(ValueLayout.JAVA_LONG_UNALIGNED, row);
    }

    /// The bytes of a value of fixed or variable width.
    public MemorySegment bytes(int row) {
        long start = start(row);
        return data.asSlice(start, start(row + 1) - start);
    }

    public String text(int row) {
        return new String(bytes(row).toArray(ValueLayout.JAVA_BYTE), UTF_8);
    }

    /// An integer, or the count behind a date or time. The upper half of `uint64` comes out negative.
    public long integer(int row) {
        return switch (width) {
            case 1 -> data.get(ValueLayout.JAVA_BYTE, row) & (unsigned ? 0xFFL : -1L);
            case 2 -> data.getAtIndex(ValueLayout.JAVA_SHORT_UNALIGNED, row) & (unsigned ? 0xFFFFL : -1L);
            case 4 -> data.getAtIndex(ValueLayout.JAVA_INT_UNALIGNED, row) & (unsigned ? 0xFFFFFFFFL : -1L);
            default -> data.getAtIndex(ValueLayout.JAVA_LONG_UNALIGNED, row);
        };
    }

    /// [#integer] of the first `count` rows, in loops that the JIT vectorizes.
    public long[] integers(int count) {
        MemorySegment used = data.asSlice(0, (long) count * width);
        if (width == Long.BYTES) {
            return used.toArray(ValueLayout.JAVA_LONG_UNALIGNED);
        }
        var values = new long[count];
        if (width == Integer.BYTES) {
            int[] narrow = used.toArray(ValueLayout.JAVA_INT_UNALIGNED);
            long mask = unsigned ? 0xFFFFFFFFL : -1L;
            for (int row = 0; row < count; row++) {
                values[row] = narrow[row] & mask;
            }
        } else {
            Arrays.setAll(values, this::integer);
        }
        return values;
    }

    /// [#start] of the first `count` rows and the end of the last, counted from the first's start.
    public int[] starts(int count) {
        long base = start(0);
        if (hasOffsets() && width == Integer.BYTES && base == 0 && count > 0) {
            return offsets.asSlice(0, (count + 1L) * width).toArray(ValueLayout.JAVA_INT_UNALIGNED);
        }
        var starts = new int[count + 1];
        Arrays.setAll(starts, row -> Math.toIntExact(start(row) - base));
        return starts;
    }

    public double real(int row) {
        return switch (width) {
            case 2 -> Float.float16ToFloat(data.getAtIndex(ValueLayout.JAVA_SHORT_UNALIGNED, row));
            case 4 -> data.getAtIndex(ValueLayout.JAVA_FLOAT_UNALIGNED, row);
            default -> data.getAtIndex(ValueLayout.JAVA_DOUBLE_UNALIGNED, row);
        };
    }

    public BigDecimal decimal(int row) {
        var bigEndian = new byte[width];
        for (int i = 0; i < width; i++) {
            bigEndian[i] = data.get(ValueLayout.JAVA_BYTE, (row + 1L) * width - 1 - i);
        }
        return new BigDecimal(new BigInteger(bigEndian), ((ArrowType.Decimal) type).getScale());
    }
}
