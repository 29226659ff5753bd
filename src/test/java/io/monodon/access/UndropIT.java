package io.monodon.access;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.monodon.testing.Iceberg;
import io.monodon.testing.Ids;
import io.monodon.testing.Principal;
import io.monodon.testing.Sandbox;
import io.monodon.testing.Server;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.CatalogUtil;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.TableUtil;
import org.apache.iceberg.rest.RESTCatalog;
import org.junit.jupiter.api.Test;

class UndropIT {
    private final Server server = Server.shared();
    private final Sandbox sandbox = Sandbox.create(server);

    private void drop(String table) {
        server.request().post(sandbox.lancePath(table, "drop")).then().statusCode(200);
    }

    @Test
    void restoresBothFormatsWithTheirGrants() {
        sandbox.createLance("l");
        sandbox.createIceberg("i");
        Principal reader =
                Principal.create(server).with(sandbox.id("l"), "read").with(sandbox.id("i"), "read");
        drop("l");
        Iceberg.connect(server).dropTable(sandbox.identifier("i"), true);
        sandbox.count(server.request(), "l").then().statusCode(404);
        assertThat(reader.request().get("/api/v1/dropped").<List<?>>path("items"))
                .isEmpty();

        Stream.of("l", "i")
                .forEach(table -> server.request()
                        .post(sandbox.dropped(table) + "/restore")
                        .then()
                        .statusCode(200));
        assertThat(sandbox.count(reader.request(), "l").asString()).isEqualTo("3");
        assertThat(Iceberg.read(reader.iceberg().loadTable(sandbox.identifier("i"))))
                .containsExactly(List.of(7L));
    }

    @Test
    void restoresUnderAnotherNameWhenTheOldOneIsTaken() {
        sandbox.createLance("t");
        drop("t");
        sandbox.lance(server.request(), "t", "create", Ids.upload(0, 1)).then().statusCode(200);
        server.request().post(sandbox.dropped("t") + "/restore").then().statusCode(409);
        server.request()
                .post(sandbox.dropped("t") + "/restore?as=" + sandbox.id("old"))
                .then()
                .statusCode(200);
        assertThat(Stream.of("t", "old")
                        .map(table -> sandbox.count(server.request(), table).asString()))
                .containsExactly("1", "3");
    }

    @Test
    void bringsBackTheNamespaceOfACascade() {
        sandbox.createLance("t");
        Sandbox.post(server.request(), "/v1/namespace/" + sandbox.name() + "/drop", Map.of("behavior", "cascade"))
                .then()
                .statusCode(200);
        server.request().post(sandbox.dropped("t") + "/restore").then().statusCode(200);
        assertThat(sandbox.count(server.request(), "t").asString()).isEqualTo("3");
    }

    @Test
    void saysSoWhenAClientHasDeletedTheFiles() {
        Table table = sandbox.createIceberg("i");
        Iceberg.connect(server).dropTable(sandbox.identifier("i"), false);
        CatalogUtil.dropTableData(table.io(), ((BaseTable) table).operations().current());
        assertThat(server.request().post(sandbox.dropped("i") + "/restore").asString())
                .contains("files have been deleted");
    }

    @Test
    void refusesEveryKindOfDropOfWhatIsProtected() {
        String location = sandbox.createLance("t");
        String protection = "/api/v1/entries/" + sandbox.id("t") + "/protection";
        server.request().put(protection).then().statusCode(204);
        assertThat(List.of(
                        server.request().post(sandbox.lancePath("t", "drop")),
                        sandbox.lance(server.request(), "t", "deregister", Map.of()),
                        server.request()
                                .delete("/iceberg/polaris/v1/namespaces/" + sandbox.name() + "/generic-tables/t"),
                        Sandbox.post(
                                server.request(),
                                "/v1/namespace/" + sandbox.name() + "/drop",
                                Map.of("behavior", "cascade"))))
                .allSatisfy(reply -> assertThat(reply.asString()).contains("protected"));
        assertThat(sandbox.count(server.request(), "t").asString()).isEqualTo("3");

        server.request().delete(protection).then().statusCode(204);
        drop("t");
        server.request().delete(sandbox.dropped("t")).then().statusCode(204);
        assertThat(Path.of(location)).doesNotExist();
        server.request()
                .put("/api/v1/entries/" + sandbox.name() + "/protection")
                .then()
                .statusCode(204);
        assertThat(server.request()
                        .delete("/iceberg/v1/namespaces/" + sandbox.name())
                        .asString())
                .contains("protected");
    }

    @Test
    void purgesWhenThePeriodEndsUnlessTheFilesAreInUse() {
        try (Server quick = Server.start(Map.of("MONODON_UNDROP_PERIOD", "4s", "MONODON_AUDIT_RETENTION", "2s"))) {
            Sandbox own = Sandbox.create(quick);
            Map<String, String> folders =
                    Stream.of("again", "lent", "purged").collect(Collectors.toMap(name -> name, own::createLance));
            own.lance(quick.request(), "clone", "clone", Map.of("source_location", folders.get("lent")))
                    .then()
                    .statusCode(200);
            Path iceberg = Path.of(URI.create(own.createIceberg("i").location()));
            quick.request().post(own.lancePath("again", "drop")).then().statusCode(200);
            own.lance(quick.request(), "registered", "register", Map.of("location", folders.get("again")))
                    .then()
                    .statusCode(200);
            assertThat(quick.request().get("/api/v1/dropped").<List<?>>path("items"))
                    .isEmpty();
            Stream.of("registered", "lent", "purged")
                    .forEach(table -> quick.request()
                            .post(own.lancePath(table, "drop"))
                            .then()
                            .statusCode(200));
            Iceberg.connect(quick).dropTable(own.identifier("i"), true);
            assertThat(iceberg).isNotEmptyDirectory();

            await().atMost(Duration.ofSeconds(30))
                    .until(() -> quick.request()
                            .get("/api/v1/dropped")
                            .<List<String>>path("items.id")
                            .equals(List.of(own.id("lent"))));
            await().until(() -> !Files.exists(iceberg) && !Files.exists(Path.of(folders.get("purged"))));
            assertThat(Path.of(folders.get("again"), "data")).isNotEmptyDirectory();
            assertThat(Ids.parse(own.lance(quick.request(), "clone", "query", Map.of("k", 9))
                            .asByteArray()))
                    .hasSize(3);
            await().until(() -> quick.request()
                    .get("/api/v1/audit?action=create")
                    .<List<?>>path("items")
                    .isEmpty());
        }
    }

    @Test
    void keepsWhatAReleasePinsThroughAPurgeAndAReturn() {
        String location = sandbox.createLance("l");
        Table iceberg = sandbox.createIceberg("i");
        String beforeRelease = TableUtil.metadataFileLocation(iceberg);
        String release = "/api/v1/releases/" + sandbox.name();
        Sandbox.post(
                        server.request(),
                        "/api/v1/releases",
                        Map.of(
                                "name",
                                sandbox.name(),
                                "tables",
                                List.of(Map.of("id", sandbox.id("l")), Map.of("id", sandbox.id("i")))))
                .then()
                .statusCode(200);
        iceberg.refresh();
        drop("l");
        Iceberg.connect(server).dropTable(sandbox.identifier("i"), true);

        for (String table : List.of("l", "i")) {
            assertThat(server.request()
                            .delete(sandbox.dropped(table))
                            .then()
                            .statusCode(409)
                            .extract()
                            .asString())
                    .contains("release '" + sandbox.name());
        }
        assertThatThrownBy(() -> Iceberg.connect(server).registerTable(sandbox.identifier("i2"), beforeRelease))
                .hasMessageContaining("release '" + sandbox.name());
        sandbox.lance(server.request(), "l2", "register", Map.of("location", location))
                .then()
                .statusCode(200);
        Iceberg.connect(server).registerTable(sandbox.identifier("i2"), TableUtil.metadataFileLocation(iceberg));

        assertThat(server.request().get(release).<List<String>>path("tables.id"))
                .containsExactlyInAnyOrder(sandbox.id("l2"), sandbox.id("i2"));
    }

    @Test
    void givesADroppedTablesFolderToNoOtherTable() throws IOException {
        RESTCatalog catalog = Iceberg.connect(server);
        String lance = sandbox.createLance("l");
        String iceberg = sandbox.createIceberg("i").location();
        String declared =
                sandbox.lance(server.request(), "d", "declare", Map.of()).path("location");
        Table other = sandbox.createIceberg("other");
        drop("l");
        drop("d");
        catalog.dropTable(sandbox.identifier("i"), false);

        Map.of("l", lance, "i", iceberg, "d", declared).forEach((table, location) -> {
            String named = "dropped table " + sandbox.id(table);
            assertThat(sandbox.lance(server.request(), "new", "declare", Map.of("location", location))
                            .asString())
                    .contains(named);
            assertThatThrownBy(() -> catalog.buildTable(sandbox.identifier("new"), Sandbox.SCHEMA)
                            .withLocation(location)
                            .create())
                    .hasMessageContaining(named);
            assertThatThrownBy(() -> catalog.buildTable(sandbox.identifier("new"), Sandbox.SCHEMA)
                            .withLocation(location)
                            .createTransaction())
                    .hasMessageContaining(named);
            assertThatThrownBy(() -> other.updateProperties()
                            .set("write.data.path", location)
                            .commit())
                    .hasMessageContaining(named);
        });
        Path stranger = Path.of(URI.create(iceberg + "/metadata/00000-stranger.metadata.json"));
        Files.writeString(
                stranger,
                TableMetadataParser.toJson(TableMetadata.newTableMetadata(
                        Sandbox.SCHEMA, PartitionSpec.unpartitioned(), iceberg, Map.of())));
        assertThatThrownBy(() -> catalog.registerTable(sandbox.identifier("new"), stranger.toString()))
                .hasMessageContaining("dropped table " + sandbox.id("i"));

        Stream.of("l", "i", "d")
                .forEach(table -> server.request()
                        .post(sandbox.dropped(table) + "/restore")
                        .then()
                        .statusCode(200));
    }

    @Test
    void revokesAGrantOnADroppedTableByItsName() {
        String location = sandbox.createIceberg("i").location();
        Principal manager = Principal.create(server).with(sandbox.id("i"), "manage");
        Principal writer = Principal.create(server).with(sandbox.id("i"), "write");
        Iceberg.connect(server).dropTable(sandbox.identifier("i"), true);
        String credentials = sandbox.icebergPath("tables/i/credentials?location=" + location);
        writer.request().get(credentials).then().statusCode(403);
        manager.request().get(credentials).then().statusCode(200);

        sandbox.createLance("i");
        server.request()
                .delete(manager.grantPath(sandbox.id("i"), "manage"))
                .then()
                .statusCode(204);
        manager.request().get(credentials).then().statusCode(403);
        manager.request().delete(sandbox.dropped("i")).then().statusCode(403);
    }
}
