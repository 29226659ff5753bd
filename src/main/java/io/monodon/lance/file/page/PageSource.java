package io.monodon.lance.file.page;

import io.monodon.lance.schema.LanceField;
import io.monodon.storage.ByteRange;
import io.monodon.storage.StoredFile;
import java.util.List;
import java.util.function.LongConsumer;
import java.util.function.Supplier;

/// Where a page lies.
///
/// @param field gives the column's field as it was written
/// @param retained counts the bytes of decoded metadata that the page keeps
public record PageSource(
        StoredFile file, Supplier<LanceField> field, LongConsumer retained, long rowCount, List<ByteRange> buffers) {
    public ByteRange buffer(int index) {
        return buffers.get(index);
    }

    public long storedBytes() {
        return buffers.stream().mapToLong(ByteRange::length).sum();
    }
}
