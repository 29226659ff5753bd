package io.monodon.catalog;

import static java.util.Objects.requireNonNull;

import io.monodon.access.Permit;
import io.monodon.base.MonodonException;
import io.monodon.db.Database;
import io.monodon.db.Sql;
import io.prometheus.metrics.core.metrics.Counter;
import jakarta.inject.Singleton;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.LongConsumer;

/// Counts the bytes that are written for each table: by requests, which are its users', and by the server's upkeep.
/// Counts gather in memory and reach the catalog by [#flush], so a commit runs no statement for them.
@Singleton
public final class BytesWritten {
    private static final Counter METRIC = Counter.builder()
            .name("monodon_written_bytes")
            .help("Bytes written to tables")
            .labelNames("by")
            .withoutExemplars()
            .register();

    /// Rows are locked in one order, so that two replicas never wait for each other.
    private static final String ADD = """
            INSERT INTO bytes_written AS known (entry_id, by_users, by_upkeep)
            SELECT * FROM unnest(?::uuid[], ?::bigint[], ?::bigint[]) ORDER BY 1
            ON CONFLICT (entry_id) DO UPDATE SET
                by_users = known.by_users + excluded.by_users, by_upkeep = known.by_upkeep + excluded.by_upkeep, updated = now()
            RETURNING set_config('synchronous_commit', 'off', true)""";

    private static final String FORGET = """
            DELETE FROM bytes_written
            WHERE updated < now() - interval '1 day' AND NOT EXISTS (SELECT FROM entry WHERE id = entry_id)""";

    private final Database database;
    private final Map<UUID, Waiting> waiting = new ConcurrentHashMap<>();
    private final LongAdder total = new LongAdder();
    private final Lock flushing = new ReentrantLock();

    public BytesWritten(Database database) {
        this.database = database;
    }

    /// @param since when the first of them were counted
    public record Totals(long byUsers, long byUpkeep, Instant since) {}

    private record Waiting(long byUsers, long byUpkeep) {
        Waiting plus(Waiting more) {
            return new Waiting(byUsers + more.byUsers, byUpkeep + more.byUpkeep);
        }
    }

    /// Takes the sizes of the files that are written under a permit.
    public LongConsumer meter(Permit permit) {
        return meter(permit, permit.entry().id());
    }

    /// As [#meter(Permit)], for a table that is yet to be made.
    public LongConsumer meter(Permit permit, UUID table) {
        boolean user = permit.caller().isRequest();
        return bytes -> {
            if (bytes > 0) {
                METRIC.labelValues(user ? "users" : "upkeep").inc(bytes);
                waiting.merge(table, user ? new Waiting(bytes, 0) : new Waiting(0, bytes), Waiting::plus);
                total.add(bytes);
            }
        };
    }

    /// All that this process has counted, of every table.
    long total() {
        return total.sum();
    }

    /// Empty until something has been written. Other replicas may have counts that they have yet to flush.
    public Optional<Totals> of(Permit permit) {
        flush();
        return database.first(
                Sql.of(
                        "SELECT by_users, by_upkeep, since FROM bytes_written WHERE entry_id = ?",
                        permit.entry().id()),
                row -> new Totals(row.getLong(1), row.getLong(2), Database.instant(row, 3)));
    }

    public void flush() {
        var taken = new HashMap<UUID, Waiting>();
        flushing.lock();
        try {
            waiting.keySet().forEach(table -> taken.put(table, requireNonNull(waiting.remove(table))));
            if (!taken.isEmpty()) {
                var _ = database.write(Sql.of(
                        ADD,
                        taken.keySet().toArray(UUID[]::new),
                        taken.values().stream().map(Waiting::byUsers).toArray(Long[]::new),
                        taken.values().stream().map(Waiting::byUpkeep).toArray(Long[]::new)));
            }
        } catch (MonodonException e) {
            taken.forEach((table, bytes) -> waiting.merge(table, bytes, Waiting::plus));
            throw e;
        } finally {
            flushing.unlock();
        }
    }

    /// Forgets the tables that are gone, or were never made.
    public void expire() {
        var _ = database.write(Sql.of(FORGET));
    }
}
