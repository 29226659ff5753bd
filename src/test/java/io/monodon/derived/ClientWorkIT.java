package io.monodon.derived;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.monodon.derive.column.RowFailures;
import io.monodon.testing.Principal;
import io.monodon.testing.Sandbox;
import io.monodon.testing.Server;
import io.restassured.response.Response;
import io.restassured.specification.RequestSpecification;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/// The server's side of work that a client runs. Spark's side is among the partner tests.
class ClientWorkIT {
    private final Server server = Server.shared();
    private final Sandbox sandbox = Sandbox.create(server);
    private final String view = "/api/v1/materialized-views/" + sandbox.id("v");

    @BeforeEach
    void createAViewWithoutData() {
        sandbox.createLance("t");
        Sandbox.post(
                        server.request(),
                        "/v1/materialized_view/" + sandbox.name() + "$v/create",
                        Map.of("source_query", "SELECT id FROM " + sandbox.id("t"), "auto_refresh", true))
                .then()
                .statusCode(201);
    }

    private Response report(RequestSpecification caller, long version, int failures) {
        return Sandbox.post(
                caller,
                view + "/refresh/report",
                Map.of(
                        "result",
                        Map.of("mode", "no_op", "version", version, "source_version", 1),
                        "settled",
                        List.of(7L << 40),
                        "failures",
                        Collections.nCopies(failures, Map.of("column", "id", "message", "no"))));
    }

    @Test
    void recordsNothingOfAReportThatItRefuses() {
        report(Principal.create(server).with(sandbox.id("v"), "write").request(), 1, 0)
                .then()
                .statusCode(403);
        report(server.request(), 9, 0).then().statusCode(404);
        report(server.request(), 1, RowFailures.MOST_KEPT + 1).then().statusCode(400);
        Sandbox.post(server.request(), view + "/refresh/report", Map.of("settled", List.of(), "failures", List.of()))
                .then()
                .statusCode(400);
        assertThat(server.request().get(view + "/refresh/order").<Boolean>path("first"))
                .isTrue();
    }

    @Test
    void handsAReportsFingerprintsToTheNextRefresh() {
        server.request()
                .body(Map.of("auto_refresh", false))
                .contentType("application/json")
                .put(view + "/settings")
                .then()
                .statusCode(200);
        report(server.request(), 1, 0).then().statusCode(200);
        assertThat(server.request().get(view + "/refresh/order").jsonPath().getList("settled", Long.class))
                .containsExactly(7L << 40);
    }

    @Test
    void catchesUpAfterAClientIfTheViewRefreshesUnasked() {
        report(server.request(), 1, 0).then().statusCode(200);
        await().atMost(Duration.ofMinutes(1))
                .untilAsserted(
                        () -> assertThat(sandbox.count(server.request(), "v").asString())
                                .isEqualTo("3"));
    }
}
