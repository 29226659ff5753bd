package io.monodon.transfer;

import com.google.protobuf.UnsafeByteOperations;
import io.monodon.arrow.BatchStream;
import io.monodon.arrow.Fields;
import io.monodon.arrow.LogicalTypes;
import io.monodon.arrow.value.Types;
import io.monodon.base.ErrorCode;
import io.monodon.base.Execution;
import io.monodon.lance.expr.RowBatches;
import io.monodon.lance.expr.functions.ColumnNames;
import java.io.IOException;
import java.io.InputStream;
import java.net.URLConnection;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/// Files as rows, with their bytes as blobs.
final class BlobInput {
    static final Field CONTENT = LogicalTypes.toArrow(
            "content",
            "struct",
            true,
            Map.of(LogicalTypes.EXTENSION_NAME, "lance.blob.v2"),
            List.of(
                    Field.nullable("data", ArrowType.LargeBinary.INSTANCE),
                    Field.nullable("uri", ArrowType.Utf8.INSTANCE)));

    private static final int LARGEST_FILE = 200 << 20;

    private static final List<Field> COLUMNS = List.of(
            Field.nullable("path", ArrowType.Utf8.INSTANCE),
            Field.nullable("media_type", ArrowType.Utf8.INSTANCE),
            Field.nullable("size", new ArrowType.Int(64, true)),
            CONTENT);

    private BlobInput() {}

    /// Each file as it arrives.
    static BatchStream read(Archive files, Execution execution) {
        Supplier<@Nullable List<?>> rows = () -> {
            try {
                String name = files.next();
                return name == null ? null : row(name, bytesOf(name, files.content()));
            } catch (IOException e) {
                throw Imports.unreadable(e);
            }
        };
        return RowBatches.of(new Schema(COLUMNS), rows, () -> {}, execution);
    }

    /// With their [Upload#labels], as far as a table that they join has columns for those.
    static BatchStream read(Collection<Upload> files, @Nullable Schema known, Execution execution) {
        List<String> labels = files.iterator().next().labels().keySet().stream()
                .filter(name -> known == null || ColumnNames.hasExactly(known.getFields(), name))
                .toList();
        var schema =
                new Schema(Stream.concat(COLUMNS.stream(), labels.stream().map(name -> Fields.named(Types.TEXT, name)))
                        .toList());
        Iterator<Upload> waiting = files.iterator();
        Supplier<@Nullable List<?>> rows = () -> {
            if (!waiting.hasNext()) {
                return null;
            }
            Upload file = waiting.next();
            List<@Nullable Object> row = row(file.name(), file.reading(() -> "", () -> bytesOf(file)));
            labels.forEach(name -> row.add(file.labels().get(name)));
            return row;
        };
        return RowBatches.of(schema, rows, () -> {}, execution);
    }

    private static List<@Nullable Object> row(String name, byte[] bytes) {
        var row = new ArrayList<@Nullable Object>();
        Collections.addAll(row, name, mediaType(name), (long) bytes.length, blob(bytes));
        return row;
    }

    static @Nullable String mediaType(String name) {
        return URLConnection.guessContentTypeFromName(name.replaceAll(".*\\.", "a."));
    }

    /// A value of [#CONTENT].
    static List<?> blob(byte[] bytes) {
        return Arrays.asList(UnsafeByteOperations.unsafeWrap(bytes), null);
    }

    static byte[] bytesOf(Upload file) throws IOException {
        try (InputStream content = Files.newInputStream(file.path())) {
            return bytesOf(file.name(), content);
        }
    }

    static byte[] bytesOf(String name, InputStream content) throws IOException {
        byte[] bytes = content.readNBytes(LARGEST_FILE + 1);
        if (bytes.length > LARGEST_FILE) {
            throw ErrorCode.LIMIT_EXCEEDED.error(
                    name + " is over the limit of " + (LARGEST_FILE >> 20) + " MiB for an imported file");
        }
        return bytes;
    }
}
