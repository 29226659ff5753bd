package io.monodon.limits;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.monodon.testing.OpenApi;
import io.monodon.testing.Principal;
import io.monodon.testing.Sandbox;
import io.monodon.testing.Server;
import io.monodon.testing.SqlCaller;
import io.restassured.response.Response;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Gatherers;
import java.util.stream.IntStream;
import org.apache.commons.io.IOUtils;
import org.junit.jupiter.api.Test;

class LimitsIT {
    private final Server server = Server.shared();
    private final Sandbox sandbox = Sandbox.create(server);
    private final Principal caller = Principal.create(server).with(sandbox.name(), "write", "create");

    private void limit(String subject, String limits) {
        server.request()
                .body(limits)
                .put("/api/v1/subjects/" + subject + "/limits")
                .then()
                .statusCode(204);
    }

    private static void assertRefused(Response reply, int status, String limit) {
        assertThat(reply.statusCode() + " " + reply.asString())
                .startsWith(status + " ")
                .contains(limit);
    }

    @Test
    void aRateIsKeptInEachProtocolAndAudited() {
        limit(caller.subject(), "{\"requests_per_second\": 1}");
        for (String path : List.of("/api/v1/me", "/iceberg/v1/config", "/v1/namespace/" + sandbox.name() + "/list")) {
            Response refusal = await().pollDelay(Duration.ZERO)
                    .until(() -> caller.request().get(path), reply -> reply.statusCode() != 200);
            assertRefused(refusal, 429, "1 requests a second (requests_per_second)");
            assertThat(refusal.header("Retry-After")).isEqualTo("1");
        }
        await().until(() -> caller.request().get("/api/v1/me").statusCode() == 200);
        assertThat(server.request()
                        .get("/api/v1/audit?outcome=denied&caller=" + caller.subject())
                        .asString())
                .contains("requests_per_second");
    }

    @Test
    void aRequestAtOnceLeavesNoRoomForAnotherUntilItEnds() throws IOException {
        sandbox.createLance("t");
        limit(caller.subject(), "{\"concurrent_requests\": 1}");
        for (int call = 0; call < 30; call++) {
            sandbox.count(caller.request(), "t").then().statusCode(200);
        }
        try (var stalled = new Socket(InetAddress.getLoopbackAddress(), server.port())) {
            stalled.getOutputStream()
                    .write("POST %s HTTP/1.1\r\nHost: x\r\nx-api-key: %s\r\nContent-Length: 2\r\n\r\n{"
                            .formatted(sandbox.lancePath("t", "count_rows"), caller.key())
                            .getBytes(UTF_8));
            await().untilAsserted(
                            () -> assertRefused(sandbox.count(caller.request(), "t"), 429, "concurrent_requests"));
            sandbox.count(server.request(), "t").then().statusCode(200);
        }
        await().until(() -> sandbox.count(caller.request(), "t").statusCode() == 200);
    }

    @Test
    void aCallersOwnLimitComesBeforeTheLowestOfItsRoles() {
        for (int most : List.of(500, 300)) {
            String role = "role:" + sandbox.name() + most;
            server.request().put("/api/v1/subjects/" + role).then().statusCode(204);
            server.request()
                    .put("/api/v1/subjects/" + caller.subject() + "/roles/" + role)
                    .then()
                    .statusCode(204);
            limit(role, "{\"requests_per_second\": %d, \"concurrent_requests\": 2}".formatted(most));
        }
        limit(caller.subject(), "{\"concurrent_requests\": 9}");
        String path = "/api/v1/subjects/" + caller.subject() + "/limits";
        JsonNode limits = caller.request().get(path).as(JsonNode.class);
        OpenApi.read(Path.of("openapi/admin-usage.yaml")).checkReply("GET", path, 200, limits);
        assertThat(limits.path("effective")).hasToString("{\"requests_per_second\":300,\"concurrent_requests\":9}");
        caller.request().body("{}").put(path).then().statusCode(403);
        server.request().body("{\"concurrent_requests\": 0}").put(path).then().statusCode(400);
        server.request()
                .body("{}")
                .put("/api/v1/subjects/service:absent/limits")
                .then()
                .statusCode(404);
    }

    @Test
    void aRequestPastItsTokensIsRefusedAndAJobWaits() {
        var sql = new SqlCaller(sandbox, caller::request);
        sandbox.createLance(caller.request(), "t");
        limit(caller.subject(), "{\"embedded_tokens_per_minute\": 3}");
        sql.refuses("SELECT embed('thirteen bytes', 'minilm')", 400, "embedded_tokens_per_minute");
        sql.run("SELECT embed('twelve bytes', 'minilm')");
        sql.refuses("SELECT embed('twelve again', 'minilm')", 429, "embedded_tokens_per_minute");

        // The server fills the column unasked, for the table's owner.
        sandbox.lance(
                        server.request(),
                        "t",
                        "add_columns",
                        Map.of("new_columns", List.of(Map.of("name", "v", "computed", "embed(text, 'minilm')"))))
                .then()
                .statusCode(200);
        Callable<String> filled =
                () -> sandbox.lance(server.request(), "t", "count_rows", Map.of("predicate", "v IS NOT NULL"))
                        .asString();
        await().atMost(Duration.ofMinutes(1))
                .until(() -> server.request()
                        .get("/api/v1/jobs?entry=" + sandbox.id("t"))
                        .asString()
                        .contains("running"));
        await().during(Duration.ofSeconds(1)).until(filled, "0"::equals);
        limit(caller.subject(), "{}");
        await().atMost(Duration.ofMinutes(1)).until(filled, "3"::equals);
    }

    /// A caller that gives way must still get every answer, also past requests of its own that never end.
    @Test
    void aHeavyCallerIsQueuedButNotStopped() throws IOException {
        sandbox.createLance("t");
        var stalled = new ArrayList<Socket>();
        try {
            for (int upload = 0; upload < 10; upload++) {
                sandbox.count(server.request(), "t").then().statusCode(200);
                stalled.add(new Socket(InetAddress.getLoopbackAddress(), server.port()));
                stalled.getLast()
                        .getOutputStream()
                        .write("POST %s HTTP/1.1\r\nHost: x\r\nx-api-key: %s\r\nContent-Length: 999999\r\n\r\n"
                                .formatted(sandbox.lancePath("t", "insert"), caller.key())
                                .getBytes(UTF_8));
            }
            assertThat(IntStream.range(0, 80)
                            .boxed()
                            .gather(Gatherers.mapConcurrent(
                                    16,
                                    i -> sandbox.count(i % 20 == 0 ? server.request() : caller.request(), "t")
                                            .asString())))
                    .containsOnly("3");
        } finally {
            IOUtils.close(stalled.toArray(Socket[]::new));
        }
    }
}
