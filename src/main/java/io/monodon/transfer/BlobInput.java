package io.monodon.transfer;

import com.google.protobuf.UnsafeByteOperations;
import io.monodon.arrow.BatchStream;
import io.monodon.arrow.LogicalTypes;
import io.monodon.base.ErrorCode;
import io.monodon.base.Execution;
import io.monodon.lance.expr.RowBatches;
import java.io.IOException;
import java.net.URLConnection;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/// Files as rows, with their bytes as blobs.
final class BlobInput {
    private static final int LARGEST_FILE = 200 << 20;
    private static final Schema SCHEMA = new Schema(List.of(
            Field.nullable("path", ArrowType.Utf8.INSTANCE),
            Field.nullable("media_type", ArrowType.Utf8.INSTANCE),
            Field.nullable("size", new ArrowType.Int(64, true)),
            LogicalTypes.toArrow(
                    "content",
                    "struct",
                    true,
                    Map.of(LogicalTypes.EXTENSION_NAME, "lance.blob.v2"),
                    List.of(
                            Field.nullable("data", ArrowType.LargeBinary.INSTANCE),
                            Field.nullable("uri", ArrowType.Utf8.INSTANCE)))));

    private BlobInput() {}

    static BatchStream read(Archive files, Execution execution) {
        return RowBatches.of(SCHEMA, () -> next(files), () -> {}, execution);
    }

    private static @Nullable List<?> next(Archive files) {
        try {
            String name = files.next();
            if (name == null) {
                return null;
            }
            byte[] bytes = files.content().readNBytes(LARGEST_FILE + 1);
            if (bytes.length > LARGEST_FILE) {
                throw ErrorCode.LIMIT_EXCEEDED.error(
                        name + " is over the limit of " + (LARGEST_FILE >> 20) + " MiB for an imported file");
            }
            return Arrays.asList(
                    name,
                    URLConnection.guessContentTypeFromName(name.replaceAll(".*\\.", "a.")),
                    (long) bytes.length,
                    Arrays.asList(UnsafeByteOperations.unsafeWrap(bytes), null));
        } catch (IOException e) {
            throw Imports.unreadable(e);
        }
    }
}
