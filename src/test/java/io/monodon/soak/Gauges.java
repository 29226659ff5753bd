package io.monodon.soak;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.monodon.storage.ObjectInfo;
import io.monodon.storage.local.LocalStore;
import io.monodon.testing.Artifacts;
import io.monodon.testing.Sandbox;
import io.monodon.testing.Server;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/// Measures everything of a server's that could grow with its commits.
record Gauges(SimulatedClock clock, Sandbox sandbox, Path temporary) {
    static final List<String> TABLES = List.of("plain", "indexed", "derived", "iceberg");

    Map<String, Long> read() throws IOException, SQLException {
        Server server = sandbox.server();
        var values = new LinkedHashMap<String, Long>();
        for (String table : TABLES) {
            String location =
                    server.request().get("/api/v1/entries/" + sandbox.id(table)).path("location");
            values.put(table + " bytes", bytes(Path.of(location)));
            values.put(table + " files", names(Path.of(location)));
        }
        long rows = 0;
        for (String table : clock.texts("SELECT tablename FROM pg_tables WHERE schemaname = 'public'")) {
            rows += clock.number("SELECT count(*) FROM " + table);
        }
        values.put("database rows", rows);
        values.put("database bytes", clock.number("SELECT pg_database_size(current_database())"));
        values.put("WAL bytes", clock.number("SELECT sum(size) FROM pg_ls_waldir()"));
        values.put(
                "log bytes", server.log().length() + Files.size(server.dataDir().resolve("postgres/postgres.log")));
        values.put("temporary files", names(temporary));
        values.put("heap bytes", liveHeap(server));
        return values;
    }

    private static long bytes(Path folder) {
        return new LocalStore(folder)
                .list("").stream().mapToLong(ObjectInfo::size).sum();
    }

    /// Folders count too, but not the checksum that the Iceberg client's Hadoop puts beside each local file.
    private static long names(Path folder) throws IOException {
        try (Stream<Path> all = Files.walk(folder)) {
            return all.filter(path -> !path.toString().endsWith(".crc")).count();
        }
    }

    /// The histogram follows a full collection, and ends with its total.
    private static long liveHeap(Server server) throws IOException {
        String jcmd = Path.of(Artifacts.java()).resolveSibling("jcmd").toString();
        Process histogram = new ProcessBuilder(jcmd, "" + server.pid(), "GC.class_histogram").start();
        String text = new String(histogram.getInputStream().readAllBytes(), UTF_8).strip();
        return Long.parseLong(text.substring(text.lastIndexOf(' ') + 1));
    }
}
