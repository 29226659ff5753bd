package io.monodon.partners;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.monodon.testing.Iceberg;
import io.monodon.testing.Sandbox;
import io.monodon.testing.Server;
import io.restassured.specification.RequestSpecification;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.exceptions.ForbiddenException;
import org.apache.iceberg.rest.RESTCatalog;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("partner")
class KeycloakIT {
    @Test
    void admitsKeycloaksTokensByTheirGroups(@TempDir Path folder) throws IOException {
        // The server starts first, and must find the issuer once that is up.
        try (var keycloak = new Keycloak(folder, "spark", "stranger");
                Server server = Server.start(Map.of(
                        "MONODON_OIDC_ISSUER",
                        keycloak.issuer(),
                        "MONODON_OIDC_AUDIENCE",
                        "monodon",
                        "MONODON_OIDC_NAME_CLAIM",
                        "preferred_username"));
                var catalog = new RESTCatalog()) {
            Sandbox sandbox = Sandbox.create(server);
            sandbox.createLance("l");
            sandbox.createIceberg("i");
            keycloak.awaitReady();
            Function<String, RequestSpecification> as =
                    client -> server.anonymous().header("Authorization", "Bearer " + keycloak.token(client));
            assertThat(as.apply("spark").get("/api/v1/me").<List<String>>path("subjects"))
                    .containsExactly("user:service-account-spark", "group:analysts");
            sandbox.count(as.apply("spark"), "l").then().statusCode(403);

            for (String path : List.of(
                    "subjects/role:analyst",
                    "subjects/group:analysts/roles/role:analyst",
                    "entries/" + sandbox.name() + "/grants/role:analyst/read")) {
                server.request().put("/api/v1/" + path).then().statusCode(204);
            }
            assertThat(sandbox.count(as.apply("spark"), "l").asString()).isEqualTo("3");
            sandbox.count(as.apply("stranger"), "l").then().statusCode(401);

            catalog.setConf(new Configuration());
            catalog.initialize(
                    "c",
                    Map.of(
                            "uri",
                            server.url() + "/iceberg",
                            "credential",
                            "spark:" + Keycloak.SECRET,
                            "oauth2-server-uri",
                            keycloak.tokenUrl(),
                            "scope",
                            "openid"));
            assertThat(Iceberg.read(catalog.loadTable(sandbox.identifier("i")))).containsExactly(List.of(7L));
            assertThatThrownBy(() -> catalog.dropTable(sandbox.identifier("i"))).isInstanceOf(ForbiddenException.class);
        }
    }
}
