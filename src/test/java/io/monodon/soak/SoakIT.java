package io.monodon.soak;

import static org.assertj.core.api.Assertions.assertThat;

import io.monodon.api.lance.Remote;
import io.monodon.models.StandInModel;
import io.monodon.testing.Iceberg;
import io.monodon.testing.Sandbox;
import io.monodon.testing.Server;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.iceberg.rest.RESTCatalog;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// Two weeks of small writes on a simulated clock, to tables that have no policy. `scripts/test-soak` runs the long
/// form.
@Tag("partner")
class SoakIT {
    private static final int DAYS = 14;
    private static final int ROWS = 1000;
    /// How often in a day each table gets a write. Once a day it gets a burst of them too.
    private static final int ROUNDS = Integer.getInteger("rounds", 1);

    private static final int BURST = Integer.getInteger("burst", 11);
    private static final long SEED = Long.getLong("seed", 1);
    /// Only the long form has enough calls to judge their speed by.
    private static final boolean TIMED = ROUNDS > 1;
    /// Long enough for what a commit queues, and for each chore, to be due.
    private static final Duration PAUSE = Duration.ofMinutes(6);

    @TempDir
    Path folder;

    /// The gauges at the start, and at the end of each day.
    private final List<Map<String, Long>> days = new ArrayList<>();

    @Test
    void everythingLevelsOffOnceRetentionExpires() throws IOException, SQLException {
        Path temporary = Files.createDirectory(folder.resolve("temporary"));
        try (var model = new StandInModel()) {
            Map<String, String> settings = model.settings();
            // The one setting that is not the default, since 90 days would not pass.
            settings.put("MONODON_AUDIT_RETENTION", "7d");
            settings.put("JAVA_OPTS", "-Djava.io.tmpdir=" + temporary);
            try (Server server = Server.start(settings);
                    var clock = new SimulatedClock(server, folder);
                    RESTCatalog catalog = Iceberg.connect(server)) {
                Sandbox sandbox = Sandbox.create(server);
                try {
                    run(clock, sandbox, catalog, new Gauges(clock, sandbox, temporary));
                } finally {
                    report();
                }
                assertThat(server.log()).doesNotContain("WARN ", "ERROR ");
            }
        }
        SoftAssertions.assertSoftly(softly -> {
            checkCosts(softly);
            checkLevels(softly);
        });
    }

    private void run(SimulatedClock clock, Sandbox sandbox, RESTCatalog catalog, Gauges gauges)
            throws IOException, SQLException {
        var remote = new Remote(sandbox.server(), sandbox.name());
        var plain = new LanceWriter(remote, "plain", new Model(SEED, ROWS));
        var indexed = new LanceWriter(remote, "indexed", new Model(SEED + 1, ROWS));
        var iceberg = new IcebergWriter(clock, sandbox, catalog, new Model(SEED + 2, ROWS));
        clock.advance(PAUSE);
        var leftovers = new Leftovers(clock, sandbox);
        days.add(gauges.read());
        for (int day = 1; day <= DAYS; day++) {
            var latencies = new Latencies();
            for (int round = 0; round < ROUNDS; round++) {
                int count = round == 0 ? 1 + BURST : 1;
                plain.write(count, latencies);
                indexed.write(count, latencies);
                iceberg.write(count, latencies);
                clock.advance(PAUSE);
                clock.advance(Duration.ofDays(1).dividedBy(ROUNDS).minus(PAUSE));
            }
            plain.check();
            indexed.check();
            iceberg.check();
            Map<String, Long> values = gauges.read();
            latencies.medians().forEach((kind, micros) -> values.put(kind + " micros", micros));
            days.add(values);
        }
        leftovers.check();
    }

    /// What a write adds is measured before anything expires.
    private long cost(String gauge) {
        return Math.ceilDiv(days.get(6).get(gauge) - days.getFirst().get(gauge), 6L * (ROUNDS + BURST));
    }

    private void checkCosts(SoftAssertions softly) {
        for (String table : Gauges.TABLES) {
            softly.assertThat(cost(table + " bytes"))
                    .as("bytes for a write to " + table)
                    .isLessThanOrEqualTo(32 << 10);
            softly.assertThat(cost(table + " files"))
                    .as("files for a write to " + table)
                    .isLessThanOrEqualTo(8);
        }
    }

    /// What went on growing as in the first week would be 30% higher in the last three days than in the three before.
    private void checkLevels(SoftAssertions softly) {
        for (String gauge : days.getLast().keySet()) {
            double earlier = mean(gauge, 9);
            double most = switch (gauge) {
                // These grow by whole files, and by pages that wait for a vacuum on the real clock.
                case "WAL bytes" -> earlier + (16 << 20);
                case "database bytes" -> earlier + (512 << 10);
                case "log bytes", "temporary files" -> earlier;
                case "heap bytes" -> 1.05 * earlier;
                case "database rows" -> 1.15 * earlier;
                // Now and then a table's rows and indexes are written anew, and either span may hold that copy.
                default ->
                    gauge.endsWith("micros")
                            ? 2 * earlier
                            : 1.15 * earlier + 2 * days.getFirst().get(gauge);
            };
            if (TIMED || !gauge.endsWith("micros")) {
                softly.assertThat(mean(gauge, 12)).as(gauge).isLessThanOrEqualTo(most);
            }
        }
    }

    private double mean(String gauge, int firstDay) {
        return days.subList(firstDay, firstDay + 3).stream().collect(Collectors.averagingLong(day -> day.get(gauge)));
    }

    private void report() {
        if (days.size() > 6) {
            var text = new StringBuilder("%nSeed %d, %d writes a day to each table. By day, and for a write:%n"
                    .formatted(SEED, ROUNDS + BURST));
            for (String gauge : days.getLast().keySet()) {
                text.append("%-22s".formatted(gauge));
                days.stream().skip(1).forEach(day -> text.append("%10d".formatted(day.get(gauge))));
                text.append(days.getFirst().containsKey(gauge) ? "%10d%n".formatted(cost(gauge)) : "\n");
            }
            System.out.print(text);
        }
    }
}
