package io.monodon.lance.file.v20;

import io.monodon.lance.encoding.ListValues;
import io.monodon.lance.encoding.StructValues;
import io.monodon.lance.encoding.Values;
import io.monodon.lance.file.blob.BlobWriter;
import io.monodon.lance.file.page.ColumnFields;
import io.monodon.lance.file.page.ColumnWriter;
import io.monodon.lance.file.page.Envelopes;
import io.monodon.lance.file.page.FieldWriter;
import io.monodon.lance.file.page.FileOutput;
import io.monodon.lance.file.page.FileVersion;
import io.monodon.lance.file.page.StorableTypes;
import io.monodon.lance.proto.ArrayProto.ArrayLayout;
import io.monodon.lance.proto.ContainerProto.ColumnKind;
import io.monodon.lance.schema.LanceField;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;

/// The column of one field in version 2.0.
public abstract class ArrayColumnWriter extends ColumnWriter {
    /// Columns are flushed only between parts of this size, when all of them end at the same row.
    private static final long PART_BYTES = 1 << 20;

    final LanceField field;
    /// The dotted name, for messages.
    final String name;

    final List<ArrayColumnWriter> children = new ArrayList<>();
    private long firstRow = -1;

    ArrayColumnWriter(LanceField field, String name, FileOutput output, ColumnKind kind) {
        super(output, kind);
        this.field = field;
        this.name = name;
    }

    /// Gives the field and each field below it a column.
    public static FieldWriter forField(LanceField field, Values shape, FileOutput output, BlobWriter blobs) {
        return of(field, field.name(), shape, output, blobs)::writeRows;
    }

    private static ArrayColumnWriter of(
            LanceField field, String name, Values shape, FileOutput output, BlobWriter blobs) {
        StorableTypes.check(field, shape, FileVersion.V2_0);
        if (ColumnFields.isLeaf(field)
                && !(shape instanceof StructValues struct && struct.children().isEmpty())) {
            return new ArrayLeafWriter(field, name, shape, output, blobs);
        }
        ArrayColumnWriter writer = shape instanceof ListValues
                ? new ArrayListWriter(field, name, output)
                : new ArrayStructWriter(field, name, output);
        for (int i = 0; i < field.children().size(); i++) {
            LanceField child = field.children().get(i);
            writer.children.add(
                    of(child, name + "." + child.name(), shape.children().get(i), output, blobs));
        }
        return writer;
    }

    private void writeRows(Values values, int rowCount, long row) {
        for (int from = 0, count; from < rowCount; from += count) {
            count = (int) Math.min(rowCount - from, PART_BYTES);
            while (count > 1 && values.byteSize(from, from + count) > PART_BYTES) {
                count /= 2;
            }
            append(values, from, from + count, row + from);
            flushFull();
            output.relieve();
        }
    }

    /// @param row a row of the file that is not after these values
    final void append(Values values, int from, int to, long row) {
        firstRow = firstRow < 0 ? row : firstRow;
        for (int start = from, end; start < to; start = end) {
            end = values.validity().runEnd(start, to);
            if (values.validity().get(start)) {
                appendValid(values, start, end, row);
            } else if (!field.nullable()) {
                throw StorableTypes.nullInRequired(name);
            } else if (values instanceof StructValues) {
                throw StorableTypes.refusal(name, "has a null struct, which needs file version 2.1 or later");
            } else {
                appendNulls(end - start);
            }
        }
    }

    abstract void appendValid(Values values, int from, int to, long row);

    void appendNulls(int count) {}

    private void flushFull() {
        if (room() <= 0) {
            flush();
        }
        children.forEach(ArrayColumnWriter::flushFull);
    }

    final void writePage(ArrayLayout layout, long rowCount, List<MemorySegment> buffers) {
        writePage(Envelopes.wrap(layout), Math.max(0, firstRow), rowCount, buffers);
    }

    @Override
    public void discard() {
        firstRow = -1;
    }
}
