package io.monodon.soak;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.awaitility.Awaitility.await;

import io.monodon.db.EmbeddedPostgres;
import io.monodon.testing.Server;
import java.io.IOException;
import java.io.InputStream;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.jar.Attributes;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;

/// A server's clock, which runs as the real one does, but can jump ahead. Its JVM and its files' times follow through
/// the [ClockAgent], and its embedded database through a `now()` that hides the built-in one.
public final class SimulatedClock implements AutoCloseable {
    private static final int MOST_JUMPS = 100_000;

    private static final String INSTALL = """
            CREATE SCHEMA soak;
            CREATE TABLE soak.clock AS SELECT interval '0' AS lead;
            CREATE FUNCTION soak.now() RETURNS timestamptz LANGUAGE sql STABLE
                RETURN pg_catalog.now() + (SELECT lead FROM soak.clock);
            ALTER DATABASE postgres SET search_path = public, soak, pg_catalog;
            DO $$ DECLARE change text; BEGIN
                FOR change IN SELECT format('ALTER TABLE %I ALTER %I SET DEFAULT soak.now()', table_name, column_name)
                    FROM information_schema.columns WHERE table_schema = 'public' AND column_default = 'now()'
                LOOP EXECUTE change; END LOOP;
            END $$""";

    private final ByteBuffer jumps;
    private final Server server;
    private final Connection database;
    private Duration lead = Duration.ZERO;

    /// Restarts a running server on the clock, which keeps its files in `folder`.
    public SimulatedClock(Server server, Path folder) throws IOException, SQLException {
        this.server = server;
        Path file = folder.resolve("clock");
        try (var channel = FileChannel.open(file, CREATE_NEW, READ, WRITE)) {
            jumps = channel.map(FileChannel.MapMode.READ_WRITE, 0, (long) MOST_JUMPS * ClockAgent.JUMP_BYTES);
        }
        try (Connection first = connect();
                Statement statement = first.createStatement()) {
            statement.execute(INSTALL);
        }
        server.restartWith("-javaagent:" + agent(folder) + "=" + file);
        database = connect();
    }

    private static Path agent(Path folder) throws IOException {
        var manifest = new Manifest();
        manifest.getMainAttributes().put(Attributes.Name.MANIFEST_VERSION, "1.0");
        manifest.getMainAttributes().putValue("Premain-Class", ClockAgent.class.getName());
        String entry = ClockAgent.class.getName().replace('.', '/') + ".class";
        Path file = folder.resolve("agent.jar");
        try (var jar = new JarOutputStream(Files.newOutputStream(file), manifest);
                InputStream code = ClockAgent.class.getResourceAsStream("/" + entry)) {
            jar.putNextEntry(new JarEntry(entry));
            code.transferTo(jar);
        }
        return file;
    }

    private Connection connect() throws IOException, SQLException {
        Path folder = server.dataDir().resolve("postgres");
        return DriverManager.getConnection(
                EmbeddedPostgres.urlIfRunning(folder).orElseThrow(),
                EmbeddedPostgres.USER,
                EmbeddedPostgres.password(folder));
    }

    Instant now() {
        return Instant.now().plus(lead);
    }

    /// Jumps ahead, and waits for the jobs that are then due.
    public void advance(Duration time) {
        until(() -> jump(time));
        until(() ->
                number("SELECT count(*) FROM job WHERE state = 'RUNNING' OR state = 'QUEUED' AND due <= now()") == 0);
    }

    private static void until(Callable<Boolean> condition) {
        await().atMost(Duration.ofMinutes(5))
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(25))
                .until(condition);
    }

    /// Does nothing while a job runs, whose lease would end.
    private boolean jump(Duration time) throws SQLException {
        try (Statement statement = database.createStatement()) {
            statement.execute("BEGIN; LOCK job IN SHARE MODE");
            boolean idle = number("SELECT count(*) FROM job WHERE state = 'RUNNING'") == 0;
            if (idle) {
                lead = lead.plus(time);
                statement.execute("UPDATE soak.clock SET lead = interval '" + lead + "'");
                int next = jumps.getInt(0) + 1;
                jumps.position(next * ClockAgent.JUMP_BYTES)
                        .putLong(System.currentTimeMillis())
                        .putLong(lead.toMillis());
                VarHandle.fullFence();
                jumps.putInt(0, next);
            }
            statement.execute("COMMIT");
            return idle;
        }
    }

    /// The one value of a query on the server's database.
    long number(String query) throws SQLException {
        return Long.parseLong(texts(query).getFirst());
    }

    List<String> texts(String query) throws SQLException {
        var texts = new ArrayList<String>();
        try (Statement statement = database.createStatement();
                ResultSet row = statement.executeQuery(query)) {
            while (row.next()) {
                texts.add(row.getString(1));
            }
        }
        return texts;
    }

    @Override
    public void close() throws SQLException {
        database.close();
    }
}
