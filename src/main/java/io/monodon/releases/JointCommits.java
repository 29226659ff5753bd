package io.monodon.releases;

import static java.util.Objects.requireNonNull;

import io.monodon.base.ErrorCode;
import io.monodon.base.Rollback;
import io.monodon.catalog.Committer;
import io.monodon.catalog.TableChange;
import io.monodon.model.Action;
import io.monodon.model.Caller;
import io.monodon.model.Kind;
import io.monodon.model.Name;
import io.monodon.tables.iceberg.IcebergCommits;
import io.monodon.tables.lance.LanceTables;
import io.monodon.tables.lance.Target;
import io.monodon.tables.lance.Uploads;
import jakarta.inject.Singleton;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.iceberg.rest.requests.UpdateTableRequest;

/// Commits changes to Lance and Iceberg tables together, or not at all.
@Singleton
public record JointCommits(IcebergCommits iceberg, LanceTables tables, Uploads uploads, Committer committer) {
    private static final int MOST_TABLES = 1000;

    /// @param lance the upload in parts that each Lance table is to take
    /// @return each Lance table's new version
    public Map<Name, Long> commit(Caller caller, Map<Name, UUID> lance, Map<Name, List<UpdateTableRequest>> updates) {
        int count = lance.size() + updates.size();
        if (count == 0 || count > MOST_TABLES) {
            throw ErrorCode.INVALID_INPUT.error("A commit changes 1 to " + MOST_TABLES + " tables");
        }
        var claimed = new HashMap<Name, Uploads.Claimed>();
        var versions = new HashMap<Name, Long>();
        try (var rollback = new Rollback(() -> claimed.values().forEach(Uploads.Claimed::release))) {
            lance.forEach((name, upload) -> claimed.put(
                    name,
                    uploads.claimForJointCommit(tables.open(new Target(caller, name, null), Action.WRITE), upload)));
            // A lost race repeats this, on the tables as they are then.
            var _ = iceberg.commit(caller, Kind.ICEBERG_TABLE, updates, changes -> {
                List<TableChange> all = Stream.concat(
                                changes.stream(), claimed.values().stream().map(Uploads.Claimed::nextVersion))
                        .toList();
                rollback.commit(() -> committer.commit(all))
                        .forEach((name, manifest) -> versions.put(name, manifest.version()));
            });
        }
        claimed.forEach((name, upload) -> upload.finish(requireNonNull(versions.get(name))));
        return versions;
    }
}
