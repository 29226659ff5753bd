package io.monodon.usage;

import io.monodon.catalog.Quotas;
import io.monodon.catalog.StoredSizes;
import io.monodon.storage.Footprint;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// What a table takes in storage, or all the tables below a namespace do.
///
/// @param tables with views, and without those that are dropped
/// @param files those that make up `liveBytes`
/// @param liveBytes what the newest versions need
/// @param storedBytes all that the tables' folders hold: `liveBytes` and `heldBy`
/// @param counted when the table that was counted longest ago was
/// @param staleTables how many have changed since their counts. What was written since is in `storedBytes`
/// @param largest the tables below a namespace that store most
public record Usage(
        long tables,
        long rows,
        long files,
        long liveBytes,
        long storedFiles,
        long storedBytes,
        HeldBy heldBy,
        @Nullable Instant counted,
        long staleTables,
        List<Quotas.Placed> quotas,
        List<StoredSizes.Large> largest) {
    /// Bytes beyond the live ones. A file counts under the first of these that needs it.
    ///
    /// @param other uploads, files that wait for deletion, and those of writes that never committed
    public record HeldBy(long tags, long branches, long clones, long history, long droppedTables, long other) {}

    static Usage of(StoredSizes.Sum sum, List<Quotas.Placed> quotas, List<StoredSizes.Large> largest) {
        Footprint all = sum.all();
        long known = all.live().bytes()
                + all.tagBytes()
                + all.branchBytes()
                + all.cloneBytes()
                + all.historyBytes()
                + sum.droppedBytes();
        return new Usage(
                sum.tables(),
                all.rows(),
                all.live().files(),
                all.live().bytes(),
                all.stored().files(),
                all.stored().bytes(),
                new HeldBy(
                        all.tagBytes(),
                        all.branchBytes(),
                        all.cloneBytes(),
                        all.historyBytes(),
                        sum.droppedBytes(),
                        Math.max(0, all.stored().bytes() - known)),
                sum.oldest(),
                sum.staleTables(),
                quotas,
                largest);
    }
}
