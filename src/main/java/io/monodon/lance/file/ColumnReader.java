package io.monodon.lance.file;

import io.monodon.arrow.RowRanges;
import io.monodon.lance.file.page.PlainRows;
import io.monodon.lance.schema.LanceField;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.FieldVector;
import org.jspecify.annotations.Nullable;

/// Reads one field, with all its children, at any rows. It is safe for several threads and valid while its source is
/// open.
public interface ColumnReader {
    /// A reader of a field, or of some of its children, wherever they lie. Making one reads nothing.
    ///
    /// @param locate gives the column of a field id, or null if no file has one; such a field reads as null
    static ColumnReader of(LanceField field, IntFunction<@Nullable FileColumn> locate) {
        return new FieldReader(LocatedField.of(field, locate));
    }

    /// The values at these rows, in a new vector of the field's Arrow type.
    FieldVector read(RowRanges rows, BufferAllocator allocator);

    /// About how many bytes a row takes once decoded, for sizing batches.
    long bytesPerRow();

    /// The rows from `start` to `end` of a fixed-size list column as they lie in the file, so that a search copies
    /// nothing. Empty when some of them are compressed or may be null: use [#read] then.
    Optional<List<PlainRows>> inPlace(long start, long end);
}
