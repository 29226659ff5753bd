package io.monodon.db;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.monodon.testing.Postgres;
import io.monodon.testing.Principal;
import io.monodon.testing.Races;
import io.monodon.testing.Sandbox;
import io.monodon.testing.Server;
import io.restassured.path.json.JsonPath;
import io.restassured.response.Response;
import io.restassured.specification.RequestSpecification;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.BiFunction;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.postgresql.ds.PGSimpleDataSource;

/// Records that two replicas share and change at once, and connections that die under them.
class RecordsIT {
    private static final int RACERS = 8;
    private static final int ROUNDS = 10;

    private static PGSimpleDataSource database;
    private static Server first;
    private static Server second;

    @BeforeAll
    static void start() throws IOException, SQLException {
        database = Postgres.create();
        first = Server.start(Postgres.settings(database));
        second = Server.start(Postgres.settings(database));
    }

    @AfterAll
    static void stop() {
        first.close();
        second.close();
    }

    private static String namespace() {
        String name = "n" + UUID.randomUUID();
        Sandbox.post(first.request(), "/v1/namespace/" + name + "/create", Map.of())
                .then()
                .statusCode(200);
        return "/api/v1/entries/" + name;
    }

    private static List<Integer> race(BiFunction<RequestSpecification, Integer, Response> call) {
        var statuses = new ConcurrentLinkedQueue<Integer>();
        Races.run(
                RACERS,
                i -> statuses.add(
                        call.apply((i % 2 == 0 ? first : second).request(), i).statusCode()));
        return List.copyOf(statuses);
    }

    @Test
    void theSameRecordIsAddedByAllAndRemovedByOne() {
        String entry = namespace();
        for (int round = 0; round < ROUNDS; round++) {
            // The user is new too, so each grant races for two rows.
            String grant = entry + "/grants/user:" + UUID.randomUUID() + "/read";
            assertThat(race((request, _) -> request.put(grant))).containsOnly(204);
            assertThat(race((request, _) -> request.delete(grant)))
                    .containsOnly(204, 404)
                    .containsOnlyOnce(204);
        }
    }

    @Test
    void anEntryEndsWithOneOwner() {
        for (int round = 0; round < ROUNDS; round++) {
            String grants = namespace() + "/grants";
            assertThat(race((request, i) -> request.put(grants + "/user:" + i + "/own")))
                    .containsOnlyOnce(204)
                    .containsOnly(200, 204);
            assertThat(first.request().get(grants).jsonPath().getList("items.subject", String.class))
                    .filteredOn(subject -> subject.startsWith("user:"))
                    .hasSize(1);
        }
    }

    @Test
    void aPolicyIsSetAndClearedAtOnce() {
        for (int round = 0; round < ROUNDS; round++) {
            String policy = namespace() + "/policy";
            assertThat(race((request, i) -> request.contentType("application/json")
                            .body(i < 2 ? "{}" : "{\"keep_versions\": " + i + "}")
                            .put(policy)))
                    .containsOnly(200);
        }
    }

    @Test
    void aChangeWhoseConnectionDiesIsMadeOnAnother() throws SQLException {
        Principal service = Principal.create(first);
        String keys = "/api/v1/subjects/" + service.subject() + "/keys";
        CompletableFuture<Response> reply;
        try (Connection connection = database.getConnection();
                Statement statement = connection.createStatement()) {
            statement.execute("BEGIN; LOCK credential");
            reply = CompletableFuture.supplyAsync(() -> first.request().post(keys));
            await().pollInterval(Duration.ofMillis(20))
                    .until(() -> statement
                            .executeQuery(
                                    "SELECT pg_terminate_backend(pid) FROM pg_locks WHERE relation = 'credential'::regclass AND NOT granted")
                            .next());
        }
        assertThat(reply.join().statusCode()).isEqualTo(200);
        String id = reply.join().path("id");
        assertThat(first.request()
                        .get("/api/v1/audit?action=create_key")
                        .jsonPath()
                        .getList("items.detail", String.class))
                .containsOnlyOnce(id + " for " + service.subject());
        assertThat(first.request().get(keys).jsonPath().getList("items.id", String.class))
                .containsExactlyInAnyOrder(service.keyId(), id);
    }

    @Test
    void subjectsAreListedByTypeAndRoleWithTheirRoles() {
        for (String path :
                List.of("role:b", "role:a", "group:g/roles/role:b", "group:g/roles/role:a", "group:h/roles/role:b")) {
            first.request().put("/api/v1/subjects/" + path).then().statusCode(204);
        }
        JsonPath groups = second.request().get("/api/v1/subjects?type=group").jsonPath();
        assertThat(groups.getList("items.subject", String.class)).containsExactly("group:g", "group:h");
        assertThat(groups.getList("items.roles")).containsExactly(List.of("role:a", "role:b"), List.of("role:b"));
        assertThat(second.request()
                        .get("/api/v1/subjects?role=role:a")
                        .jsonPath()
                        .getList("items.subject", String.class))
                .containsExactly("group:g");
        assertThat(second.request()
                        .get("/api/v1/subjects?role=role:b&after=group:g")
                        .jsonPath()
                        .getList("items.subject", String.class))
                .containsExactly("group:h");
        assertThat(second.request()
                        .get("/api/v1/subjects?role=role:none")
                        .jsonPath()
                        .getList("items"))
                .isEmpty();
    }

    @Test
    void aValueThatCannotBeStoredIsBadInput() {
        first.request().get("/api/v1/audit?action=%00").then().statusCode(400);
    }
}
