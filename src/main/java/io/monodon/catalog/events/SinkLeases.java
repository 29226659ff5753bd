package io.monodon.catalog.events;

import io.monodon.db.Database;
import io.monodon.db.Sql;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Collectors;

/// One replica's hold on the sinks that it delivers to, and its notes on them. Losing any of these in a crash only
/// means sending events again, so none waits for the disk.
record SinkLeases(Database database, UUID holder) {
    /// A send may begin this long after a renewal did, and then ends before the lease does.
    static final Duration SAFE = Duration.ofSeconds(5);

    private static final Duration LEASE = SAFE.plus(Destination.TIMEOUT).plusSeconds(1);
    private static final String UNSYNCED = "set_config('synchronous_commit', 'off', true)";

    private static final String RENEW = """
            UPDATE event_sink SET holder = ?, leased_until = now() + interval '%d seconds'
            WHERE id IN (
                SELECT id FROM event_sink WHERE NOT paused AND (holder IS NULL OR holder = ? OR leased_until < now())
                ORDER BY id FOR NO KEY UPDATE)
            RETURNING id, due <= now(), %s""".formatted(LEASE.toSeconds(), UNSYNCED);

    /// An administrator or expiry may have moved the position meanwhile, and that stands.
    private static final String ADVANCE = """
            UPDATE event_sink SET position = ?, sent = ?::bigint[], delivered = CASE WHEN ? THEN now() ELSE delivered END,
              failures = CASE WHEN ? THEN 0 ELSE failures END, error = NULL
            WHERE id = ? AND holder = ? AND position = ? RETURNING\s""" + UNSYNCED;

    private static final String FAIL = """
            UPDATE event_sink SET failures = failures + 1, error = ?, due = now() + ? * interval '1 millisecond'
            WHERE id = ? AND holder = ? RETURNING\s""" + UNSYNCED;

    /// Keeps this replica's sinks and takes the free ones. Says of each whether it is due.
    Map<UUID, Boolean> renew() {
        return database
                .query(Sql.of(RENEW, holder, holder), row -> Map.entry(row.getObject(1, UUID.class), row.getBoolean(2)))
                .stream()
                .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
    }

    /// @param sent the later events that it has had
    /// @param delivered whether it has just taken any
    void advance(SinkRecord sink, long position, List<Long> sent, boolean delivered) {
        var _ = database.write(Sql.of(
                ADVANCE,
                position,
                sent.toArray(Long[]::new),
                delivered,
                position > sink.position,
                sink.id,
                holder,
                sink.position));
    }

    void fail(UUID sink, String error, Duration pause) {
        var _ = database.write(Sql.of(FAIL, error.replace('\0', ' '), pause.toMillis(), sink, holder));
    }

    void release() {
        var _ = database.write(Sql.of("UPDATE event_sink SET holder = NULL WHERE holder = ?", holder));
    }
}
