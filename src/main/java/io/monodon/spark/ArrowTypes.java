package io.monodon.spark;

import io.monodon.base.ErrorCode;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.arrow.vector.types.DateUnit;
import org.apache.arrow.vector.types.FloatingPointPrecision;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.BinaryType;
import org.apache.spark.sql.types.BooleanType;
import org.apache.spark.sql.types.ByteType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.FloatType;
import org.apache.spark.sql.types.IntegerType;
import org.apache.spark.sql.types.LongType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.NullType;
import org.apache.spark.sql.types.ShortType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.types.TimestampNTZType;
import org.apache.spark.sql.types.TimestampType;

/// The types in which Spark's values are stored.
final class ArrowTypes {
    private ArrowTypes() {}

    static List<Field> of(StructType struct) {
        return Stream.of(struct.fields()).map(ArrowTypes::of).toList();
    }

    static Field of(StructField column) {
        Field field = field(column.name(), column.dataType(), column.nullable());
        Map<String, String> metadata = column.getComment().isEmpty()
                ? Map.of()
                : Map.of(SparkTypes.COMMENT, column.getComment().get());
        return new Field(
                field.getName(),
                new FieldType(field.isNullable(), field.getType(), null, metadata),
                field.getChildren());
    }

    private static Field field(String name, DataType type, boolean nullable) {
        List<Field> children = switch (type) {
            case ArrayType array -> List.of(field("item", array.elementType(), array.containsNull()));
            case MapType map ->
                List.of(new Field(
                        "entries",
                        FieldType.notNullable(ArrowType.Struct.INSTANCE),
                        List.of(
                                field("key", map.keyType(), false),
                                field("value", map.valueType(), map.valueContainsNull()))));
            case StructType struct -> of(struct);
            default -> List.of();
        };
        return new Field(name, new FieldType(nullable, typeOf(name, type), null), children);
    }

    private static ArrowType typeOf(String name, DataType type) {
        return switch (type) {
            case NullType _ -> ArrowType.Null.INSTANCE;
            case BooleanType _ -> ArrowType.Bool.INSTANCE;
            case ByteType _, ShortType _, IntegerType _, LongType _ ->
                new ArrowType.Int(type.defaultSize() * Byte.SIZE, true);
            case FloatType _ -> new ArrowType.FloatingPoint(FloatingPointPrecision.SINGLE);
            case DoubleType _ -> new ArrowType.FloatingPoint(FloatingPointPrecision.DOUBLE);
            case DecimalType decimal -> new ArrowType.Decimal(decimal.precision(), decimal.scale(), 128);
            case StringType text when text.isUTF8BinaryCollation() -> ArrowType.Utf8.INSTANCE;
            case BinaryType _ -> ArrowType.Binary.INSTANCE;
            case DateType _ -> new ArrowType.Date(DateUnit.DAY);
            case TimestampType _ -> new ArrowType.Timestamp(TimeUnit.MICROSECOND, "UTC");
            case TimestampNTZType _ -> new ArrowType.Timestamp(TimeUnit.MICROSECOND, null);
            case ArrayType _ -> ArrowType.List.INSTANCE;
            case MapType _ -> new ArrowType.Map(false);
            case StructType _ -> ArrowType.Struct.INSTANCE;
            default ->
                throw ErrorCode.UNSUPPORTED.error("Lance has no type for '" + name + "', which is " + type.sql());
        };
    }
}
