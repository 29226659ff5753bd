package io.monodon.transfer;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.ByteString;
import io.monodon.base.ErrorCode;
import io.monodon.lance.batch.Fields;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.apache.arrow.vector.types.DateUnit;
import org.apache.arrow.vector.types.FloatingPointPrecision;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.io.api.Converter;
import org.apache.parquet.io.api.GroupConverter;
import org.apache.parquet.io.api.PrimitiveConverter;
import org.apache.parquet.schema.GroupType;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.Type;
import org.jspecify.annotations.Nullable;

/// One Parquet field as an Arrow field, with the converter that hands its values to `sink`.
record ParquetColumn(Field field, Function<Consumer<Object>, Converter> converter) {
    private static final long NANOS_PER_DAY = 86_400_000_000_000L;
    private static final long JULIAN_DAY_OF_1970 = 2_440_588;

    static ParquetColumn of(Type type) {
        ParquetColumn single = type.isPrimitive() ? primitive(type.asPrimitiveType()) : group(type.asGroupType());
        return new ParquetColumn(
                Fields.withNullability(Fields.named(single.field, type.getName()), true), single.converter);
    }

    private static ParquetColumn group(GroupType type) {
        LogicalTypeAnnotation annotation = type.getLogicalTypeAnnotation();
        boolean isMap = annotation instanceof LogicalTypeAnnotation.MapLogicalTypeAnnotation
                || annotation instanceof LogicalTypeAnnotation.MapKeyValueTypeAnnotation;
        if (!(isMap || annotation instanceof LogicalTypeAnnotation.ListLogicalTypeAnnotation)
                || type.getFieldCount() != 1) {
            return struct(type);
        }
        Type repeated = type.getType(0);
        // Old writers repeat the item itself, with no group around it.
        boolean wrapped = !isMap
                && !repeated.isPrimitive()
                && repeated.asGroupType().getFieldCount() == 1
                && !repeated.getName().equals("array")
                && !repeated.getName().equals(type.getName() + "_tuple");
        ParquetColumn entry = repeated.isPrimitive()
                ? primitive(repeated.asPrimitiveType())
                : isMap || wrapped ? struct(repeated.asGroupType()) : group(repeated.asGroupType());
        Field item = wrapped ? entry.field.getChildren().getFirst() : entry.field;
        return new ParquetColumn(
                isMap ? mapOf(item) : listOf(item),
                sink -> new Group(
                        List.of(items -> entry.converter.apply(
                                value -> items.get().add(wrapped ? ((List<?>) value).getFirst() : value))),
                        ArrayList::new,
                        sink));
    }

    private static ParquetColumn struct(GroupType type) {
        List<ParquetColumn> members =
                type.getFields().stream().map(ParquetColumn::of).toList();
        IntPredicate repeats = i -> type.getType(i).isRepetition(Type.Repetition.REPEATED);
        List<Field> fields = IntStream.range(0, members.size())
                .mapToObj(i -> repeats.test(i)
                        ? Fields.named(listOf(members.get(i).field), type.getFieldName(i))
                        : members.get(i).field)
                .toList();
        List<Group.Part> parts = IntStream.range(0, members.size())
                .<Group.Part>mapToObj(i -> row -> members.get(i)
                        .converter
                        .apply(
                                repeats.test(i)
                                        ? value -> append(row.get().get(i), value)
                                        : value -> row.get().set(i, value)))
                .toList();
        Supplier<List<@Nullable Object>> blank = () -> {
            var values = new ArrayList<@Nullable Object>(members.size());
            for (int i = 0; i < members.size(); i++) {
                values.add(repeats.test(i) ? new ArrayList<>() : null);
            }
            return values;
        };
        return new ParquetColumn(
                new Field("", FieldType.nullable(ArrowType.Struct.INSTANCE), fields),
                sink -> new Group(parts, blank, sink));
    }

    @SuppressWarnings("unchecked") // A repeated member starts as an empty list.
    private static void append(@Nullable Object list, Object value) {
        ((List<Object>) requireNonNull(list)).add(value);
    }

    private static Field listOf(Field item) {
        return new Field("", FieldType.nullable(ArrowType.List.INSTANCE), List.of(Fields.named(item, "item")));
    }

    private static Field mapOf(Field entry) {
        List<Field> pair = List.of(
                Fields.withNullability(entry.getChildren().getFirst(), false),
                entry.getChildren().getLast());
        return new Field(
                "",
                FieldType.nullable(new ArrowType.Map(false)),
                List.of(new Field("entries", FieldType.notNullable(ArrowType.Struct.INSTANCE), pair)));
    }

    private static ParquetColumn primitive(PrimitiveType type) {
        return switch (type.getLogicalTypeAnnotation()) {
            case LogicalTypeAnnotation.StringLogicalTypeAnnotation _,
                    LogicalTypeAnnotation.EnumLogicalTypeAnnotation _,
                    LogicalTypeAnnotation.JsonLogicalTypeAnnotation _ ->
                leaf(ArrowType.Utf8.INSTANCE, value -> text((ByteString) value));
            case LogicalTypeAnnotation.DecimalLogicalTypeAnnotation decimal ->
                leaf(
                        new ArrowType.Decimal(
                                decimal.getPrecision(), decimal.getScale(), decimal.getPrecision() > 38 ? 256 : 128),
                        value -> new BigDecimal(
                                value instanceof Long number
                                        ? BigInteger.valueOf(number)
                                        : new BigInteger(((ByteString) value).toByteArray()),
                                decimal.getScale()));
            case LogicalTypeAnnotation.IntLogicalTypeAnnotation integer ->
                leaf(new ArrowType.Int(integer.getBitWidth(), integer.isSigned()), value -> value);
            case LogicalTypeAnnotation.DateLogicalTypeAnnotation _ ->
                leaf(new ArrowType.Date(DateUnit.DAY), value -> value);
            case LogicalTypeAnnotation.TimeLogicalTypeAnnotation time ->
                leaf(
                        new ArrowType.Time(
                                unit(time.getUnit()),
                                time.getUnit() == LogicalTypeAnnotation.TimeUnit.MILLIS ? 32 : 64),
                        value -> value);
            case LogicalTypeAnnotation.TimestampLogicalTypeAnnotation time ->
                leaf(
                        new ArrowType.Timestamp(unit(time.getUnit()), time.isAdjustedToUTC() ? "UTC" : null),
                        value -> value);
            case LogicalTypeAnnotation.Float16LogicalTypeAnnotation _ ->
                leaf(new ArrowType.FloatingPoint(FloatingPointPrecision.HALF), value ->
                        (double) Float.float16ToFloat(littleEndian(value).getShort()));
            case LogicalTypeAnnotation.UnknownLogicalTypeAnnotation _ -> leaf(ArrowType.Null.INSTANCE, value -> value);
            case null, default -> plain(type);
        };
    }

    private static ParquetColumn plain(PrimitiveType type) {
        return switch (type.getPrimitiveTypeName()) {
            case BOOLEAN -> leaf(ArrowType.Bool.INSTANCE, value -> value);
            case INT32 -> leaf(new ArrowType.Int(32, true), value -> value);
            case INT64 -> leaf(new ArrowType.Int(64, true), value -> value);
            case FLOAT -> leaf(new ArrowType.FloatingPoint(FloatingPointPrecision.SINGLE), value -> value);
            case DOUBLE -> leaf(new ArrowType.FloatingPoint(FloatingPointPrecision.DOUBLE), value -> value);
            case BINARY -> leaf(ArrowType.Binary.INSTANCE, value -> value);
            case FIXED_LEN_BYTE_ARRAY -> leaf(new ArrowType.FixedSizeBinary(type.getTypeLength()), value -> value);
            // Spark's and Hive's timestamps. Nanoseconds would not reach the year 9999, which such tables often hold.
            case INT96 ->
                leaf(new ArrowType.Timestamp(TimeUnit.MICROSECOND, "UTC"), value -> {
                    ByteBuffer time = littleEndian(value);
                    if (time.getLong(0) % 1000 != 0) {
                        throw ErrorCode.INVALID_INPUT.error(
                                "'" + type.getName() + "' is an INT96 timestamp with nanoseconds; write it as INT64");
                    }
                    return (time.getInt(Long.BYTES) - JULIAN_DAY_OF_1970) * (NANOS_PER_DAY / 1000)
                            + time.getLong(0) / 1000;
                });
        };
    }

    private static String text(ByteString bytes) {
        if (!bytes.isValidUtf8()) {
            throw ErrorCode.INVALID_INPUT.error("A string is not valid UTF-8");
        }
        return bytes.toStringUtf8();
    }

    private static ByteBuffer littleEndian(Object bytes) {
        return ByteBuffer.wrap(((ByteString) bytes).toByteArray()).order(ByteOrder.LITTLE_ENDIAN);
    }

    private static TimeUnit unit(LogicalTypeAnnotation.TimeUnit unit) {
        return switch (unit) {
            case MILLIS -> TimeUnit.MILLISECOND;
            case MICROS -> TimeUnit.MICROSECOND;
            case NANOS -> TimeUnit.NANOSECOND;
        };
    }

    private static ParquetColumn leaf(ArrowType type, UnaryOperator<Object> convert) {
        return new ParquetColumn(
                Field.nullable("", type), sink -> new Leaf(value -> sink.accept(convert.apply(value))));
    }

    private static final class Leaf extends PrimitiveConverter {
        private final Consumer<Object> sink;

        Leaf(Consumer<Object> sink) {
            this.sink = sink;
        }

        @Override
        public void addBinary(Binary value) {
            sink.accept(ByteString.copyFrom(value.toByteBuffer()));
        }

        @Override
        public void addBoolean(boolean value) {
            sink.accept(value);
        }

        @Override
        public void addDouble(double value) {
            sink.accept(value);
        }

        @Override
        public void addFloat(float value) {
            sink.accept((double) value);
        }

        @Override
        public void addInt(int value) {
            sink.accept((long) value);
        }

        @Override
        public void addLong(long value) {
            sink.accept(value);
        }
    }

    /// Collects the values of its parts in one list.
    private static final class Group extends GroupConverter {
        private final List<Converter> parts;
        private final Supplier<List<@Nullable Object>> blank;
        private final Consumer<Object> sink;
        private List<@Nullable Object> values = List.of();

        interface Part {
            Converter into(Supplier<List<@Nullable Object>> values);
        }

        Group(List<Part> parts, Supplier<List<@Nullable Object>> blank, Consumer<Object> sink) {
            this.parts = parts.stream().map(part -> part.into(() -> values)).toList();
            this.blank = blank;
            this.sink = sink;
        }

        @Override
        public Converter getConverter(int field) {
            return parts.get(field);
        }

        @Override
        public void start() {
            values = blank.get();
        }

        @Override
        public void end() {
            sink.accept(values);
        }
    }
}
