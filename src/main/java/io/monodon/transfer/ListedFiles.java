package io.monodon.transfer;

import io.monodon.arrow.Batch;
import io.monodon.arrow.BatchStream;
import io.monodon.arrow.Batches;
import io.monodon.arrow.Slots;
import io.monodon.arrow.Vectors;
import io.monodon.arrow.value.ValueWriter;
import io.monodon.base.ErrorCode;
import io.monodon.lance.expr.functions.ColumnNames;
import io.monodon.lance.schema.Blobs;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/// Pictures or sounds beside a metadata file, which names one in each row.
final class ListedFiles {
    private static final String NAME = "file_name";
    private static final long BATCH_BYTES = 16 << 20;

    private final Map<String, Upload> files;
    private final Set<String> unlisted;
    private final BufferAllocator allocator;

    ListedFiles(Map<String, Upload> files, BufferAllocator allocator) {
        this.files = files;
        this.allocator = allocator;
        unlisted = new LinkedHashSet<>(files.keySet());
    }

    static Schema addTo(Schema metadata) {
        if (!ColumnNames.hasExactly(metadata.getFields(), NAME)
                || ColumnNames.hasExactly(metadata.getFields(), BlobInput.CONTENT.getName())) {
            throw ErrorCode.INVALID_INPUT.error(
                    "A metadata file needs a column 'file_name' for the files beside it, and none named 'content'");
        }
        return new Schema(
                Stream.concat(metadata.getFields().stream(), Stream.of(BlobInput.CONTENT))
                        .toList(),
                metadata.getCustomMetadata());
    }

    /// The rows of a metadata file, which have the table's columns, with the bytes of their files. It owns `rows`.
    BatchStream fill(Upload metadata, BatchStream rows) {
        List<String> names =
                rows.schema().getFields().stream().map(Field::getName).toList();
        if (!names.containsAll(List.of(NAME, BlobInput.CONTENT.getName()))
                || !Blobs.isStruct(rows.schema().findField(BlobInput.CONTENT.getName()))) {
            rows.close();
            throw ErrorCode.INVALID_INPUT.error(
                    "The table lacks the columns 'file_name' and 'content' for the files beside " + metadata.name());
        }
        return new BatchStream() {
            private @Nullable Batch batch;
            private int row;
            private long done;

            @Override
            public Schema schema() {
                return rows.schema();
            }

            @Override
            public @Nullable Batch next() {
                while (batch == null || row == batch.rowCount()) {
                    closeBatch();
                    batch = rows.next();
                    row = 0;
                    if (batch == null) {
                        return null;
                    }
                }
                Batch listed = batch;
                int first = row;
                var blobs = new ArrayList<@Nullable Object>();
                var paths = new Slots(listed.column(names.indexOf(NAME)));
                for (long bytes = 0; row < listed.rowCount() && bytes < BATCH_BYTES; row++) {
                    String path = paths.isNull(row) ? null : paths.text(row);
                    byte[] content = metadata.<byte @Nullable []>reading(
                            () -> ", row " + (done + 1), () -> path == null ? null : read(metadata, path));
                    blobs.add(content == null ? null : BlobInput.blob(content));
                    bytes += content == null ? 0 : content.length;
                    done++;
                }
                return Batches.build(
                        names.size(),
                        blobs.size(),
                        i -> names.get(i).equals(BlobInput.CONTENT.getName())
                                ? ValueWriter.vector(rows.schema().getFields().get(i), blobs, allocator)
                                : Vectors.slice(listed.column(i), first, blobs.size(), allocator));
            }

            private void closeBatch() {
                if (batch != null) {
                    batch.close();
                    batch = null;
                }
            }

            @Override
            public void close() {
                closeBatch();
                rows.close();
            }
        };
    }

    /// A path can name only a file of the upload, since it is looked up and never opened.
    private byte[] read(Upload metadata, String path) throws IOException {
        String name = Folder.parentOf(metadata.name()) + path.replace('\\', '/').replaceFirst("^\\./", "");
        Upload file = files.get(name);
        if (file == null) {
            throw ErrorCode.INVALID_INPUT.error("There is no file " + name);
        }
        unlisted.remove(name);
        return BlobInput.bytesOf(file);
    }

    Set<String> unlisted() {
        return unlisted;
    }
}
