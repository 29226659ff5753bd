package io.monodon.access;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.monodon.testing.Ids;
import io.monodon.testing.Principal;
import io.monodon.testing.Sandbox;
import io.monodon.testing.Server;
import io.monodon.testing.SqlCaller;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/// Each case compares all the events of one caller, so that a second event for one thing fails it.
class AuditIT {
    private final Server server = Server.shared();
    private final Sandbox sandbox = Sandbox.create(server);
    private final Principal caller = Principal.create(server);

    private List<JsonNode> query(String filter) {
        return server.request()
                .get("/api/v1/audit?" + filter)
                .then()
                .statusCode(200)
                .extract()
                .as(JsonNode.class)
                .path("items")
                .valueStream()
                .toList();
    }

    private String brief(JsonNode event) {
        return Stream.of("action", "object", "allowed", "outcome")
                .map(field -> event.path(field).asText().replace(sandbox.name(), "NS"))
                .collect(Collectors.joining(" "));
    }

    private void assertEvents(String... expected) {
        await().pollDelay(Duration.ZERO)
                .untilAsserted(() -> assertThat(query("caller=" + caller.subject()))
                        .map(this::brief)
                        .containsExactlyInAnyOrder(expected));
    }

    @Test
    void aDropThatDoesNotHappenIsNotDone() {
        sandbox.createLance("kept");
        server.request()
                .put("/api/v1/entries/" + sandbox.id("kept") + "/protection")
                .then()
                .statusCode(204);
        caller.with(sandbox.name(), "read").with(sandbox.id("kept"), "manage");
        caller.request().post(sandbox.lancePath("kept", "drop")).then().statusCode(409);
        caller.request().post(sandbox.lancePath("gone", "drop")).then().statusCode(404);
        new SqlCaller(sandbox, caller::request).run("DROP TABLE IF EXISTS never");
        assertEvents("drop NS.kept true failed", "drop NS.gone false failed", "drop NS.never false unchanged");
        assertThat(query("outcome=failed&search=" + sandbox.id("KEP")))
                .map(this::brief)
                .containsExactly("drop NS.kept true failed");
        server.request().get("/api/v1/audit?outcome=green").then().statusCode(400);
    }

    @Test
    void aCascadeIsLoggedUnderEachName() {
        var sql = new SqlCaller(sandbox);
        sandbox.createLance("t");
        sql.run("CREATE SCHEMA " + sandbox.id("\"a.`b\""));
        sql.run("CREATE TABLE " + sandbox.id("\"a.`b\".u (id BIGINT)"));
        caller.with(sandbox.name(), "manage");
        Sandbox.post(caller.request(), "/v1/namespace/" + sandbox.name() + "/drop", Map.of("behavior", "cascade"))
                .then()
                .statusCode(200);
        assertEvents(
                "drop NS true done", "drop NS.t true done", "drop NS.`a.``b` true done", "drop NS.`a.``b`.u true done");
    }

    @Test
    void aGrantIsLoggedOnceHoweverItEnds() {
        Stream.of("refused", "given", "absent").forEach(sandbox::createLance);
        caller.with(sandbox.name(), "grant", "read");
        String grant = "/api/v1/entries/" + sandbox.id("%s/grants/user:ann/%s");
        caller.request().put(grant.formatted("refused", "write")).then().statusCode(403);
        caller.request().put(grant.formatted("given", "read")).then().statusCode(204);
        caller.request().delete(grant.formatted("absent", "read")).then().statusCode(404);
        caller.request()
                .get("/api/v1/entries/" + sandbox.name() + "/grants")
                .then()
                .statusCode(200);
        assertEvents(
                "grant NS.refused false denied",
                "add_grant NS.given true done",
                "grant NS.absent true failed",
                "grant NS true unchanged");
    }

    @Test
    void whoeverLosesAGrantIsNamed() {
        sandbox.createLance(caller.with(sandbox.name(), "create").request(), "t");
        Principal heir = Principal.create(server);
        assertThat(caller.request().put(heir.grantPath(sandbox.id("t"), "own")).<String>path("previous_owner"))
                .isEqualTo(caller.subject());
        heir.request().put(heir.grantPath(sandbox.id("t"), "own")).then().statusCode(204);
        server.request().delete("/api/v1/subjects/" + heir.subject()).then().statusCode(204);
        assertThat(query("search=OWN%20&object=" + sandbox.id("t")))
                .map(event -> event.path("detail").asText())
                .containsExactly(
                        "OWN from " + heir.subject() + ", which was deleted",
                        "OWN to " + heir.subject(),
                        "OWN to " + heir.subject() + ", taken from " + caller.subject());
    }

    @Test
    void aChangeIsLoggedAsWhatItWas() {
        Stream.of("exists", "replaced", "moved", "bad").forEach(sandbox::createLance);
        new SqlCaller(sandbox).run("CREATE SCHEMA " + sandbox.id("in"));
        caller.with(sandbox.name(), "create", "manage", "grant");
        sandbox.createLance(caller.request(), "new");
        sandbox.lance(caller.request(), "exists", "create?mode=exist_ok", Ids.upload(0, 1))
                .then()
                .statusCode(200);
        sandbox.lance(caller.request(), "replaced", "create?mode=overwrite", Ids.upload(0, 1))
                .then()
                .statusCode(200);
        sandbox.lance(caller.request(), "bad", "delete", Map.of("predicate", "id =="))
                .then()
                .statusCode(400);
        sandbox.lance(
                        caller.request(),
                        "moved",
                        "rename",
                        Map.of("new_table_name", "t", "new_namespace_id", List.of(sandbox.name(), "in")))
                .then()
                .statusCode(200);
        assertEvents(
                "create NS.new true done",
                "create NS.exists true unchanged",
                "write NS.replaced true done",
                "write NS.bad true failed",
                "rename NS.moved true done",
                "rename NS.in.t true done");
    }

    @Test
    void anErasureIsLoggedUnderEachTableThatItReaches() {
        sandbox.createLance("t");
        new SqlCaller(sandbox).run("CREATE TABLE copied AS FROM t");
        caller.with(sandbox.name(), "write");
        Sandbox.post(caller.request(), "/api/v1/entries/" + sandbox.id("t") + "/erase", Map.of("filter", "id = 1"))
                .then()
                .statusCode(202);
        await().atMost(Duration.ofMinutes(1))
                .until(() -> query("action=erase&object=" + sandbox.name()).size() == 2);
        assertEvents("write NS.t true done", "erase NS.t true done", "erase NS.copied true done");
    }
}
