package io.monodon.api.flight;

import io.monodon.base.ErrorCode;
import io.monodon.model.Caller;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;

/// The queries whose rows this replica is sending, so that another call can cancel one.
@Singleton
final class RunningQueries {
    private record Query(Caller caller, UUID id, Call call) {}

    private final Set<Query> running = ConcurrentHashMap.newKeySet();

    void run(UUID id, Call call, Runnable work) {
        var query = new Query(call.caller(), id, call);
        running.add(query);
        try {
            work.run();
        } finally {
            running.remove(query);
        }
    }

    /// Only a query's own caller finds it.
    void cancel(Caller caller, UUID id) {
        List<Query> found = running.stream()
                .filter(query -> query.id.equals(id) && query.caller.equals(caller))
                .toList();
        if (found.isEmpty()) {
            throw ErrorCode.NOT_FOUND.error(
                    "The query is not running on this replica. It runs only while its rows are fetched; cancel that call");
        }
        found.forEach(query -> query.call.cancel());
    }
}
