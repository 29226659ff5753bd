package io.monodon.spark;

import io.monodon.lance.dataset.Dataset;
import io.monodon.lance.table.TableFiles;
import io.monodon.lance.table.commit.VersionLog;
import java.io.Serializable;
import java.util.Map;

/// All that a task is told of a table: where its files lie, and how to reach them.
///
/// @param caller stands for the caller, and opens nothing
/// @param storage the server's storage options, with short-lived credentials if it vends them
/// @param renewal the handle for [Renewals]
record TableFolder(String caller, String location, Map<String, String> storage, String renewal)
        implements Serializable {
    /// Only the driver commits.
    private static final class NoCommits implements VersionLog {
        @Override
        public boolean publish(TableFiles files, long version, String path, byte[] manifest) {
            throw new IllegalStateException("A task cannot commit");
        }

        @Override
        public long knownVersion(TableFiles files) {
            return Long.MAX_VALUE;
        }
    }

    Dataset open() {
        return open(new NoCommits());
    }

    Dataset open(VersionLog log) {
        return LocalEngine.of(caller).open(this, log);
    }

    @Override
    public String toString() {
        return location;
    }
}
