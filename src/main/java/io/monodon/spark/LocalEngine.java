package io.monodon.spark;

import static java.util.Objects.requireNonNull;

import io.monodon.base.Cancellation;
import io.monodon.base.ErrorCode;
import io.monodon.base.Execution;
import io.monodon.lance.dataset.Dataset;
import io.monodon.lance.dataset.Engine;
import io.monodon.lance.table.Elsewhere;
import io.monodon.lance.table.VersionLog;
import io.monodon.storage.LocalStore;
import io.monodon.storage.ObjectStore;
import io.monodon.storage.RangeCache;
import io.monodon.storage.S3Endpoint;
import io.monodon.storage.S3Store;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;

/// The engine in one driver or executor. Each caller has their own, so that none is served from another's caches or
/// shares another's commit.
final class LocalEngine {
    private static final String S3 = "s3://";
    private static final long CACHE_BYTES = 128 << 20;
    private static final BufferAllocator MEMORY = new RootAllocator();
    private static final Map<String, LocalEngine> OF_CALLERS = new ConcurrentHashMap<>();

    private final Engine engine = new Engine(CACHE_BYTES);
    private final RangeCache ranges = new RangeCache(CACHE_BYTES);
    private final Map<String, TableCredentials> credentials = new ConcurrentHashMap<>();
    private final Map<List<String>, S3Store> folders = new ConcurrentHashMap<>();

    private LocalEngine() {}

    static LocalEngine of(String caller) {
        Jit.check();
        return OF_CALLERS.computeIfAbsent(caller, _ -> new LocalEngine());
    }

    static Execution newExecution() {
        return new Execution(MEMORY.newChildAllocator("task", 0, Long.MAX_VALUE), Cancellation.withoutDeadline());
    }

    Dataset open(TableFolder table, VersionLog log) {
        Elsewhere stores = location -> open(table, location);
        return engine.open(stores.open(table.location()), stores, log);
    }

    /// The table's own folder, or one that it was cloned from.
    private ObjectStore open(TableFolder table, String location) {
        boolean onS3 = table.location().startsWith(S3);
        if (!location.startsWith(onS3 ? S3 : "/")) {
            throw ErrorCode.UNSUPPORTED.error("The table needs files in " + location + ", on another kind of storage");
        }
        if (!onS3) {
            return new LocalStore(Path.of(location));
        }
        TableCredentials vended = credentials.computeIfAbsent(table.location(), _ -> new TableCredentials(table));
        vended.offer(table);
        return folders.computeIfAbsent(
                List.of(table.location(), location), _ -> new S3Store(location, endpointOf(table), vended, ranges));
    }

    private static S3Endpoint endpointOf(TableFolder table) {
        return new S3Endpoint(
                table.storage().get("aws_endpoint"),
                requireNonNull(table.storage().get("aws_region")),
                !Boolean.parseBoolean(table.storage().get("aws_virtual_hosted_style_request")));
    }
}
