package io.monodon.lance.file;

import io.monodon.arrow.Fields;
import io.monodon.arrow.LogicalTypes;
import io.monodon.lance.encoding.ArrowValues;
import io.monodon.lance.encoding.StructValues;
import io.monodon.lance.schema.BlobTypes;
import io.monodon.lance.schema.LanceField;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.jspecify.annotations.Nullable;

/// Fields whose values are kept out of the pages, so that a part of one can be read by itself. The pages hold only
/// [BlobDescriptor]s.
///
/// A version 1 blob is a marked binary field, and a version 2 blob is a struct of `data` and `uri`. Reading such a
/// field gives the bytes, in the form that writing takes. Reading its [#described] form gives the descriptors.
public final class Blobs {
    static final String DATA = BlobTypes.DATA;

    private static final String MARK = BlobTypes.MARK;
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

    public static boolean isBlob(LanceField field) {
        return BlobTypes.isMarked(field.metadata())
                && (ColumnFields.isStruct(field) || field.toArrow().getType() instanceof ArrowType.LargeBinary);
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
                ? LanceField.of(
                        BlobTypes.behind(field.toArrow()), field.stored().getParentId(), field::id)
                : field;
    }

    /// Whether a blob field is in its described form.
    static boolean isDescriptor(LanceField field) {
        return ColumnFields.isStruct(field) && childIndex(field, DATA) < 0;
    }

    static boolean isOld(LanceField field) {
        return !ColumnFields.isStruct(field)
                || (isDescriptor(field) && field.children().size() == 2);
    }

    /// An empty builder for what the pages of a blob field hold.
    static StructValues descriptorBuilder(LanceField field, @Nullable BufferAllocator allocator) {
        return ArrowValues.builder(descriptorOf(field), allocator).as(StructValues.class);
    }

    static int childIndex(LanceField field, String name) {
        return field.children().stream().map(LanceField::name).toList().indexOf(name);
    }

    private static Field descriptorOf(LanceField field) {
        return isOld(field) ? OLD_DESCRIPTOR : DESCRIPTOR;
    }
}
