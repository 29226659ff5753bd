package io.monodon.catalog;

import io.monodon.access.Permit;
import io.monodon.base.ErrorCode;
import io.monodon.db.ReleaseRecord;
import jakarta.inject.Singleton;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/// The tags by which clients read releases. Such a tag cannot be moved or deleted while its release stands.
@Singleton
public final class ReleaseTags {
    /// The Lance version or Iceberg snapshot id that each release pins.
    public Map<String, Long> of(Permit table) {
        return ReleaseRecord.on(table.entry().id()).stream()
                .filter(ReleaseRecord.Pin::complete)
                .collect(Collectors.toMap(ReleaseRecord.Pin::release, ReleaseRecord.Pin::version));
    }

    /// Fails if a release, even one that is still being made, pins a table that is about to end.
    static void checkUnpinned(Permit table, String remedy) {
        List<String> releases = ReleaseRecord.on(table.entry().id()).stream()
                .limit(10)
                .map(pin -> "'" + pin.release() + "'")
                .toList();
        if (!releases.isEmpty()) {
            throw ErrorCode.INVALID_STATE.error("The dropped table %s belongs to the release %s; %s"
                    .formatted(table.name(), String.join(", ", releases), remedy));
        }
    }

    /// Fails if one of these tags is a release's.
    public void checkFree(Permit table, Collection<String> tags) {
        for (String release : tags.isEmpty() ? Set.<String>of() : of(table).keySet()) {
            if (tags.contains(release)) {
                throw ErrorCode.INVALID_STATE.error(
                        "The tag '%s' of %s belongs to a release; delete the release instead"
                                .formatted(release, table.name()));
            }
        }
    }
}
