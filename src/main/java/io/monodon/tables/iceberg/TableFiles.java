package io.monodon.tables.iceberg;

import io.monodon.access.Permit;
import io.monodon.base.ErrorCode;
import io.monodon.base.MonodonException;
import io.monodon.catalog.Locations;
import io.monodon.catalog.StorageRoots;
import io.monodon.storage.ObjectStore;
import java.util.List;
import org.apache.iceberg.inmemory.InMemoryInputFile;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;

/// What Iceberg's library may do with storage on one table's behalf. Metadata can point anywhere, so it reads only
/// what the permit reaches, and deletes only inside the table's own folders.
final class TableFiles implements FileIO {
    /// Of a metadata file, manifest list or manifest.
    static final int LARGEST_FILE = 256 << 20;

    private final Locations locations;
    private final Permit permit;
    private final List<ObjectStore> owned;

    TableFiles(Locations locations, Permit permit, List<ObjectStore> owned) {
        this.locations = locations;
        this.permit = permit;
        this.owned = owned;
    }

    byte[] read(String location) {
        String file = StorageRoots.normalize(location);
        ObjectStore store = Folders.holder(owned, file)
                .orElseGet(() -> locations.openReferenced(permit, file.substring(0, file.lastIndexOf('/'))));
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
    public OutputFile newOutputFile(String location) {
        throw new UnsupportedOperationException("The catalog writes only metadata files, and not through this");
    }

    @Override
    public void deleteFile(String location) {
        String file = StorageRoots.normalize(location);
        Folders.holder(owned, file).ifPresent(store -> store.delete(Folders.pathIn(store, file)));
    }
}
