package io.monodon.spark;

import io.monodon.base.ErrorCode;
import io.monodon.lance.schema.Json;
import java.util.List;
import java.util.stream.Stream;
import org.apache.arrow.vector.types.FloatingPointPrecision;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.apache.spark.sql.connector.catalog.Column;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.Metadata;
import org.apache.spark.sql.types.MetadataBuilder;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/// The types in which Spark sees a table's columns.
final class SparkTypes {
    /// In a column's metadata, and after its name as a table property.
    static final String VECTOR_SIZE = "arrow.fixed-size-list.size";

    static final String COMMENT = "comment";
    private static final int UINT64_DIGITS = 20;

    private SparkTypes() {}

    static Column[] columns(Schema stored) {
        return Stream.of(of(stored).fields())
                .map(field -> Column.create(
                        field.name(),
                        field.dataType(),
                        field.nullable(),
                        stored.findField(field.name()).getMetadata().get(COMMENT),
                        field.metadata().json()))
                .toArray(Column[]::new);
    }

    static StructType of(Schema stored) {
        return struct(Json.asText(stored).getFields());
    }

    private static StructType struct(List<Field> fields) {
        return new StructType(fields.stream().map(SparkTypes::member).toArray(StructField[]::new));
    }

    private static StructField member(Field field) {
        Metadata metadata = field.getType() instanceof ArrowType.FixedSizeList vector
                ? new MetadataBuilder()
                        .putLong(VECTOR_SIZE, vector.getListSize())
                        .build()
                : Metadata.empty();
        return new StructField(field.getName(), of(field), field.isNullable(), metadata);
    }

    static DataType of(Field field) {
        return switch (field.getType()) {
            case ArrowType.Null _ -> DataTypes.NullType;
            case ArrowType.Bool _ -> DataTypes.BooleanType;
            case ArrowType.Int integer ->
                switch (integer.getBitWidth() * (integer.getIsSigned() ? 1 : 2)) {
                    case Byte.SIZE -> DataTypes.ByteType;
                    case Short.SIZE -> DataTypes.ShortType;
                    case Integer.SIZE -> DataTypes.IntegerType;
                    case Long.SIZE -> DataTypes.LongType;
                    default -> DataTypes.createDecimalType(UINT64_DIGITS, 0);
                };
            case ArrowType.FloatingPoint real ->
                real.getPrecision() == FloatingPointPrecision.DOUBLE ? DataTypes.DoubleType : DataTypes.FloatType;
            case ArrowType.Decimal decimal
            when decimal.getPrecision() <= DecimalType.MAX_PRECISION() && decimal.getScale() >= 0 ->
                DataTypes.createDecimalType(decimal.getPrecision(), decimal.getScale());
            case ArrowType.Utf8 _, ArrowType.LargeUtf8 _ -> DataTypes.StringType;
            case ArrowType.Binary _, ArrowType.LargeBinary _, ArrowType.FixedSizeBinary _ -> DataTypes.BinaryType;
            case ArrowType.Date _ -> DataTypes.DateType;
            case ArrowType.Timestamp time ->
                time.getTimezone() == null ? DataTypes.TimestampNTZType : DataTypes.TimestampType;
            case ArrowType.Time _, ArrowType.Duration _ -> DataTypes.LongType;
            case ArrowType.List _, ArrowType.LargeList _, ArrowType.FixedSizeList _ -> {
                Field item = field.getChildren().getFirst();
                yield DataTypes.createArrayType(of(item), item.isNullable());
            }
            case ArrowType.Map _ -> {
                List<Field> entry = field.getChildren().getFirst().getChildren();
                yield DataTypes.createMapType(
                        of(entry.getFirst()),
                        of(entry.getLast()),
                        entry.getLast().isNullable());
            }
            case ArrowType.Struct _ -> struct(field.getChildren());
            default ->
                throw ErrorCode.UNSUPPORTED.error(
                        "Spark has no type for '" + field.getName() + "', which is " + field.getType());
        };
    }
}
