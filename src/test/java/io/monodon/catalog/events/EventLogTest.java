package io.monodon.catalog.events;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.monodon.db.Backup;
import io.monodon.db.Database;
import io.monodon.db.Sql;
import io.monodon.model.Caller;
import io.monodon.model.Name;
import io.monodon.testing.Postgres;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;
import javax.sql.DataSource;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// The order and the life of the log, on a real database.
class EventLogTest {
    private static final EventFilter ALL = new EventFilter(Name.ROOT, null, List.of());
    private static final String CREATE = """
            INSERT INTO entry (id, parent_id, name, kind)
            VALUES (gen_random_uuid(), '00000000-0000-0000-0000-000000000000', '%s', 'NAMESPACE')""";

    private static DataSource connections;
    private static EventLog log;

    @BeforeAll
    static void createDatabase() throws IOException, SQLException {
        connections = Postgres.createCatalog();
        log = logOf(connections);
    }

    private static EventLog logOf(DataSource source) {
        return new EventLog(new Database(source), EventSettings.of(Duration.ofDays(1), Map.of()));
    }

    private static void run(String statement) throws SQLException {
        try (Connection connection = connections.getConnection()) {
            run(connection, statement);
        }
    }

    private static void run(Connection connection, String statement) throws SQLException {
        try (Statement sql = connection.createStatement()) {
            sql.execute(statement);
        }
    }

    private static EventPage read(EventLog log, Long after) {
        log.advance();
        return log.read(Caller.ADMIN, ALL, after, 1000);
    }

    private static List<String> subjects(EventPage page) {
        return page.items().stream()
                .map(event -> event.json().path("subject").asText())
                .toList();
    }

    @Test
    void aLateCommitComesLaterAndHoldsNobodyUp() throws SQLException {
        long start = log.advance();
        try (Connection slow = connections.getConnection()) {
            slow.setAutoCommit(false);
            run(slow, CREATE.formatted("slow"));
            run(CREATE.formatted("quick"));
            EventPage first = read(log, start);
            slow.commit();

            assertThat(subjects(first)).containsExactly("quick");
            assertThat(subjects(read(log, first.next()))).containsExactly("slow");
        }
    }

    @Test
    void readersGetAllThatCommittedOnceAndInEachWritersOrder() throws Exception {
        long start = log.advance();
        try (ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
            List<CompletableFuture<List<String>>> writers = IntStream.range(0, 4)
                    .mapToObj(seed -> CompletableFuture.supplyAsync(() -> write(seed), threads))
                    .toList();
            Callable<List<String>> reader = () -> {
                var seen = new ArrayList<String>();
                long after = start;
                for (boolean last = false; !last; ) {
                    last = writers.stream().allMatch(CompletableFuture::isDone);
                    EventPage page = read(log, after);
                    seen.addAll(subjects(page));
                    after = page.next();
                }
                return seen;
            };
            var readers = threads.invokeAll(List.of(reader, reader));
            List<String> seen = readers.getFirst().get();

            assertThat(readers.getLast().get()).isEqualTo(seen);
            assertThat(seen)
                    .hasSize(writers.stream()
                            .mapToInt(writer -> writer.join().size())
                            .sum());
            writers.forEach(writer -> assertThat(seen).containsSubsequence(writer.join()));
        }
    }

    /// Returns the names that it committed.
    private static List<String> write(int seed) {
        var random = new Random(seed);
        var committed = new ArrayList<String>();
        try (Connection connection = connections.getConnection()) {
            connection.setAutoCommit(false);
            for (int i = 0; i < 50; i++) {
                String name = "w" + seed + "_" + i;
                run(connection, CREATE.formatted(name) + "; SELECT pg_sleep(" + random.nextInt(5) + " / 1000.0)");
                if (random.nextInt(4) == 0) {
                    connection.rollback();
                } else {
                    connection.commit();
                    committed.add(name);
                }
            }
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
        return committed;
    }

    @Test
    void aSearchGoesOnPastEventsThatDoNotMatch() throws SQLException {
        long start = log.advance();
        run("SELECT record_event('entry.changed', id) FROM entry, generate_series(1, 6000) WHERE name = ''");
        run(CREATE.formatted("wanted"));
        log.advance();
        var filter = new EventFilter(Name.of("wanted"), null, List.of());

        EventPage first = log.read(Caller.ADMIN, filter, start, 10);
        EventPage second = log.read(Caller.ADMIN, filter, first.next(), 10);

        assertThat(first).returns(List.of(), EventPage::items).returns(true, EventPage::more);
        assertThat(second).returns(List.of("wanted"), EventLogTest::subjects).returns(false, EventPage::more);
    }

    @Test
    void expiryTellsReadersAndSinksWhatTheyHaveMissed() throws SQLException {
        long start = log.advance();
        run(CREATE.formatted("old") + ";" + CREATE.formatted("older"));
        long cut = log.advance();
        run("UPDATE event SET at = at - interval '25 hours';" + CREATE.formatted("young"));
        run(
                "INSERT INTO event_sink (id, name, entry, types, position) VALUES (gen_random_uuid(), 'late', '$', '{}', %d)"
                        .formatted(start));
        log.advance();

        log.expire();

        assertThatThrownBy(() -> read(log, cut - 1)).hasMessageContaining("has expired: the events up to " + cut);
        assertThat(subjects(read(log, cut))).containsExactly("young");
        assertThat(subjects(read(log, null))).containsExactly("young");
        assertThat(new Database(connections)
                        .query(
                                Sql.of("SELECT position || ' ' || missed FROM event_sink WHERE name = 'late'"),
                                row -> row.getString(1)))
                .containsExactly(cut + " 2");
    }

    @Test
    void aRestoredLogKeepsItsEventsAndUsesNoPositionAgain(@TempDir Path folder) throws IOException, SQLException {
        long start = log.advance();
        run(CREATE.formatted("numbered"));
        long kept = log.advance();
        run(CREATE.formatted("recorded"));
        run(
                "INSERT INTO event_sink (id, name, entry, types, position) VALUES (gen_random_uuid(), 'live', '$', '{}', %d)"
                        .formatted(kept));
        Backup.write(connections, folder.resolve("backup"));
        run(CREATE.formatted("lost"));
        long lost = log.advance();

        DataSource copy = Postgres.create();
        Backup.restore(folder.resolve("backup"), copy);
        EventLog restored = logOf(copy);

        assertThat(subjects(read(restored, start))).containsExactly("numbered");
        EventPage later = read(restored, read(restored, start).next());
        assertThat(subjects(later)).containsExactly("recorded", "$");
        assertThat(later.items().getLast().json().path("type").asText()).isEqualTo("io.monodon.catalog.restored");
        assertThatThrownBy(() -> read(restored, lost)).hasMessageContaining("came after the backup");
        assertThat(new Database(copy).query(Sql.of("SELECT paused FROM event_sink"), row -> row.getBoolean(1)))
                .containsOnly(true);
    }
}
