package io.monodon.lance.file.v20;

import io.monodon.lance.encoding.Values;
import io.monodon.lance.file.page.FileOutput;
import io.monodon.lance.proto.ArrayProto.ArrayLayout;
import io.monodon.lance.schema.LanceField;
import java.util.List;

/// The column of a struct in version 2.0, which holds only its length.
final class ArrayStructWriter extends ArrayColumnWriter {
    private static final ArrayLayout HEADER = ArrayLayout.newBuilder()
            .setStructHeader(ArrayLayout.StructHeader.getDefaultInstance())
            .build();

    private long length;

    ArrayStructWriter(LanceField field, String name, FileOutput output) {
        super(field, name, output, ORDINARY);
    }

    @Override
    void appendValid(Values values, int from, int to, long row) {
        length += to - from;
        for (int i = 0; i < children.size(); i++) {
            children.get(i).append(values.children().get(i), from, to, row);
        }
    }

    @Override
    public void writeBuffered() {}

    /// Upstream expects exactly one page.
    @Override
    public void finish() {
        writePage(HEADER, length, List.of());
    }
}
