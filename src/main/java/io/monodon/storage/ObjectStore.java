package io.monodon.storage;

import io.monodon.base.ErrorCode;
import io.monodon.base.MonodonException;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.LongConsumer;

/// The objects below one location. Paths are relative and `/`-separated, and none can leave the location.
///
/// A write has reached stable storage when it returns. A missing object fails with `FILE_NOT_FOUND` and a store
/// that does not answer with `UNAVAILABLE`.
public interface ObjectStore {
    /// In the normal form of a [Location].
    String location();

    /// The same for all stores below one storage root.
    StorageProvider provider();

    /// The store confined to a folder of this one.
    ObjectStore child(String folder);

    /// The same store, which tells `meter` the size of each object that it or a child writes.
    ObjectStore metered(LongConsumer meter);

    /// Opens an immutable object for range reads. Passing its size, or 0 if unknown, can save a request.
    StoredFile open(String path, long size);

    /// All of a small object.
    Optional<byte[]> find(String path);

    default byte[] read(String path) {
        return find(path).orElseThrow(() -> missing(path));
    }

    Optional<ObjectInfo> stat(String path);

    /// Every object below a folder (`""` for all), at any depth and in no set order, with paths relative to this store.
    List<ObjectInfo> list(String folder);

    /// Whether there is no object at any depth.
    boolean isEmpty();

    /// The first names in a folder without subfolders, in ascending order. This is cheaper than [#list].
    default List<String> firstNames(String folder, int limit) {
        return list(folder).stream()
                .map(object -> object.path().substring(folder.length() + 1))
                .sorted()
                .limit(limit)
                .toList();
    }

    /// A number that changes when a name directly in the folder comes or goes. Empty where only a listing can tell.
    default OptionalLong changeStamp(String folder) {
        return OptionalLong.empty();
    }

    /// Starts an object under a name that nobody else uses.
    ObjectWriter create(String path);

    /// Creates or replaces an object, all at once.
    void put(String path, byte[] bytes);

    /// Creates an object all at once, or returns false when the name is taken.
    boolean putIfAbsent(String path, byte[] bytes);

    /// Begins what it can of a [#putIfAbsent], beside the caller's next step. Nobody sees the object yet.
    default Staged stage(String path, byte[] bytes) {
        return () -> putIfAbsent(path, bytes);
    }

    /// An object that can be published once. Closing frees what was not published.
    interface Staged extends AutoCloseable {
        /// Returns false when the name is taken.
        boolean publish();

        @Override
        default void close() {}
    }

    /// Makes an empty folder, where storage has such things.
    default void createFolder(String folder) {}

    /// Deletes an object if it exists.
    void delete(String path);

    /// Deletes every object below a folder (`""` for all).
    void deleteFolder(String folder);

    /// Deletes what writes that were cut short before a time have left, and no listing shows.
    default void deleteUnfinished(Instant before) {}

    /// Whether each call waits for a network, so that calls are best made side by side.
    default boolean isRemote() {
        return false;
    }

    /// Fails if writes to this store are known to be unsafe, as they then will.
    default void checkWritable() {}

    default MonodonException missing(String path) {
        return ErrorCode.FILE_NOT_FOUND.error("File " + location() + "/" + path + " does not exist");
    }

    /// Returns a path after checking that it stays below a store's location.
    static String checked(String path) {
        for (String segment : path.split("/", -1)) {
            if (segment.isEmpty() || segment.equals(".") || segment.equals("..") || segment.indexOf(0) >= 0) {
                throw ErrorCode.INVALID_INPUT.error("'" + path + "' is not a plain relative path");
            }
        }
        return path;
    }

    /// Fails unless the store answers.
    default void probe() {
        var _ = isEmpty();
    }
}
