package io.monodon.parquet;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.UnsafeByteOperations;
import io.monodon.arrow.Layout;
import io.monodon.arrow.TimeScale;
import io.monodon.base.ErrorCode;
import io.monodon.lance.encoding.BoolValues;
import io.monodon.lance.encoding.FixedValues;
import io.monodon.lance.encoding.Values;
import io.monodon.lance.encoding.VariableValues;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.UUID;
import java.util.function.ToLongFunction;
import java.util.function.UnaryOperator;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.parquet.column.values.ValuesReader;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;

/// Appends the next value of a page, as its column's Arrow type has it.
interface ValueDecoder {
    long JULIAN_DAY_OF_1970 = 2_440_588;
    long MICROS_PER_DAY = TimeScale.NANOS_PER_DAY / 1000;

    void append(ValuesReader page, Values into);

    /// @param exact see [ParquetFile#read]
    static ValueDecoder of(ParquetColumn.Leaf leaf, boolean exact) {
        PrimitiveType stored = leaf.stored().getPrimitiveType();
        ArrowType type = leaf.field().getType();
        if (type instanceof ArrowType.Null) {
            return (_, into) -> into.appendEmpty(1);
        }
        return switch (stored.getPrimitiveTypeName()) {
            case BOOLEAN -> (page, into) -> ((BoolValues) into).bits().append(page.readBoolean());
            case INT32 -> integers(leaf, ValuesReader::readInteger);
            case INT64 -> integers(leaf, ValuesReader::readLong);
            case INT96 -> numbers(page -> micros(page.readBytes().toByteBuffer(), stored, exact));
            case FLOAT ->
                Layout.width(type) == Float.BYTES
                        ? numbers(page -> Float.floatToRawIntBits(page.readFloat()))
                        : numbers(page -> Double.doubleToRawLongBits(page.readFloat()));
            case DOUBLE -> numbers(page -> Double.doubleToRawLongBits(page.readDouble()));
            case BINARY, FIXED_LEN_BYTE_ARRAY ->
                switch (type) {
                    case ArrowType.Decimal _ ->
                        (page, into) -> decimal(page.readBytes().getBytesUnsafe(), (FixedValues) into);
                    case ArrowType.Utf8 _
                    when stored.getPrimitiveTypeName() != PrimitiveTypeName.BINARY -> bytes(ValueDecoder::uuid);
                    case ArrowType.Utf8 _ -> bytes(text -> valid(text, stored, exact));
                    case ArrowType.Binary _ -> bytes(UnaryOperator.identity());
                    default ->
                        (page, into) -> into.appendPlain(
                                MemorySegment.ofBuffer(page.readBytes().toByteBuffer()), 0, 1);
                };
        };
    }

    /// The bytes of a value, if a plain page holds them just as Arrow does; otherwise 0.
    static int plainWidth(ParquetColumn.Leaf leaf) {
        PrimitiveType stored = leaf.stored().getPrimitiveType();
        int width = switch (stored.getPrimitiveTypeName()) {
            case INT32, FLOAT -> Integer.BYTES;
            case INT64, DOUBLE -> Long.BYTES;
            default -> 0;
        };
        return width == Layout.width(leaf.field().getType()) && scale(leaf) == 1 ? width : 0;
    }

    /// How many of the Arrow type's units of time make one that is stored.
    private static long scale(ParquetColumn.Leaf leaf) {
        long unit = TimeScale.nanosPerUnit(leaf.field().getType());
        return unit == 0
                ? 1
                : TimeScale.nanosPerUnit(ParquetSchema.typeOf(leaf.stored().getPrimitiveType())) / unit;
    }

    private static ValueDecoder integers(ParquetColumn.Leaf leaf, ToLongFunction<ValuesReader> next) {
        long scale = scale(leaf);
        if (!(leaf.field().getType() instanceof ArrowType.Decimal)) {
            return numbers(page -> Math.multiplyExact(next.applyAsLong(page), scale));
        }
        return (page, into) -> {
            long unscaled = next.applyAsLong(page);
            var decimals = (FixedValues) into;
            long at = decimals.extend(1);
            for (int i = 0; i < decimals.width(); i += Long.BYTES) {
                decimals.data().set(at + i, Long.BYTES, i == 0 ? unscaled : unscaled >> 63);
            }
        };
    }

    private static ValueDecoder numbers(ToLongFunction<ValuesReader> next) {
        return (page, into) -> ((FixedValues) into).append(next.applyAsLong(page));
    }

    private static ValueDecoder bytes(UnaryOperator<byte[]> convert) {
        return (page, into) -> {
            byte[] value = convert.apply(page.readBytes().getBytesUnsafe());
            ((VariableValues) into).data().append(value, value.length);
            ((VariableValues) into).endValue();
        };
    }

    private static void decimal(byte[] bigEndian, FixedValues into) {
        long at = into.extend(1);
        for (int i = 0; i < into.width(); i++) {
            into.data().set(at + i, 1, i < bigEndian.length ? bigEndian[bigEndian.length - 1 - i] : bigEndian[0] >> 7);
        }
    }

    private static byte[] uuid(byte[] stored) {
        ByteBuffer halves = ByteBuffer.wrap(stored);
        return new UUID(halves.getLong(), halves.getLong()).toString().getBytes(UTF_8);
    }

    static byte[] valid(byte[] text, PrimitiveType column, boolean exact) {
        if (UnsafeByteOperations.unsafeWrap(text).isValidUtf8()) {
            return text;
        }
        if (exact) {
            throw ErrorCode.INVALID_INPUT.error("A string in '" + column.getName() + "' is not valid UTF-8");
        }
        return new String(text, UTF_8).getBytes(UTF_8);
    }

    private static long micros(ByteBuffer time, PrimitiveType column, boolean exact) {
        long nanos = time.order(ByteOrder.LITTLE_ENDIAN).getLong();
        if (exact && nanos % 1000 != 0) {
            throw ErrorCode.INVALID_INPUT.error(
                    "'" + column.getName() + "' is an INT96 timestamp with nanoseconds; write it as INT64");
        }
        long day = time.getInt() - JULIAN_DAY_OF_1970;
        // Iceberg cuts toward 1970.
        return day * MICROS_PER_DAY + (day < 0 ? Math.ceilDiv(nanos, 1000) : nanos / 1000);
    }
}
