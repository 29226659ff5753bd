package io.monodon.lance.file.page;

import io.monodon.lance.encoding.Bytes;
import io.monodon.lance.proto.ContainerProto.ColumnKind;
import io.monodon.lance.proto.ContainerProto.Envelope;
import io.monodon.lance.proto.ContainerProto.StoredColumn;
import io.monodon.lance.proto.ContainerProto.StoredPage;
import io.monodon.storage.ByteRange;
import java.lang.foreign.MemorySegment;
import java.util.List;

/// Gathers the values of one column and writes them a page at a time.
public abstract class ColumnWriter {
    public static final ColumnKind ORDINARY = ColumnKind.newBuilder()
            .setOrdinary(ColumnKind.Ordinary.getDefaultInstance())
            .build();

    private static final long PAGE_BYTES = 8 << 20;

    public final FileOutput output;
    /// The column's message. Each page is appended as a message of its own, which is how protobuf merges them.
    private final Bytes metadata = new Bytes(null);

    private long buffered;
    private boolean hasPages;

    public ColumnWriter(FileOutput output, ColumnKind kind) {
        this.output = output;
        describe(StoredColumn.newBuilder().setKind(Envelopes.wrap(kind)));
        output.add(this);
    }

    /// How many more bytes the current page should take.
    public final long room() {
        return Math.min(PAGE_BYTES, output.bufferLimit()) - buffered;
    }

    public final void account(long bytes) {
        buffered += bytes;
        output.account(bytes);
    }

    public final long buffered() {
        return buffered;
    }

    public final void flush() {
        writeBuffered();
        discard();
        account(-buffered);
    }

    public void finish() {
        flush();
    }

    /// Writes the values in memory, if there are any, as one page or more.
    public abstract void writeBuffered();

    /// Frees the values in memory.
    public abstract void discard();

    public final void writePage(Envelope layout, long firstRow, long rowCount, List<MemorySegment> buffers) {
        var page =
                StoredPage.newBuilder().setLayout(layout).setFirstRow(firstRow).setRowCount(rowCount);
        for (MemorySegment buffer : buffers) {
            ByteRange range = output.writeBuffer(buffer);
            page.addBufferPositions(range.position()).addBufferSizes(range.length());
        }
        describe(StoredColumn.newBuilder().addPages(page));
        hasPages = true;
    }

    public final boolean hasPages() {
        return hasPages;
    }

    private void describe(StoredColumn.Builder part) {
        metadata.append(MemorySegment.ofArray(part.build().toByteArray()));
    }

    final MemorySegment metadata() {
        return metadata.contents();
    }
}
