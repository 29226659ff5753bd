package io.monodon.lance.file;

import io.monodon.lance.batch.LanceField;
import io.monodon.lance.batch.LogicalTypes;

/// Fields whose values are kept out of the pages, so that a part of one can be read by itself.
public final class Blobs {
    private static final String MARK = "lance-encoding:blob";
    private static final String EXTENSION = "lance.blob.v2";

    private Blobs() {}

    public static boolean isBlob(LanceField field) {
        return field.metadata().containsKey(MARK)
                || EXTENSION.equals(field.metadata().get(LogicalTypes.EXTENSION_NAME));
    }
}
