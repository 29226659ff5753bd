package io.monodon.lance.file;

import io.monodon.lance.encoding.Malformed;
import io.monodon.lance.file.blob.BlobFiles;
import io.monodon.lance.file.page.PageSource;
import io.monodon.lance.proto.ContainerProto.StoredPage;
import io.monodon.lance.schema.LanceField;
import io.monodon.storage.ByteRange;
import java.util.ArrayList;

/// One of a file's columns, by the index that a manifest lists beside a field id.
public record FileColumn(FileReader file, int index, BlobFiles.Managed managed) {
    public FileColumn(FileReader file, int index) {
        this(file, index, BlobFiles.Managed.NONE);
    }

    BlobFiles blobs() {
        return file.blobs(managed);
    }

    Column load() {
        return file.load(index);
    }

    /// The field as it was written, which may have more children than the table has now.
    LanceField field() {
        return file.fieldOf(index);
    }

    PageSource sourceOf(StoredPage page) {
        var buffers = new ArrayList<ByteRange>();
        for (int i = 0; i < page.getBufferPositionsCount(); i++) {
            file.stored().checkRange(page.getBufferPositions(i), page.getBufferSizes(i));
            buffers.add(new ByteRange(page.getBufferPositions(i), page.getBufferSizes(i)));
        }
        Malformed.require(page.getRowCount() >= 0, "a page's row count is out of range");
        return new PageSource(file.stored(), this::field, file::retain, page.getRowCount(), buffers);
    }
}
