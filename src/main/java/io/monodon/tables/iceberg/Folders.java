package io.monodon.tables.iceberg;

import io.monodon.storage.Location;
import io.monodon.storage.ObjectStore;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.util.LocationUtil;

/// The folders that a table or view writes to, which are all checked and claimed like its location.
final class Folders {
    static final String NAMESPACE_LOCATION = "location";

    private static final String METADATA_PATH = TableProperties.WRITE_METADATA_LOCATION;
    private static final List<String> WRITE_PATHS = List.of(
            METADATA_PATH,
            TableProperties.WRITE_DATA_LOCATION,
            "write.object-storage.path",
            "write.folder-storage.path");

    private Folders() {}

    /// The location and then the write paths, as the document spells them.
    static List<String> named(Document document) {
        return Stream.concat(
                        Stream.of(document.location()),
                        WRITE_PATHS.stream().map(document.properties()::get).filter(Objects::nonNull))
                .toList();
    }

    /// The document's folders in normal form, without those that lie in `owned` or in one another.
    static List<String> unclaimed(Document document, List<ObjectStore> owned) {
        List<String> folders =
                named(document).stream().map(Location::normalize).distinct().toList();
        return folders.stream()
                .filter(folder -> holder(owned, folder).isEmpty())
                .filter(folder ->
                        folders.stream().noneMatch(other -> !other.equals(folder) && Location.contains(other, folder)))
                .toList();
    }

    /// The folders, in normal form, of those files that lie in none of `owned`.
    static List<String> outside(List<String> files, List<ObjectStore> owned) {
        return files.stream()
                .map(Location::normalize)
                .filter(file -> holder(owned, file).isEmpty())
                .map(file -> file.substring(0, file.lastIndexOf('/')))
                .distinct()
                .toList();
    }

    /// Where the document's metadata files go, as it spells that.
    static String metadataFolder(Document document) {
        String given = document.properties().get(METADATA_PATH);
        return given == null
                ? LocationUtil.stripTrailingSlash(document.location()) + "/metadata"
                : LocationUtil.stripTrailingSlash(given);
    }

    /// The store that holds a location in normal form.
    static Optional<ObjectStore> holder(List<ObjectStore> stores, String location) {
        return stores.stream()
                .filter(store -> Location.contains(store.location(), location))
                .findFirst();
    }

    /// The path in a store of a file that it holds.
    static String pathIn(ObjectStore store, String file) {
        return file.substring(Math.min(file.length(), store.location().length() + 1));
    }

    /// A folder as clients are told it. Without a scheme, engines would look on their default file system.
    static String uri(String folder) {
        return folder.startsWith("/") ? "file://" + folder : folder;
    }
}
