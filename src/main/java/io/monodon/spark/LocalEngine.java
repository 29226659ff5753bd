package io.monodon.spark;

import io.monodon.base.Cancellation;
import io.monodon.base.ErrorCode;
import io.monodon.base.Execution;
import io.monodon.lance.dataset.Dataset;
import io.monodon.lance.dataset.Engine;
import io.monodon.lance.table.BasePaths;
import io.monodon.lance.table.commit.VersionLog;
import io.monodon.storage.Location;
import io.monodon.storage.ObjectStore;
import io.monodon.storage.RangeCache;
import io.monodon.storage.roots.Providers;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;

/// The engine in one driver or executor. Each caller has their own, so that none is served from another's caches or
/// shares another's commit.
final class LocalEngine {

    private static final long CACHE_BYTES = 128 << 20;
    private static final BufferAllocator MEMORY = new RootAllocator();
    private static final Map<String, LocalEngine> OF_CALLERS = new ConcurrentHashMap<>();

    private final Engine engine = new Engine(CACHE_BYTES);
    private final RangeCache ranges = new RangeCache(CACHE_BYTES);
    private final Map<String, TableCredentials> credentials = new ConcurrentHashMap<>();
    private final Map<List<String>, ObjectStore> folders = new ConcurrentHashMap<>();

    private LocalEngine() {}

    static LocalEngine of(String caller) {
        Jit.check();
        return OF_CALLERS.computeIfAbsent(caller, _ -> new LocalEngine());
    }

    static Execution newExecution() {
        return new Execution(MEMORY.newChildAllocator("task", 0, Long.MAX_VALUE), Cancellation.withoutDeadline());
    }

    Dataset open(TableFolder table, VersionLog log) {
        BasePaths stores = location -> open(table, location);
        return engine.open(stores.open(table.location()), stores, log);
    }

    /// The table's own folder, or one that it was cloned from.
    private ObjectStore open(TableFolder table, String location) {
        Location.Scheme scheme = Location.Scheme.of(location);
        if (scheme != Location.Scheme.of(table.location())
                || (scheme == Location.Scheme.FILE && !location.startsWith("/"))) {
            throw ErrorCode.UNSUPPORTED.error("The table needs files in " + location + ", on another kind of storage");
        }
        TableCredentials vended = credentials.computeIfAbsent(table.location(), _ -> new TableCredentials(table));
        vended.offer(table);
        return folders.computeIfAbsent(
                List.of(table.location(), location),
                _ -> Providers.openAsClient(new Location(location), vended::options, ranges));
    }
}
