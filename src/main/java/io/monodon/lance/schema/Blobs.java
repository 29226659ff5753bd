package io.monodon.lance.schema;

import io.monodon.arrow.Fields;
import io.monodon.arrow.LogicalTypes;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;

/// Fields whose values are kept out of the pages, so that a part of one can be read by itself. The pages hold only
/// descriptors.
///
/// A version 1 blob is a marked binary field, and a version 2 blob is a struct of `data` and `uri`. Reading such a
/// field gives the bytes, in the form that writing takes. Reading its [#described] form gives the descriptors.
public final class Blobs {
    private static final String MARK = "lance-encoding:blob";
    private static final String EXTENSION = "lance.blob.v2";
    public static final String DATA = "data";

    /// After a column's name, this names that column with the bytes of its blobs. No stored name has a dot.
    public static final String WITH_BYTES = ".bytes";

    private static final Field OLD_DESCRIPTOR =
            descriptor(Map.of(MARK, "true"), true, "position uint64", "size uint64");
    private static final Field DESCRIPTOR = descriptor(
            Map.of(MARK, "true", "lance-encoding:packed", "true"),
            false,
            "kind uint8",
            "position uint64",
            "size uint64",
            "blob_id uint32",
            "blob_uri string");

    private Blobs() {}

    private static Field descriptor(Map<String, String> metadata, boolean nullableChildren, String... children) {
        List<Field> fields = Arrays.stream(children)
                .map(child -> child.split(" "))
                .map(child -> LogicalTypes.toArrow(child[0], child[1], nullableChildren, Map.of(), List.of()))
                .toList();
        return LogicalTypes.toArrow("", "struct", true, metadata, fields);
    }

    public static boolean isMarked(Map<String, String> metadata) {
        return !metadata.isEmpty()
                && (metadata.containsKey(MARK) || EXTENSION.equals(metadata.get(LogicalTypes.EXTENSION_NAME)));
    }

    /// The blob that a descriptor stands for. That of a version 1 blob has two members.
    public static Field behind(Field descriptor) {
        String name = descriptor.getName();
        return descriptor.getChildren().size() == 2
                ? LogicalTypes.toArrow(name, "large_binary", true, Map.of(MARK, "true"), List.of())
                : LogicalTypes.toArrow(
                        name,
                        "struct",
                        true,
                        Map.of(LogicalTypes.EXTENSION_NAME, EXTENSION),
                        List.of(
                                Field.nullable(DATA, ArrowType.LargeBinary.INSTANCE),
                                Field.nullable("uri", ArrowType.Utf8.INSTANCE)));
    }

    /// Whether a field is a version 2 blob, a struct that holds either `data` or a `uri`.
    public static boolean isStruct(Field field) {
        return field.getType() instanceof ArrowType.Struct
                && EXTENSION.equals(field.getMetadata().get(LogicalTypes.EXTENSION_NAME));
    }

    public static boolean isBlob(LanceField field) {
        return isMarked(field.metadata())
                && (field.isStruct() || field.toArrow().getType() instanceof ArrowType.LargeBinary);
    }

    /// The field with each blob in it replaced by its descriptor, as queries show it.
    public static LanceField described(LanceField field) {
        if (!isBlob(field)) {
            return field.flatten().anyMatch(Blobs::isBlob)
                    ? field.withChildren(
                            field.children().stream().map(Blobs::described).toList())
                    : field;
        }
        Field shown = Fields.withNullability(Fields.named(descriptorOf(field), field.name()), field.nullable());
        return isDescriptor(field) ? field : LanceField.of(shown, field.stored().getParentId(), field::id);
    }

    /// The reverse of [#described].
    public static LanceField withBytes(LanceField field) {
        if (!isBlob(field)) {
            return field.withChildren(
                    field.children().stream().map(Blobs::withBytes).toList());
        }
        return isDescriptor(field)
                ? LanceField.of(behind(field.toArrow()), field.stored().getParentId(), field::id)
                : field;
    }

    /// Whether a blob field is in its described form.
    public static boolean isDescriptor(LanceField field) {
        return field.isStruct() && childIndex(field, DATA) < 0;
    }

    public static boolean isOld(LanceField field) {
        return !field.isStruct() || (isDescriptor(field) && field.children().size() == 2);
    }

    public static int childIndex(LanceField field, String name) {
        return field.children().stream().map(LanceField::name).toList().indexOf(name);
    }

    /// What the pages of a blob field hold.
    public static Field descriptorOf(LanceField field) {
        return isOld(field) ? OLD_DESCRIPTOR : DESCRIPTOR;
    }
}
