package io.monodon.catalog.events;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.hamcrest.Matchers.containsString;

import com.fasterxml.jackson.databind.JsonNode;
import io.monodon.model.Name;
import io.monodon.testing.EventPages;
import io.monodon.testing.Ids;
import io.monodon.testing.Principal;
import io.monodon.testing.Sandbox;
import io.monodon.testing.Sdk;
import io.monodon.testing.Server;
import io.restassured.response.Response;
import io.restassured.specification.RequestSpecification;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.Table;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/// What has events, and who sees them.
class EventsIT {
    private final Server server = Server.shared();
    private final Sandbox sandbox = Sandbox.create(server).withoutMaintenance();

    /// Each event as its type, its subject and the details that a test can know, with this test's namespace as `n`.
    private List<String> told(Supplier<RequestSpecification> caller, String query) {
        return EventPages.all(caller, query).stream()
                .map(event -> Stream.concat(
                                Stream.of(event.path("type"), event.path("subject")),
                                Stream.of("previous_id", "branch", "version", "privilege", "job_kind", "error_code")
                                        .map(event.path("data")::get)
                                        .filter(Objects::nonNull))
                        .map(JsonNode::asText)
                        .collect(Collectors.joining(" "))
                        .replace("io.monodon.", "")
                        .replace(sandbox.name(), "n"))
                .toList();
    }

    private List<String> told(String types) {
        return told(server::request, "entry=" + sandbox.name() + "&type=" + types);
    }

    private Response lance(String table, String route, Object body) {
        return ok(sandbox.lance(server.request(), table, route, body));
    }

    private static Response ok(Response reply) {
        assertThat(reply.statusCode()).as(reply::asString).isBetween(200, 204);
        return reply;
    }

    private void namespace(String below, String route, Map<String, ?> body) {
        ok(Sandbox.post(server.request(), "/v1/namespace/" + sandbox.id(below).replace('.', '$') + "/" + route, body));
    }

    private void rename(String from, String to) {
        Name name = Name.fromString(sandbox.id(to));
        lance(
                from,
                "rename",
                Map.of(
                        "new_table_name",
                        name.last(),
                        "new_namespace_id",
                        name.parent().parts()));
    }

    @Test
    void namesHaveEventsFromCreationToPurge() {
        namespace("a", "create", Map.of());
        namespace("a.b", "create", Map.of());
        sandbox.createLance("a.b.t");
        rename("a.b.t", "a.b.u");
        lance("a.b.u", "drop", Map.of());
        ok(server.request().post(sandbox.dropped("a.b.u") + "/restore"));
        ok(Sandbox.post(server.request(), sandbox.icebergPath("properties"), Map.of("updates", Map.of("k", "v"))));
        assertThat(sandbox.lance(server.request(), "a.b.u", "create", Ids.upload(0, 1))
                        .statusCode())
                .isNotEqualTo(200);
        namespace("a", "drop", Map.of("behavior", "Cascade"));
        server.purge(sandbox.id("a"));

        assertThat(told("entry"))
                .containsExactly(
                        "entry.created n",
                        "entry.created n.a",
                        "entry.created n.a.b",
                        "entry.created n.a.b.t",
                        "entry.renamed n.a.b.u n.a.b.t",
                        "entry.dropped n.a.b.u",
                        "entry.restored n.a.b.u",
                        "entry.changed n",
                        "entry.dropped n.a.b.u",
                        "entry.dropped n.a.b",
                        "entry.dropped n.a",
                        "entry.purged n.a.b.u");
        assertThat(told(server::request, "type=entry&entry=" + sandbox.id("a.b.t")))
                .containsExactly("entry.created n.a.b.t", "entry.renamed n.a.b.u n.a.b.t");
    }

    @Test
    void eachLanceVersionHasOneEventWhoeverWroteIt() {
        Map<String, Path> folder = Map.of("folder", sandbox.freeFolder("direct"));
        Sdk.run("await (await lancedb.connect(args.folder)).createTable('t', [{ id: 0n, text: 'first' }]);", folder);
        lance(
                "t",
                "register",
                Map.of("location", sandbox.freeFolder("direct/t.lance").toString()));
        lance("t", "insert", Ids.upload(3, 4));
        Sdk.run("""
                const table = await (await lancedb.connect(args.folder)).openTable("t");
                for (const id of [10n, 11n]) await table.add([{ id, text: "direct" }]);""", folder);
        await().untilAsserted(() -> assertThat(told(server::request, "type=table&entry=" + sandbox.id("t")))
                .hasSize(4));
        for (int round = 0; round < 2; round++) {
            lance("t", "branches/create", Map.of("name", "dev"));
            lance("t", "insert?branch=dev", Ids.upload(4, 5));
            lance("t", "branches/delete", Map.of("name", "dev"));
        }

        assertThat(told("table"))
                .map(line -> line.replace("table.committed n.t ", ""))
                .containsExactly("1", "2", "3", "4", "dev 4", "dev 5", "dev 4", "dev 5");
    }

    @Test
    void icebergCommitsAndReleasesNameTheirSnapshots() {
        sandbox.createLance("l");
        Table table = sandbox.createIceberg("i");
        table.refresh();
        List<Map<String, String>> tables = List.of(Map.of("id", sandbox.id("l")), Map.of("id", sandbox.id("i")));
        ok(Sandbox.post(server.request(), "/api/v1/releases", Map.of("name", sandbox.name(), "tables", tables)));
        ok(server.request().delete("/api/v1/releases/" + sandbox.name()));

        String snapshot = "" + table.currentSnapshot().snapshotId();
        assertThat(EventPages.all(server::request, "entry=" + sandbox.id("i")))
                .map(event -> event.path("type").asText().replace("io.monodon.", "") + " "
                        + event.at("/data/snapshot_id").asText())
                .startsWith("entry.created ", "table.committed ", "table.committed " + snapshot)
                .containsSubsequence("release.created " + snapshot, "release.deleted " + snapshot);
        assertThat(told(Principal.create(server).with(sandbox.id("l"), "read")::request, "type=release"))
                .containsExactly("release.created n.l 1", "release.deleted n.l 1");
    }

    @Test
    void aJobsEventsHoldNothingOfItsSpec() {
        sandbox.createLance("t");
        ok(Sandbox.post(
                server.request(),
                "/api/v1/entries/" + sandbox.id("t") + "/erase",
                Map.of("filter", "text = 'private'")));

        await().atMost(Duration.ofMinutes(1))
                .untilAsserted(() -> assertThat(told("job"))
                        .containsSubsequence("job.queued n.t erase", "job.running n.t erase", "job.done n.t erase"));
        assertThat(EventPages.all(server::request, "entry=" + sandbox.name()).toString())
                .doesNotContain("private");
    }

    @Test
    void aCallerSeesOnlyWhatTheyMayDescribe() {
        namespace("open", "create", Map.of());
        namespace("shut", "create", Map.of());
        List.of("open.stays", "open.leaves", "shut.comes", "shut.own").forEach(sandbox::createLance);
        Principal reader = Principal.create(server).with(sandbox.id("open"), "describe");
        Principal single = Principal.create(server).with(sandbox.id("shut.own"), "read");
        Principal granter = Principal.create(server).with(sandbox.id("open"), "grant");
        rename("open.leaves", "shut.left");
        rename("shut.comes", "open.came");
        lance("open.stays", "drop", Map.of());
        lance("shut.own", "drop", Map.of());
        ok(server.request().delete(single.grantPath(sandbox.id("shut.own"), "read")));
        sandbox.createLance("shut.own");
        single.with(sandbox.id("shut.own"), "read");
        lance("shut.own", "drop", Map.of());

        assertThat(told(reader::request, "type=entry&type=table&type=grant&entry=" + sandbox.name()))
                .containsExactly(
                        "entry.created n",
                        "entry.created n.open",
                        "entry.created n.open.stays",
                        "table.committed n.open.stays 1",
                        "entry.renamed n.open.came",
                        "entry.dropped n.open.stays");
        assertThat(told(single::request, "entry=" + sandbox.id("shut.own")))
                .as("not those of an earlier table of that name")
                .containsExactly(
                        "entry.created n.shut.own", "table.committed n.shut.own 1", "entry.dropped n.shut.own");
        assertThat(told(granter::request, "type=grant"))
                .containsExactly("grant.added n.open describe", "grant.added n.open grant");
        assertThat(told("grant")).contains("grant.removed n.shut.own read");
        assertThat(told(Principal.create(server)::request, "entry=$")).isEmpty();
        reader.request()
                .get("/api/v1/events?entry=" + sandbox.id("shut"))
                .then()
                .statusCode(403);
        ok(server.request().delete(reader.grantPath(sandbox.id("open"), "describe")));
        assertThat(told(reader::request, "entry=$")).isEmpty();
    }

    @Test
    void aReaderWaitsForTheNextEventThatMatches() throws Exception {
        sandbox.createLance("t");
        sandbox.createLance("other");
        String query = "type=table&entry=" + sandbox.id("t") + "&after=";
        String after =
                EventPages.page(server.request(), query + "now").path("next").asText();
        CompletableFuture<JsonNode> waiting = CompletableFuture.supplyAsync(
                () -> EventPages.page(server.request(), query + after + "&wait=60"), Thread::startVirtualThread);

        lance("other", "insert", Ids.upload(3, 4));
        JsonNode none = EventPages.page(server.request(), query + after + "&wait=1");
        assertThat(none.path("items")).isEmpty();
        assertThat(none.path("next").asLong()).isGreaterThan(Long.parseLong(after));
        assertThat(waiting).isNotDone();
        lance("t", "insert", Ids.upload(3, 4));

        assertThat(waiting.get(30, TimeUnit.SECONDS).findValuesAsText("version"))
                .containsExactly("2");
    }

    @ParameterizedTest
    @CsvSource({
        "after=soon, 400, 'after'",
        "after=-1, 400, 'after'",
        "after=99999999999, 409, is not in the log",
        "wait=61, 400, from 0 to 60",
        "limit=0, 400, from 1 to 1000",
        "type=commit, 400, table.committed"
    })
    void refusesWhatItCannotAnswer(String query, int status, String cause) {
        server.request()
                .get("/api/v1/events?" + query)
                .then()
                .statusCode(status)
                .body("error", containsString(cause));
    }

    @Test
    void theCommandPrintsAnEventOnEachLine() throws IOException, InterruptedException {
        sandbox.createLance("t");
        Server.Run run = server.run(Map.of(), "events", sandbox.name(), "--type", "entry,table", "--url", server.url());

        assertThat(run.output().lines())
                .hasSize(3)
                .last()
                .asString()
                .endsWith("table.committed  " + sandbox.id("t") + "  version=1");
    }
}
