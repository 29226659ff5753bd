package io.monodon.spark;

import io.monodon.base.ErrorCode;
import io.monodon.base.MonodonException;
import io.monodon.base.Rollback;
import io.monodon.lance.table.TableFiles;
import io.monodon.lance.table.commit.VersionLog;
import io.monodon.storage.Location;
import java.util.Map;
import java.util.UUID;

/// Commits as native clients do: it stages a manifest, and the server gives that its final name.
record ManagedLog(RemoteTable table) implements VersionLog {
    @Override
    public boolean publish(TableFiles files, long version, String path, byte[] manifest) {
        String staged = path + "-" + UUID.randomUUID();
        files.store().put(staged, manifest);
        String folder = new Location(files.store().location()).key();
        try (var rollback = new Rollback(() -> files.store().delete(staged))) {
            rollback.run(() -> table.connection()
                    .commit(
                            table.route("version/create"),
                            Map.of("version", version, "manifest_path", folder + "/" + staged)));
            return true;
        } catch (MonodonException e) {
            if (e.code() == ErrorCode.CONFLICT) {
                return false;
            }
            throw e;
        }
    }

    /// Others commit unseen, so storage is asked each time.
    @Override
    public long knownVersion(TableFiles files) {
        return Long.MAX_VALUE;
    }
}
