package io.monodon.maintenance;

import io.monodon.model.Entry;
import io.monodon.model.Kind;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;

/// What unasked jobs do to an Iceberg table whose policy does not say `enabled`. They add no snapshot, which could make
/// an engine's commit fail: merging is left to [IcebergSmallFiles].
final class IcebergDefaults {
    /// A week of one commit a minute, in about 7 MB of metadata that each commit writes and each engine reads.
    static final int MOST_SNAPSHOTS = 10_000;

    private static final Duration SHORTEST_HISTORY = Duration.ofHours(1);

    private IcebergDefaults() {}

    /// Whether the step runs. Snapshots expire only in a table that was created with that default.
    static boolean runs(Step step, Entry table) {
        return table.kind() == Kind.ICEBERG_TABLE
                && (step == Step.EXPIRE_VERSIONS ? table.isCreatedWithExpiry() : step.deletes() && table.isMadeHere());
    }

    /// Whether any file may be an orphan, and not only an earlier metadata file. A folder that a client chose may hold
    /// other things.
    static boolean ownsEveryFile(Entry table) {
        return table.isCreatedWithExpiry() && !table.adopted();
    }

    /// A policy that says what to keep is obeyed, whatever that costs.
    static boolean limitsSnapshots(Entry table, Policy policy) {
        return table.isCreatedWithExpiry() && policy.enabled() == null && policy.keepFor() == null;
    }

    /// The later of `expiry` and the time since which the table has had its most snapshots.
    static Instant limited(Instant expiry, TableMetadata metadata) {
        long recent = Instant.now().minus(SHORTEST_HISTORY).toEpochMilli();
        return metadata.snapshots().stream()
                .map(Snapshot::timestampMillis)
                .sorted(Comparator.reverseOrder())
                .skip(MOST_SNAPSHOTS - 1)
                .map(time -> Instant.ofEpochMilli(Math.min(time, recent)))
                .findFirst()
                .filter(expiry::isBefore)
                .orElse(expiry);
    }
}
