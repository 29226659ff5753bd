package io.monodon.lance.schema;

import io.monodon.arrow.LogicalTypes;
import io.monodon.lance.proto.SchemaProto.StoredField;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.IntSupplier;
import java.util.stream.Stream;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.jspecify.annotations.Nullable;

/// A field with the id that ties it to columns in data files, whatever it is renamed to. It wraps the stored message,
/// so attributes that we do not know survive our commits.
public final class LanceField {
    private static final String FIELD_ID = "lance:field_id";

    private final StoredField stored;
    private final List<LanceField> children;
    private final Field arrow;

    public LanceField(StoredField stored, List<LanceField> children) {
        this.stored = stored;
        this.children = List.copyOf(children);
        Map<String, String> metadata = LanceSchema.toText(stored.getMetadataMap());
        if (!stored.getExtensionName().isEmpty()) {
            metadata.put(LogicalTypes.EXTENSION_NAME, stored.getExtensionName());
        }
        arrow = LogicalTypes.toArrow(
                stored.getName(),
                stored.getLogicalType(),
                stored.getNullable(),
                metadata,
                children.stream().map(LanceField::toArrow).toList());
    }

    /// Gives an Arrow field and its children new ids, parents first.
    public static LanceField of(Field field, int parentId, IntSupplier ids) {
        var metadata = new HashMap<>(field.getMetadata());
        metadata.remove(FIELD_ID);
        String type = LogicalTypes.nameOf(field);
        if (type.equals(LogicalTypes.JSON)) {
            metadata.put(LogicalTypes.EXTENSION_NAME, "lance.json");
        }
        StoredField.Builder unmarked = StoredField.newBuilder()
                .setId(ids.getAsInt())
                .setParentId(parentId)
                .setName(Objects.requireNonNullElse(field.getName(), ""))
                .setLogicalType(type)
                .setNullable(field.isNullable())
                .setExtensionName(metadata.getOrDefault(LogicalTypes.EXTENSION_NAME, ""))
                .putAllMetadata(LanceSchema.toBytes(metadata));
        StoredField stored = PrimaryKey.mark(unmarked).build();
        List<Field> children = LogicalTypes.hasStoredChildren(field) ? field.getChildren() : List.of();
        return new LanceField(stored, LanceSchema.assignIds(children, stored.getId(), ids));
    }

    public int id() {
        return stored.getId();
    }

    public String name() {
        return stored.getName();
    }

    public String logicalType() {
        return stored.getLogicalType();
    }

    public boolean nullable() {
        return stored.getNullable();
    }

    public boolean isStruct() {
        return arrow.getType() instanceof ArrowType.Struct;
    }

    public Map<String, String> metadata() {
        return arrow.getMetadata();
    }

    /// The children that have ids. The item of a fixed-size list has none, unless it is a struct.
    public List<LanceField> children() {
        return children;
    }

    public StoredField stored() {
        return stored;
    }

    public Field toArrow() {
        return arrow;
    }

    /// The same field with other children, as when only part of a struct is read.
    public LanceField withChildren(List<LanceField> others) {
        return new LanceField(stored, others);
    }

    /// This field and all below it, parents first.
    public Stream<LanceField> flatten() {
        return Stream.concat(Stream.of(this), children.stream().flatMap(LanceField::flatten));
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof LanceField field && stored.equals(field.stored) && children.equals(field.children);
    }

    @Override
    public int hashCode() {
        return stored.hashCode();
    }

    @Override
    public String toString() {
        return name() + ": " + logicalType();
    }
}
