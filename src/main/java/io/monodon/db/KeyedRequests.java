package io.monodon.db;

import io.monodon.model.Caller;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/// Remembers how requests with an idempotency key ended, for every replica.
///
/// No write of a key waits for the disk. A claim precedes its request's own commit in the log, so it is durable
/// whenever that is, and a lost ending only turns a replay into "unknown".
@Singleton
public record KeyedRequests(Database database) {
    public static final Duration LIFETIME = Duration.ofMinutes(30);

    private static final String UNSYNCED = " RETURNING set_config('synchronous_commit', 'off', true)";
    private static final String CLAIM =
            "INSERT INTO keyed_request (key, caller, fingerprint) VALUES (?, ?, ?) ON CONFLICT DO NOTHING" + UNSYNCED;
    private static final String FINISH =
            "UPDATE keyed_request SET status = ?, body = ? WHERE key = ? AND caller = ?" + UNSYNCED;
    private static final String RELEASE = "DELETE FROM keyed_request WHERE key = ? AND caller = ?" + UNSYNCED;
    private static final String FIND =
            "SELECT fingerprint, status, body FROM keyed_request WHERE key = ? AND caller = ?";

    /// Clients give up long before a request is forgotten.
    private static final String REMEMBER = """
            WITH forgotten AS (
                DELETE FROM recent_request WHERE id IN (
                    SELECT id FROM recent_request WHERE arrived_at < now() - interval '1 hour' AND id <> ?
                    LIMIT 10 FOR UPDATE SKIP LOCKED))
            INSERT INTO recent_request (id, version) VALUES (?, ?)
            ON CONFLICT (id) DO UPDATE SET version = least(recent_request.version, excluded.version) RETURNING version""";

    public record Key(UUID id, Caller caller) {}

    /// @param status 0 until the request is known to have ended
    public record Earlier(byte[] fingerprint, int status, byte @Nullable [] body) {}

    /// Returns whether this request is the first with its key.
    public boolean claim(Key key, byte[] fingerprint) {
        return database.write(Sql.of(CLAIM, key.id(), key.caller().name(), fingerprint)) == Outcome.APPLIED;
    }

    public Optional<Earlier> find(Key key) {
        return database.first(
                Sql.of(FIND, key.id(), key.caller().name()),
                row -> new Earlier(row.getBytes(1), row.getInt(2), row.getBytes(3)));
    }

    public void finish(Key key, int status, byte @Nullable [] body) {
        var _ = database.write(
                Sql.of(FINISH, status, body, key.id(), key.caller().name()));
    }

    /// Frees the key of a request that is known to have changed nothing.
    public void release(Key key) {
        var _ = database.write(Sql.of(RELEASE, key.id(), key.caller().name()));
    }

    /// For a Lance update, which is known by its content: the version that its table had when it first arrived.
    public long firstVersion(UUID request, long version) {
        return database.query(Sql.of(REMEMBER, request, request, version), row -> row.getLong(1))
                .getFirst();
    }

    /// Keys are kept for twice their promised lifetime, since clients start counting later than this does.
    public void expire() {
        var _ = database.write(Sql.of(
                "DELETE FROM keyed_request WHERE created < now() - ? * interval '2 seconds'", LIFETIME.toSeconds()));
    }
}
