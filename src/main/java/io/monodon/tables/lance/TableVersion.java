package io.monodon.tables.lance;

import io.monodon.access.Permit;
import java.util.Map;

/// A version as native clients know it.
///
/// @param manifestPath relative to the bucket, or to the file system's root
public record TableVersion(long version, String manifestPath, long manifestSize, VersionSummary summary) {
    /// A restricted caller learns only its number and its time.
    TableVersion shownTo(Permit permit) {
        return permit.isRestricted()
                ? new TableVersion(version, "", 0, new VersionSummary(summary.committedAt(), Map.of()))
                : this;
    }
}
