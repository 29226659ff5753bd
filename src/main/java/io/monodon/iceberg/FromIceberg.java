package io.monodon.iceberg;

import com.google.protobuf.ByteString;
import io.monodon.arrow.Fields;
import io.monodon.base.ErrorCode;
import java.nio.ByteBuffer;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.IntStream;
import org.apache.arrow.vector.types.DateUnit;
import org.apache.arrow.vector.types.FloatingPointPrecision;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.apache.arrow.vector.types.pojo.Schema;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.DateTimeUtil;
import org.apache.iceberg.util.UUIDUtil;
import org.apache.iceberg.variants.Variant;
import org.jspecify.annotations.Nullable;

/// Iceberg's types as Arrow's, and its generic values as those of SQL expressions.
public final class FromIceberg {
    private static final Set<Type.TypeID> ONLY_SHOWN =
            Set.of(Type.TypeID.VARIANT, Type.TypeID.GEOMETRY, Type.TypeID.GEOGRAPHY, Type.TypeID.UNKNOWN);

    private FromIceberg() {}

    public static Schema schema(List<Types.NestedField> columns) {
        return new Schema(columns.stream().map(FromIceberg::field).toList());
    }

    /// A variant becomes text and a geometry its bytes, which serves only to show them; see [#checkReadable].
    static Field field(Types.NestedField field) {
        List<Field> children = switch (field.type()) {
            case Types.ListType list -> List.of(Fields.named(field(list.fields().getFirst()), "item"));
            case Types.MapType map ->
                List.of(new Field("entries", FieldType.notNullable(ArrowType.Struct.INSTANCE), fields(map)));
            case Types.StructType struct -> fields(struct);
            default -> List.of();
        };
        return new Field(field.name(), new FieldType(field.isOptional(), type(field.type()), null), children);
    }

    private static List<Field> fields(Type.NestedType parent) {
        return parent.fields().stream().map(FromIceberg::field).toList();
    }

    private static ArrowType type(Type type) {
        return switch (type) {
            case Types.BooleanType _ -> ArrowType.Bool.INSTANCE;
            case Types.IntegerType _ -> new ArrowType.Int(32, true);
            case Types.LongType _ -> new ArrowType.Int(64, true);
            case Types.FloatType _ -> new ArrowType.FloatingPoint(FloatingPointPrecision.SINGLE);
            case Types.DoubleType _ -> new ArrowType.FloatingPoint(FloatingPointPrecision.DOUBLE);
            case Types.DecimalType decimal -> new ArrowType.Decimal(decimal.precision(), decimal.scale(), 128);
            case Types.DateType _ -> new ArrowType.Date(DateUnit.DAY);
            case Types.TimeType _ -> new ArrowType.Time(TimeUnit.MICROSECOND, 64);
            case Types.TimestampType time ->
                new ArrowType.Timestamp(TimeUnit.MICROSECOND, time.shouldAdjustToUTC() ? "UTC" : null);
            case Types.TimestampNanoType time ->
                new ArrowType.Timestamp(TimeUnit.NANOSECOND, time.shouldAdjustToUTC() ? "UTC" : null);
            case Types.StringType _, Types.UUIDType _, Types.VariantType _ -> ArrowType.Utf8.INSTANCE;
            case Types.FixedType fixed -> new ArrowType.FixedSizeBinary(fixed.length());
            case Types.BinaryType _, Types.GeometryType _, Types.GeographyType _ -> ArrowType.Binary.INSTANCE;
            case Types.ListType _ -> ArrowType.List.INSTANCE;
            case Types.MapType _ -> new ArrowType.Map(false);
            case Types.StructType _ -> ArrowType.Struct.INSTANCE;
            default -> ArrowType.Null.INSTANCE;
        };
    }

    public static void checkReadable(Types.NestedField column) {
        check(column, "a view cannot read");
    }

    public static void checkWritable(Types.NestedField column) {
        check(column, "a statement cannot write");
    }

    private static void check(Types.NestedField column, String refusal) {
        for (Types.NestedField field :
                TypeUtil.indexById(Types.StructType.of(column)).values()) {
            if (ONLY_SHOWN.contains(field.type().typeId())) {
                throw ErrorCode.UNSUPPORTED.error(
                        "Column '%s' holds the type %s, which %s".formatted(column.name(), field.type(), refusal));
            }
        }
    }

    public static @Nullable Object value(Type type, @Nullable Object value) {
        boolean nanos = type instanceof Types.TimestampNanoType;
        return switch (value) {
            case Integer number -> number.longValue();
            case Float number -> number.doubleValue();
            case LocalDate day -> day.toEpochDay();
            case LocalTime time -> DateTimeUtil.microsFromTime(time);
            case LocalDateTime time ->
                nanos ? DateTimeUtil.nanosFromTimestamp(time) : DateTimeUtil.microsFromTimestamp(time);
            case OffsetDateTime time ->
                nanos ? DateTimeUtil.nanosFromTimestamptz(time) : DateTimeUtil.microsFromTimestamptz(time);
            case UUID _, Variant _ -> String.valueOf(value);
            case byte[] bytes ->
                type instanceof Types.UUIDType ? UUIDUtil.convert(bytes).toString() : ByteString.copyFrom(bytes);
            case ByteBuffer bytes -> ByteString.copyFrom(bytes.duplicate());
            case List<?> items ->
                items.stream()
                        .map(item -> value(type.asListType().elementType(), item))
                        .toList();
            case Map<?, ?> map ->
                map.entrySet().stream()
                        .map(entry -> Arrays.asList(
                                value(type.asMapType().keyType(), entry.getKey()),
                                value(type.asMapType().valueType(), entry.getValue())))
                        .toList();
            case StructLike struct -> {
                List<Types.NestedField> members = type.asStructType().fields();
                yield IntStream.range(0, members.size())
                        .mapToObj(i -> value(members.get(i).type(), struct.get(i, Object.class)))
                        .toList();
            }
            case null, default -> value;
        };
    }
}
