package io.monodon.lance.file;

import io.monodon.lance.schema.LanceField;

/// One of a file's columns, by the index that a manifest lists beside a field id.
public record FileColumn(FileReader file, int index) {
    Column load() {
        return file.load(index);
    }

    /// The field as it was written, which may have more children than the table has now.
    LanceField field() {
        return file.fieldOf(index);
    }
}
