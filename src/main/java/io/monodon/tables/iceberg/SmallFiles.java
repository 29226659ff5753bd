package io.monodon.tables.iceberg;

import io.monodon.model.Entry;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.TableMetadata;

/// Merges what small commits leave behind, between a commit and its reply. The reply then holds the merge's snapshots,
/// so a lone writer never loses a race to it. That matters, since some clients do not try a commit again, and no engine
/// can once the files that it was changing have been rewritten.
public interface SmallFiles {
    int COMMITS_PER_MERGE = 32;

    /// Does a bounded amount of work, as far as the table's policy allows, and never fails.
    void merge(Entry table);

    /// Whether a commit is one of those that a merge follows. Only one that adds a snapshot to the main branch can be,
    /// since a branch that is published by fast-forward must stay ahead of main.
    static boolean isDue(TableMetadata before, TableMetadata after) {
        Snapshot earlier = before.currentSnapshot();
        Snapshot head = after.currentSnapshot();
        return earlier != null
                && head != null
                && before.snapshot(head.snapshotId()) == null
                && count(head) / COMMITS_PER_MERGE > count(earlier) / COMMITS_PER_MERGE;
    }

    /// Format 1 does not number its commits.
    private static long count(Snapshot snapshot) {
        return snapshot.sequenceNumber() == 0
                ? Summaries.number(snapshot, SnapshotSummary.TOTAL_DATA_FILES_PROP)
                        .orElse(0L)
                : snapshot.sequenceNumber();
    }
}
