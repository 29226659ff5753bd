package io.monodon.lance.file;

import static java.util.Objects.requireNonNull;

import io.monodon.arrow.RowRanges;
import io.monodon.lance.encoding.ArrowValues;
import io.monodon.lance.encoding.StructValues;
import io.monodon.lance.encoding.Values;
import io.monodon.lance.schema.LanceField;
import io.monodon.storage.ByteRange;
import io.monodon.storage.StoredFile;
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
    public List<Optional<BlobDescriptor>> describe(RowRanges rows) {
        if (column == null) {
            return Collections.nCopies(rows.rowCount(), Optional.empty());
        }
        FileReader file = column.file();
        return Damage.guard(file.stored().name(), () -> {
            Values values = ArrowValues.builder(root.field().toArrow(), null);
            FieldRead.run(root, values, rows, null);
            for (LocatedField step = root;
                    !step.children().isEmpty();
                    step = step.children().getFirst()) {
                values = LocatedField.childValues(values).getFirst();
            }
            return BlobRead.descriptors(values.as(StructValues.class));
        });
    }

    /// Opens a blob that [#describe] gave. It stays valid after the file's other holders have closed it.
    public Blob open(BlobDescriptor blob, Blob.Resolver external) {
        FileReader file = requireNonNull(column).file();
        var range = new ByteRange(blob.position(), blob.size());
        if (blob.kind() == BlobDescriptor.Kind.INLINE) {
            if (!file.tryRetain()) {
                throw new IllegalStateException("File " + file.stored().name() + " is closed");
            }
            return new Blob(file.stored(), range, file::close);
        }
        if (blob.kind() != BlobDescriptor.Kind.EXTERNAL) {
            StoredFile side = file.openSideFile(blob.id());
            return new Blob(side, range, side::close);
        }
        StoredFile object = external.open(blob.id(), blob.uri());
        long size = blob.size() == 0 ? object.size() - blob.position() : blob.size();
        return new Blob(object, new ByteRange(blob.position(), size), object::close);
    }
}
