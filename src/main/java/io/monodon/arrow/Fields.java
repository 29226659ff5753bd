package io.monodon.arrow;

import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.DictionaryEncoding;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/// Changed copies of Arrow fields.
public final class Fields {
    /// The deepest nesting of a column. Recursive code relies on it.
    public static final int MAX_DEPTH = 32;

    private Fields() {}

    public static Field named(Field field, String name) {
        return new Field(name, field.getFieldType(), field.getChildren());
    }

    public static Field withType(Field field, ArrowType type) {
        var fieldType = new FieldType(field.isNullable(), type, field.getDictionary(), field.getMetadata());
        return new Field(field.getName(), fieldType, field.getChildren());
    }

    public static Field withNullability(Field field, boolean nullable) {
        var fieldType = new FieldType(nullable, field.getType(), field.getDictionary(), field.getMetadata());
        return new Field(field.getName(), fieldType, field.getChildren());
    }

    public static Field withDictionary(Field field, @Nullable DictionaryEncoding dictionary) {
        var fieldType = new FieldType(field.isNullable(), field.getType(), dictionary, field.getMetadata());
        return new Field(field.getName(), fieldType, field.getChildren());
    }

    public static Field withChildren(Field field, List<Field> children) {
        return new Field(field.getName(), field.getFieldType(), children);
    }

    /// Changes a field and all below it, children first.
    public static Field rewrite(Field field, UnaryOperator<Field> change) {
        return change.apply(withChildren(
                field,
                field.getChildren().stream()
                        .map(child -> rewrite(child, change))
                        .toList()));
    }

    public static Schema rewrite(Schema schema, UnaryOperator<Field> change) {
        return new Schema(
                schema.getFields().stream().map(field -> rewrite(field, change)).toList(), schema.getCustomMetadata());
    }

    /// The type's name for a message.
    public static String describe(Field field) {
        return switch (field.getType()) {
            case ArrowType.List _, ArrowType.LargeList _ ->
                "list of " + describe(field.getChildren().getFirst());
            case ArrowType.FixedSizeList list ->
                "list of " + list.getListSize() + " "
                        + describe(field.getChildren().getFirst());
            default -> LogicalTypes.nameOf(withDictionary(field, null));
        };
    }
}
