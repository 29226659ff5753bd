package io.monodon.tables.iceberg;

import io.monodon.access.Permit;
import io.monodon.base.ErrorCode;
import io.monodon.base.MonodonException;
import io.monodon.catalog.Locations;
import io.monodon.storage.Location;
import io.monodon.storage.ObjectStore;
import java.util.List;
import java.util.function.Function;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.inmemory.InMemoryInputFile;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;

/// What Iceberg's library may do with storage on one table's behalf. Metadata can point anywhere, so it reads only
/// what the permit reaches, and changes only the table's own folders.
final class TableFiles implements FileIO {
    /// Of a metadata file, manifest list or manifest.
    static final int LARGEST_FILE = 256 << 20;

    private final List<ObjectStore> owned;
    private final Function<String, ObjectStore> elsewhere;

    TableFiles(Locations locations, Permit permit, List<ObjectStore> owned) {
        this(owned, folder -> locations.openReferenced(permit, folder));
    }

    private TableFiles(List<ObjectStore> owned, Function<String, ObjectStore> elsewhere) {
        this.owned = owned;
        this.elsewhere = elsewhere;
    }

    /// Reads nothing outside the table's own folders either.
    static TableFiles confined(List<ObjectStore> owned) {
        return new TableFiles(owned, folder -> {
            throw outside(folder);
        });
    }

    private static MonodonException outside(String location) {
        return ErrorCode.FORBIDDEN.error("The metadata points to " + location + ", outside the table's folders");
    }

    private ObjectStore storeOf(String file) {
        return Folders.holder(owned, file).orElseGet(() -> elsewhere.apply(file.substring(0, file.lastIndexOf('/'))));
    }

    byte[] read(String location) {
        String file = Location.normalize(location);
        ObjectStore store = storeOf(file);
        String path = Folders.pathIn(store, file);
        long size = store.stat(path).orElseThrow(() -> missing(location)).size();
        if (size > LARGEST_FILE) {
            throw tooLarge(location);
        }
        return store.read(path);
    }

    static MonodonException missing(String location) {
        return ErrorCode.FILE_NOT_FOUND.error(
                "Failed to open input stream for file: " + location + " (it does not exist)");
    }

    static MonodonException tooLarge(String location) {
        return ErrorCode.LIMIT_EXCEEDED.error(
                "File " + location + " is over the limit of " + LARGEST_FILE + " bytes for metadata");
    }

    @Override
    public InputFile newInputFile(String location) {
        return new InMemoryInputFile(location, read(location));
    }

    @Override
    public InputFile newInputFile(DataFile file) {
        return streamed(file);
    }

    @Override
    public InputFile newInputFile(DeleteFile file) {
        return streamed(file);
    }

    private InputFile streamed(ContentFile<?> content) {
        String file = Location.normalize(content.location());
        ObjectStore store = storeOf(file);
        return new StoredInput(content.location(), store, Folders.pathIn(store, file), content.fileSizeInBytes());
    }

    @Override
    public OutputFile newOutputFile(String location) {
        String file = Location.normalize(location);
        ObjectStore store = Folders.holder(owned, file).orElseThrow(() -> outside(location));
        return new StoredOutput(location, store, Folders.pathIn(store, file));
    }

    @Override
    public void deleteFile(String location) {
        String file = Location.normalize(location);
        Folders.holder(owned, file).ifPresent(store -> store.delete(Folders.pathIn(store, file)));
    }
}
