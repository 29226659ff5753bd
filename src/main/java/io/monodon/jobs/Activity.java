package io.monodon.jobs;

import io.monodon.db.Database;
import io.monodon.db.Sql;
import io.smallrye.common.vertx.ContextLocals;
import io.smallrye.common.vertx.VertxContext;
import jakarta.inject.Singleton;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BinaryOperator;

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
    private final AtomicInteger requests = new AtomicInteger();
    private volatile long lastRequestEnd = System.nanoTime() - GAP_NANOS;
    private volatile Instant clock = Instant.EPOCH;

    public Activity(Database database) {
        this.database = database;
    }

    /// One request or job, until it is closed.
    public final class Ticket implements AutoCloseable {
        private final boolean request;
        private volatile Instant since = clock;

        private Ticket(boolean request) {
            this.request = request;
            tickets.add(this);
            requests.addAndGet(request ? 1 : 0);
        }

        /// Says that the work no longer uses any version that it has read so far.
        void restart() {
            since = clock;
        }

        @Override
        public void close() {
            if (tickets.remove(this) && request) {
                lastRequestEnd = System.nanoTime();
                requests.decrementAndGet();
            }
        }
    }

    public Ticket beginRequest() {
        var ticket = new Ticket(true);
        if (VertxContext.isOnDuplicatedContext()) {
            ContextLocals.put(Ticket.class.getName(), ticket);
        }
        return ticket;
    }

    /// Says that this thread's HTTP request reads no files and mostly waits, so that no job or cleanup gives way to it.
    public void excuseRequest() {
        ContextLocals.<Ticket>get(Ticket.class.getName()).ifPresent(Ticket::close);
    }

    Ticket beginJob() {
        return new Ticket(false);
    }

    /// The gaps between one client's requests count too.
    boolean hasRequests() {
        return requests.get() > 0 || System.nanoTime() - lastRequestEnd < GAP_NANOS;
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
