package io.monodon.lance.table;

import io.monodon.base.ErrorCode;
import io.monodon.lance.file.ColumnReader;
import io.monodon.lance.file.FileColumn;
import io.monodon.lance.file.FileReader;
import io.monodon.lance.proto.TableProto.DataFile;
import io.monodon.lance.schema.LanceField;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/// The columns of one fragment. It opens only the data files that are asked for, and holds them until it is closed.
/// Several threads may use it.
public final class FragmentReader implements AutoCloseable {
    private final Snapshot snapshot;
    private final TableFragment fragment;
    private final @Nullable FileReader[] files;

    FragmentReader(Snapshot snapshot, TableFragment fragment) {
        this.snapshot = snapshot;
        this.fragment = fragment;
        files = new FileReader[fragment.stored().getFilesCount()];
    }

    public TableFragment fragment() {
        return fragment;
    }

    /// Reads a field by physical offset, so deleted rows too. A field in none of the files reads as null.
    public ColumnReader column(LanceField field) {
        snapshot.checkClear(field.name());
        return new ColumnReader(field, this::locate);
    }

    /// The data file that holds a field, if any does.
    public @Nullable DataFile fileOf(int fieldId) {
        TableFragment.Place place = fragment.placeOf(fieldId);
        return place == null ? null : fragment.stored().getFiles(place.file());
    }

    public @Nullable FileColumn locate(int fieldId) {
        TableFragment.Place place = fragment.placeOf(fieldId);
        if (place == null) {
            return null;
        }
        DataFile stored = fragment.stored().getFiles(place.file());
        return new FileColumn(file(place.file()), place.column(), blob -> ManagedBlobs.open(snapshot, stored, blob));
    }

    private synchronized FileReader file(int index) {
        FileReader reader = files[index];
        DataFile file = fragment.stored().getFiles(index);
        if (reader == null) {
            reader = snapshot.files().cache().reader(snapshot.folderOf(file), file.getPath(), file.getSize());
            files[index] = reader;
        }
        if (reader.rowCount() != fragment.physicalRows()) {
            throw ErrorCode.DAMAGED_FILE.error("File %s has %d rows, but its fragment has %d"
                    .formatted(file.getPath(), reader.rowCount(), fragment.physicalRows()));
        }
        return reader;
    }

    @Override
    public synchronized void close() {
        Arrays.stream(files).filter(Objects::nonNull).forEach(FileReader::close);
        Arrays.fill(files, null);
    }
}
