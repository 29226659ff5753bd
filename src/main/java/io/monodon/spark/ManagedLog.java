package io.monodon.spark;

import com.fasterxml.jackson.databind.JsonNode;
import io.monodon.base.ErrorCode;
import io.monodon.base.MonodonException;
import io.monodon.base.Rollback;
import io.monodon.lance.table.TableFiles;
import io.monodon.lance.table.commit.VersionLog;
import io.monodon.storage.Location;
import java.util.Map;
import java.util.OptionalLong;
import java.util.UUID;

/// Commits as native clients do: it stages a manifest, and the server gives that its final name.
record ManagedLog(RemoteTable table) implements VersionLog {
    @Override
    public boolean publish(TableFiles files, long version, String path, byte[] manifest) {
        return send(files, version, path, manifest, false).isPresent();
    }

    @Override
    public OptionalLong handOver(TableFiles files, long version, String path, byte[] manifest) {
        return send(files, version, path, manifest, true);
    }

    private OptionalLong send(TableFiles files, long version, String path, byte[] manifest, boolean rebase) {
        String staged = path + "-" + UUID.randomUUID();
        files.store().put(staged, manifest);
        String folder = new Location(files.store().location()).key();
        var body = Map.of("version", version, "manifest_path", folder + "/" + staged, "rebase", rebase);
        try {
            JsonNode reply = Rollback.committing(
                    () -> table.connection().commit(table.route("version/create"), body),
                    () -> files.store().delete(staged));
            return OptionalLong.of(reply.at("/version/version").asLong());
        } catch (MonodonException e) {
            e.rethrowUnless(ErrorCode.CONFLICT);
            return OptionalLong.empty();
        }
    }

    /// Others commit unseen, so storage is asked each time.
    @Override
    public long knownVersion(TableFiles files) {
        return Long.MAX_VALUE;
    }
}
