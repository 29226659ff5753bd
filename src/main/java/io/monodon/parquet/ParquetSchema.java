package io.monodon.parquet;

import io.monodon.arrow.Fields;
import io.monodon.parquet.ParquetColumn.Leaf;
import io.monodon.parquet.ParquetColumn.Repeated;
import io.monodon.parquet.ParquetColumn.Struct;
import java.util.List;
import java.util.stream.Stream;
import org.apache.arrow.vector.types.DateUnit;
import org.apache.arrow.vector.types.FloatingPointPrecision;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.apache.parquet.schema.GroupType;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.Type;

/// Parquet's types as Arrow's. All fields are nullable but the entries and keys of maps.
record ParquetSchema(MessageType file) {
    Struct root() {
        return struct("", file, new String[0]);
    }

    private Struct struct(String name, GroupType type, String[] path) {
        List<ParquetColumn> members = type.getFields().stream()
                .map(member -> member(member.getName(), member, below(path, member)))
                .toList();
        return new Struct(
                new Field(
                        name,
                        FieldType.nullable(ArrowType.Struct.INSTANCE),
                        members.stream().map(ParquetColumn::field).toList()),
                type,
                file.getMaxDefinitionLevel(path),
                members);
    }

    private ParquetColumn member(String name, Type type, String[] path) {
        return type.isRepetition(Type.Repetition.REPEATED)
                ? repeated(name, ArrowType.List.INSTANCE, path, single("item", type, path))
                : single(name, type, path);
    }

    private ParquetColumn single(String name, Type type, String[] path) {
        if (type.isPrimitive()) {
            return new Leaf(Field.nullable(name, typeOf(type.asPrimitiveType())), file.getColumnDescription(path));
        }
        GroupType group = type.asGroupType();
        LogicalTypeAnnotation annotation = type.getLogicalTypeAnnotation();
        boolean isMap = annotation instanceof LogicalTypeAnnotation.MapLogicalTypeAnnotation
                || annotation instanceof LogicalTypeAnnotation.MapKeyValueTypeAnnotation;
        if (!(isMap || annotation instanceof LogicalTypeAnnotation.ListLogicalTypeAnnotation)
                || group.getFieldCount() != 1
                || !group.getType(0).isRepetition(Type.Repetition.REPEATED)) {
            return struct(name, group, path);
        }
        Type entry = group.getType(0);
        String[] entries = below(path, entry);
        if (isMap) {
            return repeated(name, new ArrowType.Map(false), entries, pair(struct("", entry.asGroupType(), entries)));
        }
        // Old writers repeat the item itself, with no group around it.
        if (entry.isPrimitive()
                || entry.asGroupType().getFieldCount() != 1
                || entry.getName().equals("array")
                || entry.getName().equals(type.getName() + "_tuple")) {
            return repeated(name, ArrowType.List.INSTANCE, entries, single("item", entry, entries));
        }
        Type item = entry.asGroupType().getType(0);
        return repeated(name, ArrowType.List.INSTANCE, entries, member("item", item, below(entries, item)));
    }

    private Repeated repeated(String name, ArrowType type, String[] entries, ParquetColumn item) {
        return new Repeated(
                new Field(name, FieldType.nullable(type), List.of(item.field())),
                file.getMaxDefinitionLevel(entries) - 1,
                file.getMaxRepetitionLevel(entries),
                item);
    }

    private static Struct pair(Struct entry) {
        List<ParquetColumn> pair =
                List.of(entry.members().getFirst(), entry.members().getLast());
        List<Field> fields = List.of(
                Fields.withNullability(pair.getFirst().field(), false),
                pair.getLast().field());
        return new Struct(
                new Field("entries", FieldType.notNullable(ArrowType.Struct.INSTANCE), fields),
                entry.stored(),
                entry.definition(),
                pair);
    }

    private static String[] below(String[] path, Type member) {
        return Stream.concat(Stream.of(path), Stream.of(member.getName())).toArray(String[]::new);
    }

    static ArrowType typeOf(PrimitiveType type) {
        return switch (type.getLogicalTypeAnnotation()) {
            case LogicalTypeAnnotation.StringLogicalTypeAnnotation _,
                    LogicalTypeAnnotation.EnumLogicalTypeAnnotation _,
                    LogicalTypeAnnotation.JsonLogicalTypeAnnotation _ -> ArrowType.Utf8.INSTANCE;
            case LogicalTypeAnnotation.DecimalLogicalTypeAnnotation decimal ->
                new ArrowType.Decimal(
                        decimal.getPrecision(), decimal.getScale(), decimal.getPrecision() > 38 ? 256 : 128);
            case LogicalTypeAnnotation.IntLogicalTypeAnnotation integer ->
                new ArrowType.Int(integer.getBitWidth(), integer.isSigned());
            case LogicalTypeAnnotation.DateLogicalTypeAnnotation _ -> new ArrowType.Date(DateUnit.DAY);
            case LogicalTypeAnnotation.TimeLogicalTypeAnnotation time ->
                new ArrowType.Time(
                        unit(time.getUnit()), time.getUnit() == LogicalTypeAnnotation.TimeUnit.MILLIS ? 32 : 64);
            case LogicalTypeAnnotation.TimestampLogicalTypeAnnotation time ->
                new ArrowType.Timestamp(unit(time.getUnit()), time.isAdjustedToUTC() ? "UTC" : null);
            case LogicalTypeAnnotation.Float16LogicalTypeAnnotation _ ->
                new ArrowType.FloatingPoint(FloatingPointPrecision.HALF);
            case LogicalTypeAnnotation.UnknownLogicalTypeAnnotation _ -> ArrowType.Null.INSTANCE;
            case null, default -> plain(type);
        };
    }

    private static ArrowType plain(PrimitiveType type) {
        return switch (type.getPrimitiveTypeName()) {
            case BOOLEAN -> ArrowType.Bool.INSTANCE;
            case INT32 -> new ArrowType.Int(32, true);
            case INT64 -> new ArrowType.Int(64, true);
            case FLOAT -> new ArrowType.FloatingPoint(FloatingPointPrecision.SINGLE);
            case DOUBLE -> new ArrowType.FloatingPoint(FloatingPointPrecision.DOUBLE);
            case BINARY -> ArrowType.Binary.INSTANCE;
            case FIXED_LEN_BYTE_ARRAY -> new ArrowType.FixedSizeBinary(type.getTypeLength());
            // Spark's and Hive's timestamps. Nanoseconds would not reach the year 9999, which such tables often hold.
            case INT96 -> new ArrowType.Timestamp(TimeUnit.MICROSECOND, "UTC");
        };
    }

    private static TimeUnit unit(LogicalTypeAnnotation.TimeUnit unit) {
        return switch (unit) {
            case MILLIS -> TimeUnit.MILLISECOND;
            case MICROS -> TimeUnit.MICROSECOND;
            case NANOS -> TimeUnit.NANOSECOND;
        };
    }
}
