package io.monodon.lance.file.page;

import io.monodon.lance.schema.Blobs;
import io.monodon.lance.schema.LanceField;
import io.monodon.lance.schema.LanceSchema;
import java.util.ArrayList;
import java.util.List;

/// Which fields own a column. In version 2.0 lists and structs do as well; after it only leaves do. A packed struct
/// or a blob is a leaf, whose children have no columns.
public final class ColumnFields {
    private ColumnFields() {}

    /// The field of each of a file's columns.
    public static List<LanceField> of(LanceSchema schema, FileVersion version) {
        var owners = new ArrayList<LanceField>();
        schema.fields().forEach(field -> collect(field, version, owners));
        return owners;
    }

    private static void collect(LanceField field, FileVersion version, List<LanceField> owners) {
        if (isLeaf(field) || version == FileVersion.V2_0) {
            owners.add(field);
        }
        if (!isLeaf(field)) {
            field.children().forEach(child -> collect(child, version, owners));
        }
    }

    public static boolean isLeaf(LanceField field) {
        return field.children().isEmpty() || isPacked(field) || Blobs.isBlob(field);
    }

    static boolean isPacked(LanceField field) {
        return field.isStruct()
                && ("true".equalsIgnoreCase(field.metadata().get("lance-encoding:packed"))
                        || "true".equalsIgnoreCase(field.metadata().get("packed")));
    }
}
