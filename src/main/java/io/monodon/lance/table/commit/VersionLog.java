package io.monodon.lance.table.commit;

import io.monodon.base.ErrorCode;
import io.monodon.base.MonodonException;
import io.monodon.lance.proto.TransactionProto.Transaction;
import io.monodon.lance.table.Snapshot;
import io.monodon.lance.table.TableFiles;
import java.util.OptionalLong;

/// Who orders a table's commits: storage alone, or a catalog in front of it.
public interface VersionLog {
    /// Commits straight to storage, as upstream's unmanaged writers do.
    VersionLog DIRECT = (files, version, path, manifest) -> {
        try {
            return files.store().putIfAbsent(path, manifest);
        } catch (MonodonException e) {
            throw e.code() == ErrorCode.UNAVAILABLE
                    ? ErrorCode.COMMIT_UNKNOWN.error(
                            "Storage did not say whether version " + version + " was written: " + e.getMessage(), e)
                    : e;
        }
    };

    /// Makes the bytes the manifest of a version, at `path` below the branch's folder. Returns false when another
    /// writer took the version, whose manifest is then in storage. Throws `COMMIT_UNKNOWN` when neither is certain.
    boolean publish(TableFiles files, long version, String path, byte[] manifest);

    /// After a lost [#publish], has the catalog rebase the change and commit it in its own turn, and returns the
    /// version.
    /// A writer elsewhere is slower than the catalog's own, and might never win. Empty leaves that to the caller.
    default OptionalLong handOver(TableFiles files, long version, String path, byte[] manifest) {
        return OptionalLong.empty();
    }

    /// Throws `INVALID_INPUT` if the table may not have this change.
    default void check(Snapshot base, Transaction transaction) {}

    /// What tells the table from an earlier one at the same location, if the log knows.
    default String identity() {
        return "";
    }

    /// A version that the branch is known to have reached, so that a cached older one will not do.
    default long knownVersion(TableFiles files) {
        return 0;
    }

    /// Told of the newest version in storage, which a direct writer may have made.
    default void found(TableFiles files, long version) {}

    /// Told of each version that was committed through this log. It must not throw.
    default void committed(Snapshot snapshot) {}
}
