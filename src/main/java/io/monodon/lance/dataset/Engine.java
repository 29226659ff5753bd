package io.monodon.lance.dataset;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import io.monodon.base.ErrorCode;
import io.monodon.lance.table.BasePaths;
import io.monodon.lance.table.TableCache;
import io.monodon.lance.table.TableFiles;
import io.monodon.lance.table.commit.VersionLog;
import io.monodon.storage.ObjectStore;
import java.util.List;

/// What all tables of a process share: the cache, and a queue for each table's writers.
public final class Engine implements AutoCloseable {
    private final TableCache cache;
    private final LoadingCache<List<String>, WriteQueue> queues =
            Caffeine.newBuilder().weakValues().build(_ -> new WriteQueue());

    public Engine(long cacheBytes) {
        cache = new TableCache(cacheBytes);
    }

    /// The main branch of the table at a location, which need not exist yet. This reads nothing.
    ///
    /// @param basePaths opens a location outside the table that a manifest names, or refuses to
    public Dataset open(ObjectStore root, BasePaths basePaths, VersionLog log) {
        return new Dataset(this, new TableFiles(root, log.identity(), null, basePaths, cache), log, null, null);
    }

    /// A table that has no catalog and no files outside its folder.
    public Dataset open(ObjectStore root) {
        return open(
                root,
                location -> {
                    throw ErrorCode.FORBIDDEN.error("The table needs files in " + location + ", outside its folder");
                },
                VersionLog.DIRECT);
    }

    /// Appends in one queue commit together, so a table that has taken another's folder has a queue of its own.
    WriteQueue queueOf(TableFiles files) {
        return queues.get(List.of(files.store().location(), files.identity()));
    }

    /// Lets go of a dropped table's files.
    public void forget(String location) {
        cache.forget(location);
    }

    @Override
    public void close() {
        cache.close();
    }
}
