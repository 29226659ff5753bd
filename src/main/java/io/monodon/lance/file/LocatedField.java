package io.monodon.lance.file;

import io.monodon.lance.file.page.ColumnFields;
import io.monodon.lance.file.page.FileVersion;
import io.monodon.lance.schema.Blobs;
import io.monodon.lance.schema.LanceField;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/// A field to read, with the column that it has, if any, and the same for its children.
record LocatedField(LanceField field, @Nullable FileColumn column, List<LocatedField> children) {
    static LocatedField of(LanceField field, IntFunction<@Nullable FileColumn> locate) {
        var children = new ArrayList<LocatedField>(field.children().size());
        if (!Blobs.isBlob(field)) {
            field.children().forEach(child -> children.add(of(child, locate)));
        }
        return new LocatedField(field, locate.apply(field.id()), children);
    }

    /// Whether its column holds its values, rather than the offsets of a list or the length of a struct in version 2.0.
    boolean isLeaf() {
        if (column == null) {
            return false;
        }
        if (field.isStruct() && !children.isEmpty() && column.file().version() == FileVersion.V2_0) {
            return ColumnFields.isLeaf(column.field());
        }
        return children.isEmpty() || field.isStruct();
    }

    /// The first file that holds any of it.
    @Nullable
    FileReader firstFile() {
        FileReader file = column == null ? null : column.file();
        for (int i = 0; i < children.size() && file == null; i++) {
            file = children.get(i).firstFile();
        }
        return file;
    }
}
