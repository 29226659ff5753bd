package io.monodon.partners;

import static org.assertj.core.api.Assertions.assertThat;

import io.monodon.testing.Iceberg;
import io.monodon.testing.Server;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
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

/// Drives the console in Chromium, through the scripts in `src/test/node/console`. They leave a picture of each page in
/// `target/screenshots`.
@Tag("partner")
class ConsoleIT {
    private static final String NAMESPACE = "shop";

    @ParameterizedTest
    @ValueSource(strings = {"tables.mjs", "pipelines.mjs", "access.mjs"})
    void worksWithAKey(String script) throws IOException, InterruptedException {
        try (Server server = Server.start(Map.of())) {
            run(server, script);
        }
    }

    @Test
    void signsInAtKeycloak(@TempDir Path folder) throws IOException, InterruptedException {
        try (var keycloak = new Keycloak(folder, "spark", "stranger");
                Server server = Server.start(Map.of(
                        "MONODON_OIDC_ISSUER", keycloak.issuer(),
                        "MONODON_OIDC_AUDIENCE", "monodon",
                        "MONODON_OIDC_NAME_CLAIM", "preferred_username",
                        "MONODON_OIDC_CLIENT_ID", "console"))) {
            keycloak.awaitReady();
            run(server, "single-sign-on.mjs");
        }
    }

    private static void run(Server server, String script) throws IOException, InterruptedException {
        createOrders(server, NAMESPACE);
        var node = new ProcessBuilder("node", "--test-reporter=spec", "src/test/node/console/" + script)
                .redirectErrorStream(true);
        node.environment()
                .putAll(Map.of(
                        "MONODON_URL",
                        server.url(),
                        "MONODON_KEY",
                        server.key(),
                        "NAMESPACE",
                        NAMESPACE,
                        "PASSWORD",
                        Keycloak.SECRET));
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
