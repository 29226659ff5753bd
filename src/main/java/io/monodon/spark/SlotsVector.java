package io.monodon.spark;

import io.monodon.arrow.Bits;
import io.monodon.arrow.Slots;
import java.lang.foreign.ValueLayout;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarArray;
import org.apache.spark.sql.vectorized.ColumnarMap;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/// Shows Spark one of the engine's vectors without a copy. Spark's own Arrow classes are not the engine's.
final class SlotsVector extends ColumnVector {
    private static final long DAY_MILLIS = Duration.ofDays(1).toMillis();

    private final Slots slots;
    private final List<SlotsVector> children;

    SlotsVector(DataType type, Slots slots) {
        super(type);
        this.slots = slots;
        children = switch (type) {
            case ArrayType array -> over(slots, List.of(array.elementType()));
            case MapType map -> over(slots.children().getFirst(), List.of(map.keyType(), map.valueType()));
            case StructType struct ->
                over(
                        slots,
                        Stream.of(struct.fields()).map(StructField::dataType).toList());
            default -> List.of();
        };
    }

    private static List<SlotsVector> over(Slots parent, List<DataType> types) {
        return IntStream.range(0, types.size())
                .mapToObj(i -> new SlotsVector(types.get(i), parent.children().get(i)))
                .toList();
    }

    /// The reader owns the memory.
    @Override
    public void close() {}

    @Override
    public boolean hasNull() {
        return slots.nextNull(0, slots.count()) < slots.count();
    }

    @Override
    public int numNulls() {
        return slots.vector().getNullCount();
    }

    @Override
    public boolean isNullAt(int row) {
        return slots.isNull(row);
    }

    @Override
    public boolean getBoolean(int row) {
        return Bits.get(slots.data(), row);
    }

    @Override
    public byte getByte(int row) {
        return (byte) slots.integer(row);
    }

    @Override
    public short getShort(int row) {
        return (short) slots.integer(row);
    }

    /// Only a date in milliseconds is wider than its Spark type.
    @Override
    public int getInt(int row) {
        long value = slots.integer(row);
        return (int) (slots.width() == Long.BYTES ? Math.floorDiv(value, DAY_MILLIS) : value);
    }

    @Override
    public long getLong(int row) {
        long value = slots.integer(row);
        if (!(slots.type() instanceof ArrowType.Timestamp time)) {
            return value;
        }
        return switch (time.getUnit()) {
            case SECOND -> Math.multiplyExact(value, 1_000_000);
            case MILLISECOND -> Math.multiplyExact(value, 1_000);
            case MICROSECOND -> value;
            case NANOSECOND -> Math.floorDiv(value, 1_000);
        };
    }

    @Override
    public float getFloat(int row) {
        return (float) slots.real(row);
    }

    @Override
    public double getDouble(int row) {
        return slots.real(row);
    }

    @Override
    public @Nullable Decimal getDecimal(int row, int precision, int scale) {
        if (isNullAt(row)) {
            return null;
        }
        BigDecimal value = slots.type() instanceof ArrowType.Int
                ? new BigDecimal(Long.toUnsignedString(slots.integer(row)))
                : slots.decimal(row);
        return Decimal.apply(value, precision, scale);
    }

    @Override
    public @Nullable UTF8String getUTF8String(int row) {
        return isNullAt(row)
                ? null
                : UTF8String.fromAddress(null, slots.data().address() + slots.start(row), length(row));
    }

    @Override
    public byte @Nullable [] getBinary(int row) {
        return isNullAt(row) ? null : slots.bytes(row).toArray(ValueLayout.JAVA_BYTE);
    }

    @Override
    public @Nullable ColumnarArray getArray(int row) {
        return isNullAt(row) ? null : new ColumnarArray(children.getFirst(), (int) slots.start(row), length(row));
    }

    @Override
    public @Nullable ColumnarMap getMap(int row) {
        return isNullAt(row)
                ? null
                : new ColumnarMap(children.getFirst(), children.getLast(), (int) slots.start(row), length(row));
    }

    @Override
    public ColumnVector getChild(int member) {
        return children.get(member);
    }

    private int length(int row) {
        return Math.toIntExact(slots.start(row + 1) - slots.start(row));
    }
}
