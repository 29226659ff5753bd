package io.monodon.lance.file.page;

import io.monodon.base.ErrorCode;
import io.monodon.base.MonodonException;
import io.monodon.lance.encoding.BoolValues;
import io.monodon.lance.encoding.ByteValues;
import io.monodon.lance.encoding.FixedCodec;
import io.monodon.lance.encoding.StructValues;
import io.monodon.lance.encoding.Values;
import io.monodon.lance.encoding.VariableValues;
import io.monodon.lance.encoding.VectorValues;
import io.monodon.lance.schema.Blobs;
import io.monodon.lance.schema.LanceField;
import java.util.Map;
import org.apache.arrow.vector.types.pojo.ArrowType;

/// Refuses the types and values that upstream could not read back from a file.
public final class StorableTypes {
    private static final Map<String, String> BLOB_CHILDREN =
            Map.of(Blobs.DATA, "large_binary", "uri", "string", "position", "uint64", "size", "uint64");

    private StorableTypes() {}

    /// Checks one field without its children.
    public static void check(LanceField field, Values shape, FileVersion version) {
        if (field.toArrow().getType() instanceof ArrowType.Map) {
            needsNewest(field, "is a map", version);
        }
        if (field.toArrow().getDictionary() != null && !isDictionaryValue(field, shape)) {
            throw refusal(
                    field.name(), "is a dictionary of other than strings, binary values, booleans, integers or floats");
        }
        if (shape instanceof VectorValues && !field.children().isEmpty()) {
            needsNewest(field, "is a fixed-size list of structs", version);
        } else if (shape instanceof VectorValues && !isFixed(shape)) {
            throw refusal(field.name(), "is a fixed-size list of items that have no fixed size");
        }
        if (Blobs.isBlob(field)) {
            checkBlob(field, version);
        } else if (ColumnFields.isPacked(field)) {
            for (Values child : shape.children()) {
                if (child instanceof VariableValues) {
                    needsNewest(field, "is a packed struct with strings or binary values", version);
                } else if (child.plainWidth() <= 0) {
                    throw refusal(field.name(), "is a packed struct with a boolean or nested child");
                } else if (child instanceof VectorValues && version == FileVersion.V2_1) {
                    needsNewest(field, "is a packed struct with a fixed-size list", version);
                }
            }
        }
    }

    private static void checkBlob(LanceField field, FileVersion version) {
        if (!field.isStruct()) {
            return;
        }
        needsNewest(field, "is a version 2 blob", version);
        if (Blobs.isDescriptor(field)
                || !field.children().stream()
                        .allMatch(child -> child.logicalType().equals(BLOB_CHILDREN.get(child.name())))) {
            throw refusal(field.name(), "is a blob that is not a struct of data (large binary) and uri (string)");
        }
    }

    /// A packed struct has no place for the nulls of its children, nor before version 2.2 for those of their items.
    public static void checkPacked(LanceField field, StructValues structs, FileVersion version) {
        for (Values child : structs.children()) {
            boolean nullItems =
                    child instanceof VectorValues && !FixedCodec.of(child).isPlain();
            if (child.validity().zeroCount() > 0 || (nullItems && version != FileVersion.V2_2)) {
                throw refusal(field.name(), "is a packed struct with a null child");
            }
        }
    }

    /// Upstream cannot parse the name of a dictionary type if that of its values has parts of its own.
    private static boolean isDictionaryValue(LanceField field, Values shape) {
        return (shape instanceof ByteValues || shape instanceof BoolValues)
                && field.logicalType().split(":").length == 4;
    }

    private static boolean isFixed(Values shape) {
        return shape instanceof VectorValues vectors
                ? isFixed(vectors.items())
                : shape instanceof BoolValues || shape.plainWidth() > 0;
    }

    private static void needsNewest(LanceField field, String what, FileVersion version) {
        if (version != FileVersion.V2_2) {
            throw refusal(field.name(), what + ", which needs file version 2.2 rather than " + version.label());
        }
    }

    public static MonodonException nullInRequired(String column) {
        return ErrorCode.INVALID_INPUT.error("Column '" + column + "' is not nullable, but has a null");
    }

    public static MonodonException refusal(String column, String problem) {
        return ErrorCode.INVALID_INPUT.error("Lance cannot store column '" + column + "': it " + problem);
    }
}
