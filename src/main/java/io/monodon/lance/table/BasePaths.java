package io.monodon.lance.table;

import io.monodon.storage.ObjectStore;

/// How a table reaches the folders outside its own that its manifests and blobs name.
public interface BasePaths {
    /// The store at a folder, to read from. Fails if that is not permitted.
    ObjectStore open(String location);

    /// Fails unless a row may refer to a file in the folder. Nothing is read, so this can be allowed where [#open] is
    /// not.
    default void checkReference(String location) {
        var _ = open(location);
    }
}
