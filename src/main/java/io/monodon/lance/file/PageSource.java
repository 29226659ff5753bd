package io.monodon.lance.file;

import static io.monodon.lance.encoding.Malformed.require;

import io.monodon.lance.proto.ContainerProto.StoredPage;
import io.monodon.storage.ByteRange;
import java.util.ArrayList;
import java.util.List;

/// Where a page lies.
record PageSource(FileColumn column, long rowCount, List<ByteRange> buffers) {
    static PageSource of(FileColumn column, StoredPage page) {
        var buffers = new ArrayList<ByteRange>();
        for (int i = 0; i < page.getBufferPositionsCount(); i++) {
            column.file().stored().checkRange(page.getBufferPositions(i), page.getBufferSizes(i));
            buffers.add(new ByteRange(page.getBufferPositions(i), page.getBufferSizes(i)));
        }
        require(page.getRowCount() >= 0, "a page's row count is out of range");
        return new PageSource(column, page.getRowCount(), buffers);
    }

    ByteRange buffer(int index) {
        return buffers.get(index);
    }

    long storedBytes() {
        return buffers.stream().mapToLong(ByteRange::length).sum();
    }

    /// Counts decoded metadata that the page keeps.
    void retain(long bytes) {
        column.file().retain(bytes);
    }
}
