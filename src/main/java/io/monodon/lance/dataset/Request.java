package io.monodon.lance.dataset;

import io.monodon.lance.table.Conflicts;
import io.monodon.lance.table.Snapshot;
import io.monodon.lance.table.Versions;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.LongStream;

/// A request that must apply once. Its id goes into its transaction, so the commit and the record of it are one write.
/// Of two copies that run at once, one is redone, and then finds the other.
///
/// @param since the table's version when the request first arrived
record Request(UUID id, long since) {
    Change mark(Change change) {
        return new Change(
                change.transaction().toBuilder()
                        .putProperties(Conflicts.REQUEST, id.toString())
                        .build(),
                change.keyed());
    }

    /// The version, up to `latest`, that this request has made.
    Optional<Snapshot> findIn(Snapshot latest) {
        var versions = new Versions(latest.files());
        return LongStream.rangeClosed(since + 1, latest.version())
                .mapToObj(versions::find)
                .flatMap(Optional::stream)
                .filter(manifest -> versions.transaction(manifest)
                        .filter(made ->
                                id.toString().equals(made.getPropertiesMap().get(Conflicts.REQUEST)))
                        .isPresent())
                .findFirst()
                .map(manifest -> new Snapshot(latest.files(), manifest));
    }
}
