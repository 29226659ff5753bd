package io.monodon.lance.file;

import io.monodon.lance.encoding.Values;
import io.monodon.lance.proto.PageProto.PageLayout;
import io.monodon.lance.schema.LanceField;
import java.lang.foreign.MemorySegment;
import java.util.List;

/// The column of one leaf in version 2.1 or 2.2: its values, and the levels that say how they nest.
final class LeafWriter extends ColumnWriter {
    private final LeafPath path;
    private final PageWriter pageWriter;
    private PendingPage page;
    private long rowsWritten;

    private LeafWriter(LeafPath path, FileOutput output) {
        super(output, ORDINARY);
        this.path = path;
        pageWriter = new PageWriter(path.leaf(), output.version(), output.allocator(), this::addPage);
        page = newPage();
    }

    static FieldWriter forField(LanceField field, Values shape, FileOutput output) {
        List<LeafWriter> leaves = LeafPath.allOf(field, shape, output.version()).stream()
                .map(path -> new LeafWriter(path, output))
                .toList();
        return (values, rowCount, _) -> leaves.forEach(leaf -> leaf.write(values, rowCount));
    }

    private void write(Values root, int rowCount) {
        var shredder = new Shredder(path, root, output.blobs());
        takeInParts(
                new Rows() {
                    @Override
                    public long byteSize(int from, int to) {
                        return shredder.byteSize(from, to);
                    }

                    @Override
                    public void take(int from, int to) {
                        shredder.shred(from, to, page);
                    }
                },
                0,
                rowCount);
    }

    @Override
    void writeBuffered() {
        if (page.entryCount() > 0) {
            pageWriter.write(page);
        }
    }

    private void addPage(PageLayout layout, int rowCount, List<MemorySegment> buffers) {
        writePage(Envelopes.wrap(layout), rowsWritten, rowCount, buffers);
        rowsWritten += rowCount;
    }

    @Override
    void discard() {
        page.close();
        page = newPage();
    }

    private PendingPage newPage() {
        return new PendingPage(path, output.allocator());
    }
}
