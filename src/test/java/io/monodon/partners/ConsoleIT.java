package io.monodon.partners;

import static org.assertj.core.api.Assertions.assertThat;
import static org.hamcrest.Matchers.equalTo;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import io.monodon.testing.Iceberg;
import io.monodon.testing.Postgres;
import io.monodon.testing.Server;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.LocalDate;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.rest.RESTCatalog;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.postgresql.ds.PGSimpleDataSource;

/// Drives the console in Chromium, through the scripts in `src/test/node/console`. They leave a picture of each page in
/// `target/screenshots`.
@Tag("partner")
class ConsoleIT {
    private static final String NAMESPACE = "shop";

    @ParameterizedTest
    @ValueSource(strings = {"tables.mjs", "pipelines.mjs", "access.mjs", "usage.mjs", "sql.mjs"})
    void worksWithAKey(String script) throws IOException, InterruptedException {
        String webhook = "http://127.0.0.1:" + Server.freePort();
        try (Server server = Server.start(Map.of("MONODON_WEBHOOK_ORIGINS", webhook))) {
            createOrders(server, NAMESPACE);
            run(server, script, Map.of("WEBHOOK_URL", webhook));
        }
    }

    /// With 100,000 tables, a release that was interrupted, and a model that the script itself serves.
    @Test
    void operatesALargeCatalog() throws IOException, InterruptedException, SQLException {
        PGSimpleDataSource database = Postgres.create();
        var settings = new HashMap<>(Postgres.settings(database));
        String model = "http://127.0.0.1:" + Server.freePort();
        settings.putAll(Map.of(
                "MONODON_MODEL_SLOW_URL", model, "MONODON_MODEL_SLOW_ID", "slow", "MONODON_MODEL_SLOW_DIMENSION", "2"));
        try (Server server = Server.start(settings);
                Connection connection = database.getConnection();
                Statement sql = connection.createStatement()) {
            createOrders(server, NAMESPACE);
            server.request().post("/v1/namespace/wide/create").then().statusCode(200);
            server.request()
                    .body("{\"name\": \"halted\", \"tables\": [{\"id\": \"shop.orders\"}]}")
                    .post("/api/v1/releases")
                    .then()
                    .body("complete", equalTo(true));
            sql.execute("""
                    UPDATE release SET complete = false;
                    INSERT INTO entry (id, parent_id, name, kind)
                    SELECT gen_random_uuid(), id, 'table_' || n, 'LANCE_TABLE'
                    FROM entry, generate_series(100000, 199999) n WHERE name = 'wide'""");
            run(server, "operations.mjs", Map.of("MODEL_URL", model));
        }
    }

    /// With the realm and the sign-in settings of the Compose file, on other ports and with tokens that soon expire.
    @Test
    void signsInAtKeycloak(@TempDir Path folder) throws IOException, InterruptedException {
        int port = Server.freePort();
        JsonNode services = new YAMLMapper()
                .readTree(Files.readString(Path.of("docker/compose.yaml"))
                        .replace("keycloak:8080", "127.0.0.1:" + port)
                        .replace("localhost:8080", "localhost:" + port)
                        .replace("*password", Keycloak.SECRET))
                .path("services");
        try (Server server = Server.start(variables(services.path("monodon"), "MONODON_OIDC_"));
                var keycloak = new Keycloak(
                        folder,
                        port,
                        variables(services.path("keycloak"), ""),
                        Files.readString(Path.of("docker/realm.json"))
                                .replace("http://127.0.0.1:8181", server.url())
                                .replace("\"S256\"", "\"S256\", \"access.token.lifespan\": \"20\""))) {
            createOrders(server, NAMESPACE);
            keycloak.awaitReady();
            run(server, "single-sign-on.mjs", Map.of("PASSWORD", Keycloak.SECRET));
        }
    }

    private static Map<String, String> variables(JsonNode service, String prefix) {
        return service.path("environment")
                .propertyStream()
                .filter(variable -> variable.getKey().startsWith(prefix))
                .collect(Collectors.toMap(
                        Map.Entry::getKey, variable -> variable.getValue().asText()));
    }

    private static void run(Server server, String script, Map<String, String> more)
            throws IOException, InterruptedException {
        var node = new ProcessBuilder("node", "--test-reporter=spec", "src/test/node/console/" + script)
                .redirectErrorStream(true);
        node.environment()
                .putAll(Map.of("MONODON_URL", server.url(), "MONODON_KEY", server.key(), "NAMESPACE", NAMESPACE));
        node.environment().putAll(more);
        Process process = node.start();
        String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        assertThat(process.waitFor()).as(output).isZero();
    }

    static void createOrders(Server server, String namespace) throws IOException {
        var schema = new Schema(
                Types.NestedField.required(1, "id", Types.LongType.get()),
                Types.NestedField.optional(2, "day", Types.DateType.get()),
                Types.NestedField.optional(3, "total", Types.DecimalType.of(9, 2), "In euros, with tax"));
        try (RESTCatalog catalog = Iceberg.connect(server)) {
            catalog.createNamespace(Namespace.of(namespace));
            Table orders = catalog.createTable(TableIdentifier.of(namespace, "orders"), schema);
            for (int day = 1; day <= 3; day++) {
                LocalDate date = LocalDate.of(2024, 5, day);
                Iceberg.append(
                        orders,
                        List.of(
                                List.of(2L * day, date, new BigDecimal("19.90")),
                                List.of(2L * day + 1, date, new BigDecimal("120.00"))));
            }
            catalog.buildView(TableIdentifier.of(namespace, "large_orders"))
                    .withSchema(schema)
                    .withDefaultNamespace(Namespace.of(namespace))
                    .withQuery("spark", "SELECT * FROM orders WHERE total > 100")
                    .create();
        }
    }
}
