package io.monodon.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.monodon.testing.Ids;
import io.monodon.testing.Receiver;
import io.monodon.testing.Sandbox;
import io.monodon.testing.Server;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// Two servers, a native writer and maintenance work on one table while faults strike their commits. The seed fixes
/// the faults and their order; which commit meets each is up to the scheduler.
@Tag("partner")
class FaultsIT {
    private static final int FAULTS = Integer.getInteger("faults", 60);
    private static final long SEED = Long.getLong("seed", 1);

    @Test
    void nothingIsLostDoubledOrHalfVisible(@TempDir Path folder) throws Exception {
        List<Fault> plan = Fault.plan(FAULTS, Math.max(1, FAULTS / 500) * 12, SEED);
        try (var webhook = new Receiver();
                var cluster = new Cluster(folder, Map.of("MONODON_WEBHOOK_ORIGINS", webhook.origin()));
                var workload = new Workload(cluster.servers, cluster::awaitsJointCommit, SEED)) {
            Instant start = Instant.now();
            var events = new EventChecks(workload.sandbox(), webhook);
            workload.start(events);
            for (int i = 0; i < plan.size(); i++) {
                System.out.printf(
                        "%d s, fault %d: %s%n",
                        Duration.between(start, Instant.now()).toSeconds(), i + 1, plan.get(i));
                cluster.inject(plan.get(i));
                workload.checkClients();
            }
            cluster.awaitRecovery();
            workload.stop();
            workload.checkClients();
            workload.read();

            Server server = cluster.servers.getFirst();
            expireAndSettle(workload, server);
            List<Long> kept = Ids.of(workload.sdk(
                    server,
                    "return (await state[args.url].listVersions()).map(({ version }) => version).sort((a, b) => a - b);",
                    0));
            for (long version : kept) {
                assertThat(readUpstream(workload, server, version))
                        .as("version %d", version)
                        .doesNotHaveDuplicates()
                        .isEqualTo(workload.read(server, "t", Map.of("version", version)));
            }
            workload.ledger.check(() -> readUpstream(workload, server, kept.getLast()));
            int checked = events.checkAgainst(kept.getLast());
            assertThat(kept).as("versions that expiry kept").hasSizeBetween(20, Math.toIntExact(kept.getLast() - 1));
            assertThat(workload.counts)
                    .containsKeys(
                            "append acknowledged",
                            "upsert acknowledged",
                            "delete acknowledged",
                            "native append acknowledged",
                            "commit of two tables acknowledged");

            System.out.printf(
                    "Seed %d, %d s%nFaults: %s%nCalls: %s%nUpstream read the %d kept versions of %d%nA reader and a webhook got all %d events%n",
                    SEED,
                    Duration.between(start, Instant.now()).toSeconds(),
                    plan.stream().collect(Collectors.groupingBy(Fault::kind, TreeMap::new, Collectors.counting())),
                    workload.counts,
                    kept.size(),
                    kept.getLast(),
                    checked);
        }
    }

    /// Has cleanup delete all that it may, and waits until the jobs of killed servers have ended too.
    private static void expireAndSettle(Workload workload, Server server) {
        workload.setPolicy("{\"enabled\": false, \"keep_for\": \"PT0S\", \"keep_versions\": 20}");
        String table = workload.sandbox().id("t");
        String job = Sandbox.post(server.request(), "/api/v1/entries/" + table + "/maintain", Map.of())
                .path("id");
        await().atMost(Duration.ofMinutes(5))
                .pollInterval(Duration.ofSeconds(1))
                .until(() -> Stream.of("queued", "running")
                        .allMatch(state -> server.request()
                                .get("/api/v1/jobs?entry=" + table + "&state=" + state)
                                .<List<?>>path("items")
                                .isEmpty()));
        assertThat(server.request().get("/api/v1/jobs/" + job).asString()).contains("\"state\":\"done\"");
    }

    private static List<Long> readUpstream(Workload workload, Server server, long version) {
        return Ids.of(workload.sdk(
                server, "await state[args.url].checkout(args.version); return ids(state[args.url].query());", version));
    }
}
