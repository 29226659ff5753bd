package io.monodon.jobs;

import io.monodon.db.Database;
import io.monodon.db.Sql;
import io.monodon.model.AuditTrail;
import io.monodon.model.Caller;
import jakarta.inject.Singleton;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BinaryOperator;
import org.jspecify.annotations.Nullable;

/// The requests and jobs that are under way on all replicas, so that cleanup can wait for those that may still use a
/// file. Work is stamped with the last time that the database has told this process, which is never after its start.
@Singleton
public final class Activity {
    private static final String BEAT = """
            INSERT INTO replica VALUES (?, ?, now())
            ON CONFLICT (id) DO UPDATE SET busy_since = excluded.busy_since, seen = excluded.seen
            RETURNING seen, set_config('synchronous_commit', 'off', true)""";

    /// A replica that is silent for a minute has died, and work that runs for a day is stuck. The second allows for
    /// an object store's newest version being trusted that long.
    private static final String HORIZON = """
            SELECT greatest(coalesce(min(busy_since), now()), now() - interval '1 day') - interval '1 second'
            FROM replica WHERE seen > now() - interval '1 minute'""";

    private static final long GAP_NANOS = 10_000_000;

    private final Database database;
    private final UUID replica = UUID.randomUUID();
    private final Set<Ticket> tickets = ConcurrentHashMap.newKeySet();
    private final Map<AuditTrail, Ticket> requests = new ConcurrentHashMap<>();
    private volatile long lastRequestEnd = System.nanoTime() - GAP_NANOS;
    private volatile Instant clock = Instant.EPOCH;

    public Activity(Database database) {
        this.database = database;
    }

    /// One request or job, until it is closed.
    public final class Ticket implements AutoCloseable {
        private final @Nullable AuditTrail request;
        private volatile Instant since = clock;

        private Ticket(@Nullable AuditTrail request) {
            this.request = request;
            tickets.add(this);
        }

        /// Says that the work no longer uses any version that it has read so far.
        void restart() {
            since = clock;
        }

        @Override
        public void close() {
            if (tickets.remove(this) && request != null) {
                lastRequestEnd = System.nanoTime();
                requests.remove(request);
            }
        }
    }

    /// @param request the trail that its [Caller] carries
    public Ticket beginRequest(AuditTrail request) {
        var ticket = new Ticket(request);
        requests.put(request, ticket);
        return ticket;
    }

    /// Says that a request reads no more files and mostly waits, so that no job or cleanup gives way to it.
    public void excuseRequest(Caller caller) {
        Optional.ofNullable(caller.trail()).map(requests::get).ifPresent(Ticket::close);
    }

    Ticket beginJob() {
        return new Ticket(null);
    }

    /// The gaps between one client's requests count too.
    boolean hasRequests() {
        return !requests.isEmpty() || System.nanoTime() - lastRequestEnd < GAP_NANOS;
    }

    /// The database's time.
    public Instant now() {
        return time(Sql.of("SELECT now()"));
    }

    /// All work that began before this time has ended.
    public Instant horizon() {
        return time(Sql.of(HORIZON));
    }

    void beat() {
        Instant since =
                tickets.stream().map(ticket -> ticket.since).reduce(clock, BinaryOperator.minBy(Instant::compareTo));
        clock = time(Sql.of(BEAT, replica, since.atOffset(ZoneOffset.UTC)));
    }

    /// Takes this replica off the list, along with those that died long ago.
    void leave() {
        var _ = database.write(Sql.of("DELETE FROM replica WHERE id = ? OR seen < now() - interval '1 day'", replica));
    }

    private Instant time(Sql statement) {
        return database.query(statement, row -> Database.instant(row, 1)).getFirst();
    }
}
