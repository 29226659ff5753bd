package io.monodon.lance.file.v21;

import io.monodon.lance.encoding.ArrowValues;
import io.monodon.lance.encoding.Values;
import io.monodon.lance.file.blob.BlobWriter;
import io.monodon.lance.file.page.ColumnWriter;
import io.monodon.lance.file.page.Envelopes;
import io.monodon.lance.file.page.FieldWriter;
import io.monodon.lance.file.page.FileOutput;
import io.monodon.lance.file.page.FileVersion;
import io.monodon.lance.proto.PageProto.PageLayout;
import io.monodon.lance.schema.LanceField;
import java.lang.foreign.MemorySegment;
import java.util.List;

/// The column of one leaf in version 2.1 or 2.2: its values, and the levels that say how they nest.
public final class LeafWriter extends ColumnWriter {
    private final LeafPath path;
    private final BlobWriter blobs;
    private final PageWriter pageWriter;
    private PendingPage page;
    private long rowsWritten;

    private LeafWriter(LeafPath path, FileOutput output, BlobWriter blobs) {
        super(output, ORDINARY);
        this.path = path;
        this.blobs = blobs;
        pageWriter = new PageWriter(path.leaf(), output.version(), output.allocator(), this::addPage);
        page = new PendingPage(path, output.allocator());
    }

    public static void checkStorable(LanceField field, FileVersion version) {
        LeafPath.allOf(field, ArrowValues.builder(field.toArrow(), null), version);
    }

    public static FieldWriter forField(LanceField field, Values shape, FileOutput output, BlobWriter blobs) {
        List<LeafWriter> leaves = LeafPath.allOf(field, shape, output.version()).stream()
                .map(path -> new LeafWriter(path, output, blobs))
                .toList();
        return (values, rowCount, _) -> leaves.forEach(leaf -> leaf.write(values, rowCount));
    }

    /// Takes the rows in parts that fit the current page, so that no batch is too large.
    private void write(Values root, int rowCount) {
        var shredder = new Shredder(path, root, blobs);
        for (int start = 0; start < rowCount; ) {
            int count = rowCount - start;
            long size = shredder.byteSize(start, rowCount);
            while (count > 1 && size > room()) {
                count /= 2;
                size = shredder.byteSize(start, start + count);
            }
            if (size > room() && buffered() > 0) {
                flush();
                continue;
            }
            shredder.shred(start, start + count, page);
            start += count;
            account(size);
            output.relieve();
        }
    }

    @Override
    public void writeBuffered() {
        if (page.entryCount() > 0) {
            pageWriter.write(page);
        }
    }

    private void addPage(PageLayout layout, int rowCount, List<MemorySegment> buffers) {
        writePage(Envelopes.wrap(layout), rowsWritten, rowCount, buffers);
        rowsWritten += rowCount;
    }

    @Override
    public void discard() {
        page.close();
        page = new PendingPage(path, output.allocator());
    }
}
