package io.monodon.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.monodon.api.lance.Remote;
import io.monodon.testing.S3;
import io.monodon.testing.Sandbox;
import io.monodon.testing.Server;
import io.restassured.response.Response;
import io.restassured.specification.RequestSpecification;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// Merges branches while a fault strikes each side of each step of their commits.
@Tag("partner")
class MergeFaultsIT {
    private static final List<Step> STEPS = List.of(Step.WRITE_DATA, Step.DECIDE, Step.PUBLISH, Step.SETTLE);

    /// A job whose server was killed waits half a minute for its lease, so only `scripts/test-faults` kills.
    private static List<Fault> plan() {
        var faults = new ArrayList<Fault>();
        for (Step step : STEPS) {
            for (boolean afterCall : List.of(false, true)) {
                faults.add(new Fault(
                        step.isInStorage() ? Fault.Kind.STORAGE_FAILS : Fault.Kind.CUT_CONNECTION, step, afterCall));
                if (System.getProperty("faults") != null && step == Step.PUBLISH && afterCall) {
                    faults.add(new Fault(Fault.Kind.KILL_SERVER, step, afterCall));
                }
            }
        }
        return faults;
    }

    @Test
    void eachBranchArrivesWholeAndOnce(@TempDir Path folder) throws Exception {
        try (var cluster = new Cluster(folder, Map.of());
                ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
            Server server = cluster.servers.getFirst();
            Sandbox sandbox = Sandbox.create(server);
            for (Fault fault : plan()) {
                String table = "t" + UUID.randomUUID().toString().replace("-", "");
                diverge(sandbox, table);
                var armed = new CountDownLatch(1);
                Future<?> struck = threads.submit(() -> {
                    cluster.inject(fault, armed::countDown);
                    return null;
                });
                armed.await();
                String outcome = merge(cluster, sandbox, table);
                struck.get();
                cluster.awaitRecovery();
                // Whoever is not told of success asks again.
                if (!outcome.equals("done")) {
                    assertThat(merge(cluster, sandbox, table))
                            .as("after %s", fault)
                            .isEqualTo("done");
                }
                sandbox.lance(server.request(), table, "branches/delete", Map.of("name", "dev"))
                        .then()
                        .statusCode(200);
                assertThat(readUpstream(sandbox, table))
                        .as("the last two versions after %s", fault)
                        .isEqualTo("3: 0;1;2;20 then 4: 1,2;2,4;10,20;20,");
            }
        }
    }

    private static void diverge(Sandbox sandbox, String table) {
        RequestSpecification admin = sandbox.server().request();
        sandbox.createLance(table);
        admin.contentType("application/json")
                .body(Map.of("enabled", false))
                .put("/api/v1/entries/" + sandbox.id(table) + "/policy")
                .then()
                .statusCode(200);
        new Remote(sandbox.server(), sandbox.name()).run("""
                const table = await db.openTable(args.table);
                const dev = await (await table.branches()).create("dev");
                await dev.delete("id = 0");
                await dev.add([{ id: 10n, text: "branch" }]);
                await dev.addColumns([{ name: "twice", valueSql: "id * 2" }]);
                await table.add([{ id: 20n, text: "main" }]);
                await table.update({ where: "id = 1", values: { text: "main" } });
                """, Map.of("table", table));
    }

    /// The state in which the job ends, as either server tells it.
    private static String merge(Cluster cluster, Sandbox sandbox, String table) {
        Response started;
        try {
            started = Sandbox.post(
                    sandbox.server().request(),
                    "/api/v1/tables/" + sandbox.id(table) + "/merge",
                    Map.of("from_branch", "dev"));
        } catch (Exception _) {
            return "unanswered";
        }
        String job = "/api/v1/jobs/" + started.then().statusCode(202).extract().path("id");
        return await().atMost(Duration.ofMinutes(3))
                .ignoreExceptions()
                .until(
                        () -> cluster.servers.stream()
                                .filter(Server::isServing)
                                .findFirst()
                                .orElseThrow()
                                .request()
                                .get(job)
                                .as(JsonNode.class),
                        now -> now.has("ended"))
                .path("state")
                .asText();
    }

    private static String readUpstream(Sandbox sandbox, String table) {
        return new Remote(sandbox.server(), sandbox.name())
                .run("""
                const table = await native.openTable(args.table, [args.name], { storageOptions: args.s3 });
                const read = async (version) => {
                  await table.checkout(version);
                  const all = (await rows(table.query())).map(({ text, ...rest }) => Object.values(rest));
                  return `${version}: ${all.sort((a, b) => Number(a[0] - b[0])).join(";")}`;
                };
                const newest = await table.version();
                return `${await read(newest - 1)} then ${await read(newest)}`;
                """, Map.of("table", table, "s3", S3.shared().lanceOptions()))
                .asText();
    }
}
