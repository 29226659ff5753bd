package io.monodon.lance.file;

import io.monodon.arrow.RowRanges;
import io.monodon.lance.encoding.ArrowValues;
import io.monodon.lance.encoding.StructValues;
import io.monodon.lance.encoding.Values;
import io.monodon.lance.encoding.VariableValues;
import io.monodon.lance.file.blob.BlobDescriptor;
import io.monodon.lance.file.blob.BlobRead;
import io.monodon.lance.file.page.Assembler;
import io.monodon.lance.file.page.Fetch;
import io.monodon.lance.schema.Blobs;
import io.monodon.lance.schema.LanceField;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.arrow.memory.BufferAllocator;
import org.jspecify.annotations.Nullable;

/// One read of one column. A packed struct is decoded whole, and the wanted children are then picked from it. Blobs
/// are decoded as descriptors, and their bytes are then loaded if they are wanted.
final class LeafRead implements AutoCloseable {
    /// The most that is allocated on the strength of an estimate.
    private static final long MOST_BYTES_AHEAD = 4 << 20;

    private final LanceField field;
    private final FileColumn column;
    private final RowRanges rows;
    private final Values target;
    /// The values as the column holds them, which are the target unless they need converting.
    private final Values stored;

    private final Assembler assembler;

    LeafRead(
            LanceField field,
            FileColumn column,
            Values target,
            RowRanges rows,
            List<Assembler.Target> above,
            @Nullable BufferAllocator allocator) {
        this.field = field;
        this.column = column;
        this.rows = rows;
        this.target = target;
        stored = storedBuilder(field, column, target, allocator);
        assembler = new Assembler(stored, above);
    }

    private static Values storedBuilder(
            LanceField field, FileColumn column, Values target, @Nullable BufferAllocator allocator) {
        if (Blobs.isBlob(field)) {
            return Blobs.isDescriptor(field) ? target : BlobDescriptor.builder(field, allocator);
        }
        return target instanceof StructValues
                        && !field.children().equals(column.field().children())
                ? ArrowValues.builder(column.field().toArrow(), allocator)
                : target;
    }

    static double rowBytes(LanceField field, FileColumn column, Values shape) {
        Values stored = storedBuilder(field, column, shape, null);
        double rowCount = (double) Math.max(1, column.file().rowCount());
        if (stored != shape && Blobs.isBlob(field)) {
            return (double) column.load().largestBlob(new Fetch(column.file().stored()), stored.as(StructValues.class));
        }
        return column.load().peakBytes(stored) / rowCount;
    }

    FileReader file() {
        return column.file();
    }

    RowRanges itemRows() {
        return assembler.itemRows().build();
    }

    void plan(Fetch fetch) {
        column.load().plan(fetch, rows);
    }

    void read(Fetch fetch) {
        if (stored instanceof StructValues struct && struct.children().isEmpty()) {
            // Its pages claim that all rows are null, but Lance stores only empty structs that are not.
            assembler.addValid(rows.rowCount());
            return;
        }
        if (stored instanceof VariableValues strings && rows.rowCount() > 1) {
            double expected = rowBytes(field, column, stored) * rows.rowCount();
            strings.data().expect((long) Math.min(expected, MOST_BYTES_AHEAD));
        }
        column.load().read(fetch, rows, assembler);
        if (stored != target && Blobs.isBlob(field)) {
            BlobRead.load(column.blobs(), stored.as(StructValues.class), field, target);
        } else if (stored != target) {
            pickChildren();
        }
    }

    private void pickChildren() {
        LanceField written = column.field();
        int count = stored.count();
        target.validity().append(stored.validity(), 0, count);
        for (int i = 0; i < field.children().size(); i++) {
            LanceField child = field.children().get(i);
            // A file keeps the ids that it was written with, which a commit may have changed.
            int source = IntStream.range(0, written.children().size())
                    .filter(j -> written.id() == field.id()
                            ? written.children().get(j).id() == child.id()
                            : written.children().get(j).name().equals(child.name()))
                    .findFirst()
                    .orElse(-1);
            Values values = target.children().get(i);
            if (source < 0) {
                values.appendNulls(count);
            } else {
                values.appendWithValidity(stored.children().get(source), 0, count);
            }
        }
    }

    @Override
    public void close() {
        if (stored != target) {
            stored.close();
        }
    }
}
