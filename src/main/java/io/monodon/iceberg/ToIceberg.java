package io.monodon.iceberg;

import io.monodon.arrow.Batch;
import io.monodon.arrow.BatchStream;
import io.monodon.arrow.Batches;
import io.monodon.arrow.Bits;
import io.monodon.arrow.Fields;
import io.monodon.arrow.Slots;
import io.monodon.arrow.TimeScale;
import io.monodon.arrow.Vectors;
import io.monodon.base.ErrorCode;
import io.monodon.base.Execution;
import io.monodon.lance.schema.Json;
import java.lang.foreign.ValueLayout;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.arrow.vector.types.FloatingPointPrecision;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.DateTimeUtil;
import org.jspecify.annotations.Nullable;

/// Arrow's types as those of Iceberg's format 2, and its values as generic ones.
///
/// @param truncateTimes whether a time may lose what is finer than a microsecond, or else fails
public record ToIceberg(boolean truncateTimes) {
    private static final int MOST_DIGITS = 38;
    private static final int UNSIGNED_LONG_DIGITS = 20;
    private static final long NANOS_PER_MICRO = 1000;

    public static Types.StructType struct(Schema columns) {
        return struct(Json.asText(columns).getFields(), new AtomicInteger());
    }

    private static Types.StructType struct(List<Field> fields, AtomicInteger ids) {
        return Types.StructType.of(fields.stream()
                .map(field -> Types.NestedField.optional(ids.incrementAndGet(), field.getName(), type(field, ids)))
                .toList());
    }

    private static Type type(Field field, AtomicInteger ids) {
        return switch (field.getType()) {
            case ArrowType.Bool _ -> Types.BooleanType.get();
            case ArrowType.Int integer -> {
                int bits = integer.getBitWidth() + (integer.getIsSigned() ? 0 : 1);
                yield bits <= Integer.SIZE
                        ? Types.IntegerType.get()
                        : bits <= Long.SIZE ? Types.LongType.get() : Types.DecimalType.of(UNSIGNED_LONG_DIGITS, 0);
            }
            case ArrowType.FloatingPoint real ->
                real.getPrecision() == FloatingPointPrecision.DOUBLE ? Types.DoubleType.get() : Types.FloatType.get();
            case ArrowType.Decimal decimal
            when decimal.getPrecision() <= MOST_DIGITS
                    && decimal.getScale() >= 0
                    && decimal.getScale() <= decimal.getPrecision() ->
                Types.DecimalType.of(decimal.getPrecision(), decimal.getScale());
            case ArrowType.Utf8 _, ArrowType.LargeUtf8 _ -> Types.StringType.get();
            case ArrowType.Binary _, ArrowType.LargeBinary _, ArrowType.FixedSizeBinary _ -> Types.BinaryType.get();
            case ArrowType.Date _ -> Types.DateType.get();
            case ArrowType.Time _ -> Types.TimeType.get();
            case ArrowType.Timestamp time ->
                time.getTimezone() == null ? Types.TimestampType.withoutZone() : Types.TimestampType.withZone();
            case ArrowType.Duration _ -> Types.LongType.get();
            case ArrowType.List _, ArrowType.LargeList _, ArrowType.FixedSizeList _ ->
                Types.ListType.ofOptional(
                        ids.incrementAndGet(), type(field.getChildren().getFirst(), ids));
            case ArrowType.Map _ -> {
                List<Field> entry = field.getChildren().getFirst().getChildren();
                yield Types.MapType.ofOptional(
                        ids.incrementAndGet(),
                        ids.incrementAndGet(),
                        type(entry.getFirst(), ids),
                        type(entry.getLast(), ids));
            }
            case ArrowType.Struct _ when !field.getChildren().isEmpty() -> struct(field.getChildren(), ids);
            default ->
                throw ErrorCode.UNSUPPORTED.error("Iceberg has no type for '%s', which is a %s; leave it out"
                        .formatted(field.getName(), Fields.describe(field)));
        };
    }

    /// A row of these columns.
    private Record record(Types.StructType type, List<Slots> columns, int row) {
        Record record = GenericRecord.create(type);
        for (int i = 0; i < columns.size(); i++) {
            record.set(i, value(type.fields().get(i).type(), columns.get(i), row));
        }
        return record;
    }

    private @Nullable Object value(Type type, Slots column, int row) {
        if (column.isNull(row)) {
            return null;
        }
        return switch (type) {
            case Types.BooleanType _ -> Bits.get(column.data(), row);
            case Types.IntegerType _ -> (int) column.integer(row);
            case Types.LongType _ -> column.integer(row);
            case Types.FloatType _ -> (float) column.real(row);
            case Types.DoubleType _ -> column.real(row);
            case Types.DecimalType _ ->
                column.type() instanceof ArrowType.Int
                        ? new BigDecimal(Long.toUnsignedString(column.integer(row)))
                        : column.decimal(row);
            case Types.StringType _ -> column.text(row);
            case Types.UUIDType _ -> uuid(column, row);
            case Types.FixedType _ -> column.bytes(row).toArray(ValueLayout.JAVA_BYTE);
            case Types.TimestampNanoType time ->
                time.shouldAdjustToUTC()
                        ? DateTimeUtil.timestamptzFromNanos(column.integer(row))
                        : DateTimeUtil.timestampFromNanos(column.integer(row));
            case Types.DateType _ ->
                LocalDate.ofEpochDay(Math.floorDiv(
                        column.integer(row), TimeScale.NANOS_PER_DAY / TimeScale.nanosPerUnit(column.type())));
            case Types.TimeType _ -> time(column, row);
            case Types.TimestampType time ->
                time.shouldAdjustToUTC()
                        ? DateTimeUtil.timestamptzFromMicros(micros(column, row))
                        : DateTimeUtil.timestampFromMicros(micros(column, row));
            case Types.StructType struct -> record(struct, column.children(), row);
            case Types.ListType list ->
                items(column, row)
                        .mapToObj(item ->
                                value(list.elementType(), column.children().getFirst(), item))
                        .toList();
            case Types.MapType map -> map(map, column, row);
            default -> ByteBuffer.wrap(column.bytes(row).toArray(ValueLayout.JAVA_BYTE));
        };
    }

    /// Converts each row of a borrowed batch.
    public void forEach(
            Schema schema, Batch lent, Types.StructType type, Execution execution, Consumer<Record> action) {
        Batch own = Batches.build(
                schema.getFields().size(),
                lent.rowCount(),
                i -> Vectors.share(lent.column(i), schema.getFields().get(i), execution.allocator()));
        try (BatchStream shown = Json.asText(Batches.stream(schema, List.of(own)), execution.allocator())) {
            Batches.forEach(shown, batch -> {
                List<Slots> values = batch.slots();
                IntStream.range(0, batch.rowCount()).forEach(row -> action.accept(record(type, values, row)));
            });
        }
    }

    private LocalTime time(Slots column, int row) {
        long micros = micros(column, row);
        if (micros < 0 || micros >= TimeScale.NANOS_PER_DAY / NANOS_PER_MICRO) {
            throw ErrorCode.INVALID_INPUT.error(
                    "'" + column.vector().getName() + "' has a time outside Iceberg's, which end before 24:00:00");
        }
        return DateTimeUtil.timeFromMicros(micros);
    }

    private static UUID uuid(Slots column, int row) {
        try {
            return UUID.fromString(column.text(row));
        } catch (IllegalArgumentException e) {
            throw ErrorCode.INVALID_INPUT.error("'" + column.vector().getName() + "' has a value that is no UUID", e);
        }
    }

    private static IntStream items(Slots column, int row) {
        return IntStream.range((int) column.start(row), (int) column.start(row + 1));
    }

    private Object map(Types.MapType type, Slots column, int row) {
        List<Slots> entry = column.children().getFirst().children();
        var map = new LinkedHashMap<@Nullable Object, @Nullable Object>();
        items(column, row)
                .forEach(item -> map.put(
                        value(type.keyType(), entry.getFirst(), item), value(type.valueType(), entry.getLast(), item)));
        if (map.size() != column.start(row + 1) - column.start(row)) {
            throw ErrorCode.INVALID_INPUT.error(
                    "A map in '" + column.vector().getName() + "' has one key twice, which Iceberg's cannot");
        }
        return map;
    }

    private long micros(Slots column, int row) {
        long nanosPerUnit = TimeScale.nanosPerUnit(column.type());
        long count = column.integer(row);
        if (nanosPerUnit < NANOS_PER_MICRO) {
            if (count % NANOS_PER_MICRO != 0 && !truncateTimes) {
                throw ErrorCode.INVALID_INPUT.error(
                        "'" + column.vector().getName()
                                + "' has times finer than Iceberg's microseconds; cut them by a cast, or by an export's 'truncate_times'");
            }
            return Math.floorDiv(count, NANOS_PER_MICRO);
        }
        try {
            return Math.multiplyExact(count, nanosPerUnit / NANOS_PER_MICRO);
        } catch (ArithmeticException e) {
            throw ErrorCode.INVALID_INPUT.error(
                    "'" + column.vector().getName() + "' has a time outside Iceberg's range", e);
        }
    }
}
