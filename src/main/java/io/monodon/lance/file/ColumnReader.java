package io.monodon.lance.file;

import io.monodon.arrow.RowRanges;
import io.monodon.lance.encoding.ArrowValues;
import io.monodon.lance.encoding.ListValues;
import io.monodon.lance.encoding.Values;
import io.monodon.lance.encoding.VariableValues;
import io.monodon.lance.file.page.Fetch;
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
public final class ColumnReader {
    private final LocatedField root;

    /// A reader of a field, or of some of its children, wherever they lie. Making one reads nothing.
    ///
    /// @param locate gives the column of a field id, or null if no file has one; such a field reads as null
    public ColumnReader(LanceField field, IntFunction<@Nullable FileColumn> locate) {
        root = LocatedField.of(field, locate);
    }

    /// The values at these rows, in a new vector of the field's Arrow type.
    public FieldVector read(RowRanges rows, BufferAllocator allocator) {
        return guard(() -> {
            try (Values values = ArrowValues.builder(root.field().toArrow(), allocator)) {
                FieldRead.run(root, values, rows, allocator);
                return ArrowValues.toVector(values, root.field().toArrow(), allocator);
            }
        });
    }

    /// About how many bytes a row takes once decoded, for sizing batches.
    public long bytesPerRow() {
        return guard(() -> {
            Values shape = shape();
            return Math.max(1, shape.plainWidth() >= 0 ? shape.plainWidth() : (long) Math.ceil(rowBytes(root, shape)));
        });
    }

    private static double rowBytes(LocatedField located, Values shape) {
        FileColumn column = located.column();
        if (column != null && located.isLeaf()) {
            return LeafRead.rowBytes(located.field(), column, shape);
        }
        double bytes = shape instanceof ListValues || shape instanceof VariableValues ? 4 : 0;
        List<Values> shapes = shape.children();
        for (int i = 0; i < located.children().size(); i++) {
            bytes += rowBytes(located.children().get(i), shapes.get(i));
        }
        return Math.max(bytes, (double) shape.plainWidth());
    }

    /// The rows from `start` to `end` of a fixed-size list column as they lie in the file, so that a search copies
    /// nothing. Empty when some of them are compressed or may be null: use [#read] then.
    public Optional<List<PlainRows>> inPlace(long start, long end) {
        FileColumn column = root.column();
        long width = shape().plainWidth();
        if (column == null || width <= 0) {
            return Optional.empty();
        }
        return guard(() -> column.load().inPlace(new Fetch(column.file().stored()), RowRanges.of(start, end), width));
    }

    private Values shape() {
        return ArrowValues.builder(root.field().toArrow(), null);
    }

    private <T> T guard(FileErrors.Reading<T> reading) {
        FileReader file = root.firstFile();
        return FileErrors.guard(
                file == null ? "of " + root.field() : file.stored().name(), reading);
    }
}
