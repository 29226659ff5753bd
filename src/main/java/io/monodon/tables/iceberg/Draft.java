package io.monodon.tables.iceberg;

import io.monodon.catalog.TableChange;
import io.monodon.storage.ObjectStore;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/// One table's or view's part in a commit, with its metadata already in storage.
///
/// @param base the metadata that it follows; null for a new entry
/// @param owned the entry's folders, as far as this commit needs them
/// @param written whether this commit wrote the file, and so may delete it
record Draft(
        TableChange change,
        UUID entryId,
        MetadataFiles.@Nullable Stored base,
        MetadataFiles.Stored result,
        List<ObjectStore> owned,
        boolean written) {}
