package io.monodon.lance.file;

import io.monodon.arrow.RowRanges;
import io.monodon.lance.encoding.ArrowValues;
import io.monodon.lance.encoding.StructValues;
import io.monodon.lance.encoding.Values;
import io.monodon.lance.file.blob.BlobBatch;
import io.monodon.lance.file.blob.BlobDescriptor;
import io.monodon.lance.file.blob.BlobFiles;
import io.monodon.lance.schema.Blobs;
import io.monodon.lance.schema.LanceField;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/// The blobs of one field in one file. The field may lie within structs, but not within a list.
public final class BlobColumn {
    private final LocatedField root;
    private final @Nullable FileColumn column;

    /// @param field a top-level field, cut down to the one child at each level that leads to the blob
    public BlobColumn(LanceField field, IntFunction<@Nullable FileColumn> locate) {
        root = LocatedField.of(Blobs.described(field), locate);
        LocatedField leaf = root;
        while (!leaf.children().isEmpty()) {
            leaf = leaf.children().getFirst();
        }
        column = leaf.column();
    }

    /// Where the blob of each row lies, or nothing for a null.
    public List<Optional<BlobBatch.Place>> locate(RowRanges rows) {
        if (column == null) {
            return Collections.nCopies(rows.rowCount(), Optional.empty());
        }
        FileReader file = column.file();
        BlobFiles files = column.blobs();
        return FileErrors.guard(file.stored().name(), () -> {
            Values values = ArrowValues.builder(root.field().toArrow(), null);
            FieldRead.run(root, values, rows, null);
            for (LocatedField step = root;
                    !step.children().isEmpty();
                    step = step.children().getFirst()) {
                values = values.children().getFirst();
            }
            return BlobDescriptor.all(values.as(StructValues.class)).stream()
                    .map(row -> row.map(blob -> new BlobBatch.Place(files, blob)))
                    .toList();
        });
    }
}
