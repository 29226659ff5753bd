package io.monodon.catalog.events;

import io.monodon.base.ErrorCode;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/// What an event tells of.
public enum EventType {
    ENTRY_CREATED,
    ENTRY_RENAMED,
    ENTRY_CHANGED,
    ENTRY_DROPPED,
    ENTRY_RESTORED,
    ENTRY_PURGED,
    TABLE_COMMITTED,
    TABLE_REWOUND,
    GRANT_ADDED,
    GRANT_CHANGED,
    GRANT_REMOVED,
    RELEASE_CREATED,
    RELEASE_DELETED,
    JOB_QUEUED,
    JOB_RUNNING,
    JOB_DONE,
    JOB_FAILED,
    JOB_CANCELLED,
    CATALOG_RESTORED;

    static final String PREFIX = "io.monodon.";

    /// As the database has it, such as `table.committed`.
    String stored() {
        return name().toLowerCase(Locale.ROOT).replace('_', '.');
    }

    /// The stored types that these stand for. Each is a type or a group such as `job`, with or without the prefix.
    static List<String> select(List<String> wanted) {
        return wanted.stream().flatMap(EventType::matching).distinct().toList();
    }

    private static Stream<String> matching(String wanted) {
        String bare = wanted.startsWith(PREFIX) ? wanted.substring(PREFIX.length()) : wanted;
        List<String> all = Stream.of(values()).map(EventType::stored).toList();
        List<String> found = all.stream()
                .filter(type -> type.equals(bare) || type.startsWith(bare + "."))
                .toList();
        if (found.isEmpty()) {
            throw ErrorCode.INVALID_INPUT.error("Unknown event type '%.80s'; the types are %s".formatted(wanted, all));
        }
        return found.stream();
    }
}
