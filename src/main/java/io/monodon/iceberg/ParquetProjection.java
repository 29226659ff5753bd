package io.monodon.iceberg;

import io.monodon.arrow.TimeScale;
import io.monodon.parquet.ParquetColumn;
import io.monodon.parquet.ParquetColumn.Constant;
import io.monodon.parquet.ParquetColumn.Leaf;
import io.monodon.parquet.ParquetColumn.Repeated;
import io.monodon.parquet.ParquetColumn.Struct;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.arrow.vector.types.FloatingPointPrecision;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.data.GenericDataUtil;
import org.apache.iceberg.mapping.MappedField;
import org.apache.iceberg.mapping.MappedFields;
import org.apache.iceberg.mapping.NameMapping;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/// Matches a table's fields with a Parquet file's columns, by Iceberg's rules. Each method gives null for what only
/// Iceberg's own reader can take, such as a variant.
///
/// @param constants by field id
/// @param names by field id, for a file without ids
record ParquetProjection(
        Map<Integer, ?> constants, @Nullable Map<Integer, Set<String>> names) {
    static @Nullable List<ParquetColumn> of(
            Struct file, List<Types.NestedField> fields, Map<Integer, ?> constants, Optional<NameMapping> mapping) {
        if (file.stored().getFields().stream().anyMatch(column -> column.getId() != null)) {
            return new ParquetProjection(constants, null).members(file, fields);
        }
        var names = new HashMap<Integer, Set<String>>();
        mapping.ifPresent(given -> index(given.asMappedFields(), names));
        return mapping.isEmpty() ? null : new ParquetProjection(constants, names).members(file, fields);
    }

    private static void index(@Nullable MappedFields fields, Map<Integer, Set<String>> names) {
        for (MappedField field : fields == null ? List.<MappedField>of() : fields.fields()) {
            names.put(field.id(), field.names());
            index(field.nestedMapping(), names);
        }
    }

    static boolean isLineage(Types.NestedField field) {
        return field.equals(MetadataColumns.ROW_ID) || field.equals(MetadataColumns.LAST_UPDATED_SEQUENCE_NUMBER);
    }

    private @Nullable List<ParquetColumn> members(Struct stored, List<Types.NestedField> fields) {
        var members = new ArrayList<ParquetColumn>();
        for (Types.NestedField field : fields) {
            ParquetColumn member = member(stored, field);
            if (member == null) {
                return null;
            }
            members.add(member);
        }
        return members;
    }

    private @Nullable ParquetColumn member(Struct parent, Types.NestedField field) {
        Field arrow = FromIceberg.field(field);
        if (constants.containsKey(field.fieldId()) && !isLineage(field)) {
            return new Constant(arrow, FromIceberg.value(field.type(), constants.get(field.fieldId())));
        }
        for (int i = 0; i < parent.members().size(); i++) {
            var stored = parent.stored().getType(i);
            if (names == null
                    ? stored.getId() != null && stored.getId().intValue() == field.fieldId()
                    : names.getOrDefault(field.fieldId(), Set.of()).contains(stored.getName())) {
                return column(parent.members().get(i), field.type(), arrow);
            }
        }
        Object initial = GenericDataUtil.internalToGeneric(field.type(), field.initialDefault());
        return NestedDefaults.hasInitial(field) || (initial == null && field.isRequired())
                ? null
                : new Constant(arrow, FromIceberg.value(field.type(), initial));
    }

    private @Nullable ParquetColumn column(ParquetColumn stored, Type type, Field arrow) {
        return switch (stored) {
            case Leaf leaf when fits(leaf.field().getType(), arrow.getType(), type) -> new Leaf(arrow, leaf.stored());
            case Struct struct
            when type.isStructType() ->
                struct(struct, arrow, members(struct, type.asStructType().fields()));
            case Repeated list
            when list.field().getType().equals(arrow.getType()) -> {
                Field item = arrow.getChildren().getFirst();
                ParquetColumn items = type.isListType()
                        ? column(list.item(), type.asListType().elementType(), item)
                        : entries((Struct) list.item(), type.asMapType(), item);
                yield items == null ? null : new Repeated(arrow, list.definition(), list.repetition(), items);
            }
            default -> null;
        };
    }

    private @Nullable Struct entries(Struct stored, Types.MapType type, Field arrow) {
        ParquetColumn key = column(
                stored.members().getFirst(), type.keyType(), arrow.getChildren().getFirst());
        ParquetColumn value = column(
                stored.members().getLast(),
                type.valueType(),
                arrow.getChildren().getLast());
        return key == null || value == null ? null : struct(stored, arrow, List.of(key, value));
    }

    private static @Nullable Struct struct(Struct stored, Field arrow, @Nullable List<ParquetColumn> members) {
        return members == null || members.stream().allMatch(Constant.class::isInstance)
                ? null
                : new Struct(arrow, stored.stored(), stored.definition(), members);
    }

    /// Iceberg's promotions, and the looser types of imported files.
    private static boolean fits(ArrowType stored, ArrowType wanted, Type type) {
        return switch (stored) {
            case ArrowType.Int from
            when wanted instanceof ArrowType.Int to ->
                from.getIsSigned() ? from.getBitWidth() <= to.getBitWidth() : from.getBitWidth() < Integer.SIZE;
            case ArrowType.FloatingPoint from
            when from.getPrecision() == FloatingPointPrecision.SINGLE -> wanted instanceof ArrowType.FloatingPoint;
            case ArrowType.Decimal from when wanted instanceof ArrowType.Decimal to -> from.getScale() == to.getScale();
            case ArrowType.Time _, ArrowType.Timestamp _ ->
                stored.getTypeID() == wanted.getTypeID()
                        && TimeScale.nanosPerUnit(stored) >= TimeScale.nanosPerUnit(wanted)
                        // An INT96 has more to give than the microseconds that it counts as.
                        && (stored.equals(wanted) || type.typeId() != Type.TypeID.TIMESTAMP_NANO);
            case ArrowType.FixedSizeBinary from when type.typeId() == Type.TypeID.UUID -> from.getByteWidth() == 16;
            case ArrowType.Binary _ when type.typeId() == Type.TypeID.STRING -> true;
            default -> stored.equals(wanted);
        };
    }
}
