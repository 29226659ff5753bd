package io.monodon.api.lance;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.monodon.testing.Ids;
import io.monodon.testing.Principal;
import io.monodon.testing.Sandbox;
import io.monodon.testing.Sdk;
import io.monodon.testing.Server;
import java.net.URLEncoder;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/// What a request says is understood or refused.
class RequestOptionsIT {
    private final Server server = Server.shared();
    private final Sandbox sandbox = Sandbox.create(server);

    private void refused(String route, Object body, String option) {
        var reply = sandbox.lance(server.request(), "t", route, body);
        assertThat(reply.statusCode()).as(route).isIn(400, 406);
        assertThat(reply.asString()).contains(option);
    }

    @Test
    void anOptionThatWouldNarrowACallIsNeverIgnored() {
        sandbox.createLance("t");
        List<List<String>> updates = List.of(List.of("id", "9"));

        refused("update", Map.of("updates", updates, "filter", "id = 1"), "filter");
        refused("delete", Map.of("predicate", "id > 0", "version", 1), "version");
        refused("count_rows", Map.of("filter", "id = 1"), "filter");
        refused("query", Map.of("predicate", "id = 1"), "predicate");
        refused("query?filter=false", Map.of(), "filter");
        refused("drop", Map.of("branch", "dev"), "branch");
        refused("drop", Map.of("id", List.of(sandbox.name(), "other")), "differs");
        refused("deregister?branch=dev", Map.of(), "branch");
        refused("insert?mode=overwrite&predicate=id%3D1", Ids.upload(1, 2), "predicate");
        refused(
                "merge_insert?on=id&when_not_matched_by_source_delete=true&when_not_matched_by_source_delete_filter=false",
                Ids.upload(1, 2),
                "_filter");
        refused(
                "delete",
                Map.of(
                        "predicate",
                        "true",
                        "identity",
                        Map.of("api_key", Principal.create(server).key())),
                "identity");

        assertThat(sandbox.lance(
                                server.request(),
                                "t",
                                "update?predicate=id%3D1",
                                Map.of("updates", updates, "identity", Map.of("api_key", server.key())))
                        .<Integer>path("updated_rows"))
                .isEqualTo(1);
        sandbox.lance(server.request(), "t", "count_rows?tag=absent", Map.of())
                .then()
                .statusCode(404);
        assertThat(sandbox.count(server.request(), "t").asString()).isEqualTo("3");
    }

    @Test
    void aTokenIsNeverWiderThanTheScopeAskedFor() {
        Map.of("catalog", 200, "PRINCIPAL_ROLE:ALL", 200, "PRINCIPAL_ROLE:reader", 400)
                .forEach((scope, status) -> server.anonymous()
                        .formParams("grant_type", "client_credentials", "client_secret", server.key(), "scope", scope)
                        .post("/iceberg/v1/oauth/tokens")
                        .then()
                        .statusCode(status));
    }

    @Test
    void aDatabaseMayBeNamedInAnyScript() {
        for (String name : List.of("données", "東京")) {
            String database = name + sandbox.name();
            String id = URLEncoder.encode(database, UTF_8);
            Sandbox.post(server.request(), "/v1/namespace/" + id + "/create", Map.of())
                    .then()
                    .statusCode(200);
            Sandbox.post(server.request(), "/v1/table/" + id + "$t/create", Ids.upload(0, 3))
                    .then()
                    .statusCode(200);

            assertThat(Sdk.run("""
        const db = await lancedb.connect('db://' + args.database, {apiKey: args.key, hostOverride: args.url});
        return (await db.openTable('t')).countRows();
        """, Map.of("database", database, "key", server.key(), "url", server.url()))
                            .asInt())
                    .isEqualTo(3);
        }
    }
}
