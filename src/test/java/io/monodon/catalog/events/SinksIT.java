package io.monodon.catalog.events;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.hasItem;

import com.fasterxml.jackson.databind.JsonNode;
import io.monodon.testing.EventPages;
import io.monodon.testing.Ids;
import io.monodon.testing.Postgres;
import io.monodon.testing.Receiver;
import io.monodon.testing.Sandbox;
import io.monodon.testing.Server;
import io.restassured.response.Response;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.postgresql.ds.PGSimpleDataSource;

/// Webhooks, on a server that may send them to one listener.
class SinksIT {
    private static final Duration PATIENCE = Duration.ofMinutes(1);

    private static Receiver receiver;
    private static PGSimpleDataSource database;
    private static Server server;

    private final Sandbox sandbox = Sandbox.create(server).withoutMaintenance();
    private final String path = "/" + sandbox.name();
    private final String route = "/api/v1/sinks" + path;

    @BeforeAll
    static void start() throws IOException, SQLException {
        receiver = new Receiver();
        database = Postgres.create();
        var settings = new HashMap<>(Postgres.settings(database));
        settings.put("MONODON_WEBHOOK_ORIGINS", receiver.origin());
        server = Server.start(settings);
    }

    @AfterAll
    static void stop() {
        server.close();
        receiver.close();
    }

    private Response create(Map<String, ?> more) {
        var sink = new HashMap<String, Object>(Map.of(
                "name",
                sandbox.name(),
                "url",
                receiver.origin() + path,
                "entry",
                sandbox.name(),
                "types",
                List.of("table")));
        sink.putAll(more);
        return Sandbox.post(server.request(), "/api/v1/sinks", sink);
    }

    private JsonNode sink() {
        return EventPages.checked("get", route, server.request().get(route));
    }

    private void insert(String table) {
        sandbox.lance(server.request(), table, "insert", Ids.upload(3, 4))
                .then()
                .statusCode(200);
    }

    private List<String> taken() {
        return receiver.taken(path).stream()
                .map(event -> event.path("subject").asText().replace(sandbox.id(""), "") + event.at("/data/version"))
                .toList();
    }

    private void awaitTaken(int count) {
        await().atMost(PATIENCE).until(() -> taken().size() >= count);
    }

    @Test
    void sendsSignedEventsInEachTablesOrderThroughFailures() throws Exception {
        List.of("a", "b").forEach(sandbox::createLance);
        List.of("a", "b", "a", "b").forEach(this::insert);
        receiver.answer(
                path,
                event -> event.path("subject").asText().endsWith("a")
                                && event.at("/data/version").asInt() == 2
                        ? 307
                        : 204);
        String secret = EventPages.checked("post", "/api/v1/sinks", create(Map.of("after", "0")))
                .path("secret")
                .asText();

        await().atMost(PATIENCE).until(() -> sink().path("state").asText().equals("failing"));
        assertThat(sink().path("error").asText()).isEqualTo("The webhook answered with status 307");
        assertThat(taken()).contains("a1").doesNotContain("a3");
        receiver.answer(path, _ -> 204);
        awaitTaken(6);

        assertThat(taken()).hasSize(6).containsSubsequence("a1", "a2", "a3").containsSubsequence("b1", "b2", "b3");
        assertThat(receiver.calls("/elsewhere")).isEmpty();
        assertThat(receiver.taken(path))
                .containsExactlyInAnyOrderElementsOf(
                        EventPages.all(server::request, "type=table&entry=" + sandbox.name()));
        for (Receiver.Call call : receiver.calls(path)) {
            call.verify(secret);
            assertThat(call.headers().firstValue("content-type").orElseThrow())
                    .startsWith("application/cloudevents+json");
            assertThatThrownBy(() -> call.verify(Webhook.newSecret())).hasMessageContaining("signature");
        }
        await().until(() -> sink().path("state").asText().equals("active"));
        String audit = server.request().get("/api/v1/audit?action=create_sink").asString();
        assertThat(audit).contains(sandbox.name() + " to " + receiver.origin());
        assertThat(audit + server.request().get("/api/v1/sinks").asString() + server.log())
                .doesNotContain(secret);
    }

    @Test
    void commitsGoOnWhileASinkHangs() {
        var released = new CompletableFuture<Integer>();
        var reached = new CompletableFuture<Boolean>();
        receiver.answer(path, _ -> {
            reached.complete(true);
            return released.join();
        });
        create(Map.of()).then().statusCode(200);
        sandbox.createLance("t");
        assertThat(reached).succeedsWithin(PATIENCE);

        insert("t");
        assertThat(taken()).isEmpty();
        released.complete(204);

        await().atMost(PATIENCE)
                .untilAsserted(() -> assertThat(taken()).startsWith("t1").endsWith("t2"));
    }

    @Test
    void theCommandMakesPausesRewindsAndDeletesASink() throws IOException, InterruptedException {
        String start =
                EventPages.page(server.request(), "after=now").path("next").asText();
        assertThat(command("--webhook", receiver.origin() + path, "--in", sandbox.name(), "--type", "table"))
                .startsWith("whsec_");
        sandbox.createLance("t");
        awaitTaken(1);

        server.request().post(route + "/pause").then().statusCode(200);
        insert("t");
        assertThat(command()).contains("paused");
        assertThat(taken()).containsExactly("t1");
        assertThat(command("--resume", "--after", start)).contains("active");
        awaitTaken(3);
        assertThat(taken()).containsExactly("t1", "t1", "t2");

        server.request().delete(route).then().statusCode(204);
        server.request().get(route).then().statusCode(404);
        server.request()
                .get("/api/v1/audit?action=resume_sink")
                .then()
                .body("items.detail", hasItem(sandbox.name() + " after " + start));
    }

    private String command(String... words) throws IOException, InterruptedException {
        var all = new ArrayList<>(List.of("sink", sandbox.name(), "--url", server.url()));
        Collections.addAll(all, words);
        Server.Run run = server.run(Map.of(), all.toArray(String[]::new));
        assertThat(run.status()).as(run.output()).isZero();
        return run.output();
    }

    @Test
    void refusesASinkThatCannotWork() throws IOException {
        try (var unlisted = new Receiver()) {
            Map.<Map<String, ?>, String>of(
                            Map.of("url", unlisted.origin()), "MONODON_WEBHOOK_ORIGINS",
                            Map.of("topic", "t"), "either a 'url' or a 'topic'",
                            Map.of("name", "a/b"), "A sink's name",
                            Map.of("types", List.of("rows")), "Unknown event type",
                            Map.of("after", "99999999999"), "is not in the log")
                    .forEach((change, cause) -> create(change).then().body("error", containsString(cause)));
        }
        Sandbox.post(server.request(), "/api/v1/sinks", Map.of("name", "k", "topic", "t"))
                .then()
                .body("error", containsString("MONODON_KAFKA_BOOTSTRAP_SERVERS"));
        create(Map.of()).then().statusCode(200);
        create(Map.of()).then().statusCode(409);
    }

    @Test
    void aWaitingReaderDoesNotHoldUpCleanup() throws SQLException {
        CompletableFuture<JsonNode> waiting = CompletableFuture.supplyAsync(
                () -> EventPages.page(server.request(), "after=now&wait=60&entry=" + sandbox.name()),
                Thread::startVirtualThread);
        try (Connection connection = database.getConnection();
                Statement sql = connection.createStatement()) {
            Instant later = Instant.now().plusSeconds(2);
            await().atMost(Duration.ofSeconds(40))
                    .until(() -> sql.executeQuery("SELECT FROM replica WHERE busy_since > '" + later + "'")
                            .next());
        }
        assertThat(waiting).isNotDone();
        sandbox.createLance("t");
        assertThat(waiting).succeedsWithin(PATIENCE);
    }
}
