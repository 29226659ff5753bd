package io.monodon.partners;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.monodon.testing.Artifacts;
import io.monodon.testing.Server;
import io.restassured.RestAssured;
import io.restassured.specification.RequestSpecification;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/// One Trino node on loopback.
final class Trino implements SqlEngine {
    private final int port = Server.freePort();
    private final Path log = Files.createTempFile(INSTALLED, "trino", ".log");
    private final Process process;

    Trino(String catalog, Map<String, String> environment, Path folder) throws IOException {
        Path home = INSTALLED.resolve("trino");
        Files.writeString(
                Files.createDirectories(folder.resolve("etc/catalog")).resolve("monodon.properties"), catalog);
        Files.writeString(folder.resolve("etc/config.properties"), """
                coordinator=true
                node.environment=test
                node.bind-ip=127.0.0.1
                node.internal-address=127.0.0.1
                http-server.http.port=%1$d
                http-server.log.enabled=false
                discovery.uri=http://127.0.0.1:%1$d
                plugin.dir=%2$s/plugin
                """.formatted(port, home));
        process = SqlEngine.start(
                new ProcessBuilder(
                                Artifacts.java(),
                                "-Xmx3g",
                                "-XX:+UseG1GC",
                                "-XX:TieredStopAtLevel=1",
                                "--add-modules=jdk.incubator.vector",
                                "--enable-native-access=ALL-UNNAMED",
                                "-Djdk.attach.allowAttachSelf=true",
                                "-Dconfig=etc/config.properties",
                                "-cp",
                                home + "/lib/*",
                                "io.trino.server.TrinoServer")
                        .directory(folder.toFile())
                        .redirectErrorStream(true)
                        .redirectOutput(log.toFile()),
                environment);
    }

    /// Trino answers queries some seconds before its node is known to have the catalog, so readiness is a write.
    /// One to a partitioned table is the last to work.
    void awaitReady() {
        await().atMost(Duration.ofMinutes(5))
                .pollInterval(Duration.ofSeconds(1))
                .failFast("Trino has exited; see " + log, () -> !process.isAlive())
                .ignoreExceptions()
                .untilAsserted(() -> {
                    sql("CREATE SCHEMA IF NOT EXISTS ready");
                    sql(
                            "CREATE TABLE IF NOT EXISTS ready.probe (id bigint) WITH (partitioning = ARRAY['bucket(id, 2)'])");
                    assertThat(sql("INSERT INTO ready.probe VALUES (1)")).containsExactly("1");
                });
    }

    @Override
    public List<String> sql(String statement) {
        var rows = new ArrayList<String>();
        JsonNode page = request()
                .body(statement.getBytes(UTF_8))
                .post("http://127.0.0.1:" + port + "/v1/statement")
                .as(JsonNode.class);
        while (true) {
            assertThat(page.at("/error/message").textValue())
                    .as("%s (see %s)", statement, log)
                    .isNull();
            page.path("data").forEach(values -> rows.add(SqlEngine.row(values)));
            if (!page.has("nextUri")) {
                return rows;
            }
            page = request().get(page.get("nextUri").asText()).as(JsonNode.class);
        }
    }

    private static RequestSpecification request() {
        return RestAssured.given()
                .contentType("text/plain")
                .header("X-Trino-User", "test")
                .header("X-Trino-Catalog", "monodon");
    }

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }
}
