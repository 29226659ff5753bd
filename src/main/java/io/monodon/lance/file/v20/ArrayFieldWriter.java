package io.monodon.lance.file.v20;

import io.monodon.lance.encoding.Values;
import io.monodon.lance.file.blob.BlobWriter;
import io.monodon.lance.file.page.FieldWriter;
import io.monodon.lance.file.page.FileOutput;
import io.monodon.lance.schema.LanceField;

/// Writes a field in version 2.0, where it and each field below it has a column.
public final class ArrayFieldWriter implements FieldWriter {
    /// Columns are flushed only between parts of this size, when all of them end at the same row.
    private static final long PART_BYTES = 1 << 20;

    private final FileOutput output;
    private final ArrayColumnWriter root;

    public ArrayFieldWriter(LanceField field, Values shape, FileOutput output, BlobWriter blobs) {
        this.output = output;
        root = ArrayColumnWriter.of(field, field.name(), shape, output, blobs);
    }

    @Override
    public void write(Values values, int rowCount, long firstRow) {
        for (int from = 0, count; from < rowCount; from += count) {
            count = (int) Math.min(rowCount - from, PART_BYTES);
            while (count > 1 && values.byteSize(from, from + count) > PART_BYTES) {
                count /= 2;
            }
            root.append(values, from, from + count, firstRow + from);
            root.flushFull();
            output.relieve();
        }
    }
}
