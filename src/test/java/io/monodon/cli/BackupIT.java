package io.monodon.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.monodon.storage.local.LocalStore;
import io.monodon.testing.Iceberg;
import io.monodon.testing.Ids;
import io.monodon.testing.Postgres;
import io.monodon.testing.Principal;
import io.monodon.testing.Sandbox;
import io.monodon.testing.Server;
import io.monodon.testing.SqlCaller;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableUtil;
import org.apache.iceberg.rest.RESTCatalog;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BackupIT {
    @Test
    void aCatalogComesBackInEitherKindOfDatabase(@TempDir Path folder) throws Exception {
        String live = folder.resolve("live.zip").toString();
        String moved = folder.resolve("moved.zip").toString();
        try (Server server = Server.start(Map.of())) {
            Sandbox sandbox = Sandbox.create(server, Map.of("note", "tab\t, line\n, \\N and ż"));
            sandbox.createLance("l");
            sandbox.createLance("gone");
            sandbox.createIceberg("i");
            server.request().post(sandbox.lancePath("gone", "drop")).then().statusCode(200);
            Principal reader = Principal.create(server).with(sandbox.name(), "read");
            var sql = new SqlCaller(sandbox);
            sql.run("CREATE MATERIALIZED VIEW joined AS SELECT count(*) AS pairs FROM l, i");
            Table moving = sandbox.createIceberg("moving");
            Table forked = sandbox.createIceberg("forked");
            Principal revoked = Principal.create(server).with(sandbox.name(), "read");
            Sandbox.post(
                            server.request(),
                            "/api/v1/releases",
                            Map.of("name", "r", "tables", List.of(Map.of("id", sandbox.id("moving")))))
                    .then()
                    .statusCode(200);
            String described =
                    server.request().get("/api/v1/entries/" + sandbox.name()).asString();

            succeeds(server.run(Map.of(), "backup", live));
            assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(Path.of(live))))
                    .isEqualTo("rw-------");

            fails(server.run(Map.of(), "restore", live), "Another Monodon server");
            sandbox.lance(server.request(), "l", "insert", Ids.upload(3, 5))
                    .then()
                    .statusCode(200);
            sandbox.createLance("later");
            revoked.revokeKey();
            // So many that the file which the backup names is deleted.
            LongStream.range(8, 20).forEach(id -> Iceberg.append(moving, List.of(List.of(id))));
            Iceberg.append(forked, List.of(List.of(8L)));
            // As a server leaves it that dies between writing a file and committing it.
            String winner = TableUtil.metadataFileLocation(forked);
            Files.copy(
                    Path.of(URI.create(winner)),
                    Path.of(URI.create(winner.replace(".metadata.json", "-lost.metadata.json"))));
            server.stop();

            Map<String, String> external = Postgres.settings(Postgres.create());
            succeeds(server.run(external, "restore", live));

            succeeds(server.run(external, "backup", moved));
            new LocalStore(server.dataDir()).deleteFolder("postgres");
            fails(server.run(Map.of(), "backup", live + "2"), "There is no catalog");
            succeeds(server.run(Map.of(), "restore", moved));

            server.restart();

            assertThat(server.request().get("/api/v1/entries/" + sandbox.name()).asString())
                    .isEqualTo(described);
            assertThat(sandbox.count(revoked.request(), "l")
                            .then()
                            .statusCode(401)
                            .extract()
                            .asString())
                    .contains("restored from a backup");
            sandbox.count(reader.request(), "l").then().statusCode(401);
            assertThat(sandbox.count(
                                    Principal.create(server)
                                            .with(sandbox.name(), "read")
                                            .request(),
                                    "l")
                            .asString())
                    .as("with the rows that came after the backup")
                    .isEqualTo("5");
            assertThat(sandbox.count(server.request(), "later").statusCode()).isEqualTo(404);
            assertThat(Iceberg.read(Iceberg.connect(server).loadTable(sandbox.identifier("i"))))
                    .containsExactly(List.of(7L));
            sql.run("REFRESH MATERIALIZED VIEW joined");
            assertThat(sql.rows("SELECT pairs FROM joined")).containsExactly("5");
            rollsIcebergForward(server, sandbox, winner);
            String cleanup = Sandbox.post(
                            server.request(),
                            "/api/v1/entries/" + sandbox.id("l") + "/maintain",
                            Map.of("steps", List.of("expire_versions"), "policy", Map.of("keep_for", "PT0S")))
                    .path("id");
            await().atMost(Duration.ofMinutes(1))
                    .until(() -> server.request()
                            .get("/api/v1/jobs/" + cleanup)
                            .asString()
                            .contains("deletion-hold"));
            sandbox.lance(server.request(), "l", "exists", Map.of("version", 1))
                    .then()
                    .statusCode(200);
            server.request().delete(sandbox.dropped("gone")).then().statusCode(409);
            revoked.revokeKey();
            succeeds(server.run(Map.of("MONODON_URL", server.url()), "hold", "--lift"));
            sandbox.count(reader.request(), "l").then().statusCode(200);
            sandbox.count(revoked.request(), "l").then().statusCode(401);
            assertThat(server.request().get("/api/v1/deletion-hold").<Boolean>path("held"))
                    .isFalse();

            // A second drop takes the next number of a sequence.
            server.request().post(sandbox.lancePath("l", "drop")).then().statusCode(200);
            server.request().post(sandbox.dropped("gone") + "/restore").then().statusCode(200);
            sandbox.lance(server.request(), "gone", "insert", Ids.upload(3, 4))
                    .then()
                    .statusCode(200);
        }
    }

    private static void rollsIcebergForward(Server server, Sandbox sandbox, String winner) throws Exception {
        try (RESTCatalog catalog = Iceberg.connect(server)) {
            Iceberg.append(catalog.loadTable(sandbox.identifier("i")), List.of(List.of(8L)));
            assertThatThrownBy(() -> catalog.loadTable(sandbox.identifier("moving")))
                    .hasMessageContaining("--roll-forward");
            assertThat(Sandbox.post(
                                    server.request(),
                                    sandbox.icebergPath("tables/moving"),
                                    Map.of("requirements", List.of(), "updates", List.of()))
                            .asString())
                    .contains("--roll-forward");
            server.request().delete("/api/v1/deletion-hold").then().statusCode(409);

            Server.Run run = server.run(Map.of("MONODON_URL", server.url()), "hold", "--roll-forward");
            succeeds(run);
            assertThat(run.output())
                    .containsSubsequence("Rolled forward", sandbox.id("moving"), "Waiting", sandbox.id("forked"));
            assertThat(Iceberg.read(catalog.loadTable(sandbox.identifier("moving"))))
                    .hasSize(13);

            Sandbox.post(
                            server.request(),
                            sandbox.icebergPath("register"),
                            Map.of("name", "forked", "metadata-location", winner, "overwrite", true))
                    .then()
                    .statusCode(200);
            assertThat(Iceberg.read(catalog.loadTable(sandbox.identifier("forked"))))
                    .hasSize(2);
        }
    }

    private static void succeeds(Server.Run run) {
        assertThat(run.status()).as(run.output()).isZero();
        assertThat(run.output()).doesNotContain("INFO", "ERROR");
    }

    private static void fails(Server.Run run, String why) {
        assertThat(run.output()).contains(why);
        assertThat(run.status()).isEqualTo(1);
    }
}
