package io.monodon.lance.schema;

import io.monodon.arrow.LogicalTypes;
import java.util.List;
import java.util.Map;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;

/// How a schema marks blobs, and the form in which their bytes are read where a query sees only their descriptors.
public final class BlobTypes {
    public static final String MARK = "lance-encoding:blob";
    public static final String EXTENSION = "lance.blob.v2";
    public static final String DATA = "data";

    /// After a column's name, this names that column with the bytes of its blobs. No stored name has a dot.
    public static final String WITH_BYTES = ".bytes";

    private BlobTypes() {}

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
}
