package io.monodon.tables.iceberg;

import io.monodon.catalog.TableChange;
import io.monodon.storage.ObjectStore;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.iceberg.DataOperations;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.TableMetadata;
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
        boolean written) {
    /// The size of the data and delete files that its new snapshots say they add.
    long addedFileBytes() {
        return newSnapshots()
                .mapToLong(snapshot -> Summaries.number(snapshot, SnapshotSummary.ADDED_FILE_SIZE_PROP)
                        .orElse(0L))
                .sum();
    }

    /// Whether a new snapshot does more than delete or compact. Deleting rows by copying the others leaves fewer.
    boolean addsRows() {
        return newSnapshots().anyMatch(snapshot -> switch (String.valueOf(snapshot.operation())) {
            case DataOperations.REPLACE, DataOperations.DELETE -> false;
            case DataOperations.OVERWRITE ->
                Summaries.number(snapshot, SnapshotSummary.ADDED_RECORDS_PROP).orElse(0L)
                        >= Math.max(
                                1,
                                Summaries.number(snapshot, SnapshotSummary.DELETED_RECORDS_PROP)
                                        .orElse(0L));
            default -> true;
        });
    }

    private Stream<Snapshot> newSnapshots() {
        if (!(result.document() instanceof Document.OfTable(TableMetadata after))) {
            return Stream.empty();
        }
        TableMetadata before =
                base != null && base.document() instanceof Document.OfTable table ? table.metadata() : null;
        return after.snapshots().stream()
                .filter(snapshot -> before == null || before.snapshot(snapshot.snapshotId()) == null);
    }
}
