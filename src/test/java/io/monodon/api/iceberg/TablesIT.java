package io.monodon.api.iceberg;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.monodon.testing.Iceberg;
import io.monodon.testing.Races;
import io.restassured.response.Response;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntSupplier;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableUtil;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.NoSuchWarehouseException;
import org.apache.iceberg.rest.Endpoint;
import org.apache.iceberg.rest.RESTCatalog;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TablesIT extends IcebergFixture {
    @ParameterizedTest
    @ValueSource(strings = {"1", "2", "3"})
    void appendsParquetFilesAndReadsThemBack(String version) {
        Table table = catalog.buildTable(id("t"), SCHEMA)
                .withProperty("format-version", version)
                .create();
        Iceberg.append(table, List.of(List.of(1L, "one")));
        Iceberg.append(table, List.of(List.of(2L, "zwei"), List.of(3L, "三")));
        Table loaded = catalog.loadTable(id("t"));
        assertThat(TableUtil.formatVersion(loaded)).hasToString(version);
        assertThat(Iceberg.read(loaded))
                .containsExactlyInAnyOrder(List.of(1L, "one"), List.of(2L, "zwei"), List.of(3L, "三"));
        assertThat(loaded.location()).isEqualTo("file://" + server.warehouse() + "/" + loaded.uuid());
    }

    @Test
    void reachesEachOddNameAndNoOther() {
        List<String> names = List.of(
                "a b",
                "a+b",
                "a%20b",
                "a%2Bb",
                "a.b",
                "a/b",
                "a%",
                "a?b#c;d=e&f",
                "данные",
                "表😀",
                "a$b",
                "...",
                "%1F");
        for (String name : names) {
            catalog.createNamespace(Namespace.of(namespace, name), new HashMap<>(Map.of("is", name)));
            catalog.createTable(TableIdentifier.of(namespace, name, name), SCHEMA, null, Map.of("is", name));
        }
        for (String name : names) {
            assertThat(catalog.loadNamespaceMetadata(Namespace.of(namespace, name)))
                    .containsEntry("is", name);
            assertThat(catalog.loadTable(TableIdentifier.of(namespace, name, name))
                            .properties())
                    .containsEntry("is", name);
            assertThat(catalog.listTables(Namespace.of(namespace, name)))
                    .containsExactly(TableIdentifier.of(namespace, name, name));
            assertThat(catalog.listNamespaces(Namespace.of(namespace, name))).isEmpty();
        }
        for (String spelling : List.of("a+b", "a%20b")) {
            assertThat(server.request().get(base + "%1F" + spelling).<String>path("properties.is"))
                    .isEqualTo("a b");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {".", "..", " ", "a\u001fb", "a\nb"})
    void refusesANameThatCannotBeRouted(String name) {
        assertThat(post(base + "/tables", Map.of("name", name, "schema", SCHEMA))
                        .statusCode())
                .isEqualTo(400);
        assertThat(post("/iceberg/v1/namespaces", Map.of("namespace", List.of(namespace, name)))
                        .statusCode())
                .isEqualTo(400);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "null",
                "[]",
                "{",
                "{}",
                "{\"name\": 1, \"schema\": 2}",
                "{\"name\":\"t\",\"schema\":{\"type\":\"struct\"}}"
            })
    void answersAMalformedBodyWith400(String body) {
        create("t");
        for (String route :
                List.of("/tables", "/views", "/register", "/register-view", "/tables/t/metrics", "/tables/t/tasks")) {
            Response response = post(base + route, body);
            assertThat(response.<Integer>path("error.code")).as(route).isEqualTo(400);
        }
        for (String route : List.of("/namespaces", "/tables/rename", "/views/rename", "/transactions/commit")) {
            assertThat(post("/iceberg/v1" + route, body).<Integer>path("error.code"))
                    .as(route)
                    .isEqualTo(400);
        }
    }

    @Test
    void answersAnUnknownRouteInIcebergsErrorModel() {
        assertThat(server.request().get(base + "/tables/t/credentials").<Integer>path("error.code"))
                .isEqualTo(404);
        assertThat(server.request().put(base).<Integer>path("error.code")).isEqualTo(405);
    }

    @Test
    void numbersAPartitionSpecAndASortOrderThatComeWithoutIds() {
        Response made = post(
                base + "/tables",
                Map.of(
                        "name", "t",
                        "schema",
                                Map.of(
                                        "type",
                                        "struct",
                                        "fields",
                                        List.of(Map.of("id", 1, "name", "id", "type", "long", "required", true))),
                        "partition-spec",
                                Map.of(
                                        "fields",
                                        List.of(Map.of("source-id", 1, "name", "id", "transform", "identity"))),
                        "write-order",
                                Map.of(
                                        "fields",
                                        List.of(Map.of(
                                                "source-id",
                                                1,
                                                "transform",
                                                "identity",
                                                "direction",
                                                "asc",
                                                "null-order",
                                                "nulls-first")))));
        assertThat(made.statusCode()).as(made.asString()).isEqualTo(200);
        assertThat(catalog.loadTable(id("t")).spec().fields()).hasSize(1);
        assertThat(catalog.loadTable(id("t")).sortOrder().fields()).hasSize(1);
    }

    @Test
    void listsInPagesOnlyWhenAsked() throws IOException {
        assertThat(server.request().get(base + "/tables?pageToken=!").asString())
                .contains("page token");
        List<String> names = List.of("a", "b", "c", "d", "é");
        names.forEach(this::create);
        Response first = server.request().get(base + "/tables?pageToken=&pageSize=2");
        assertThat(first.<List<String>>path("identifiers.name")).containsExactly("a", "b");
        catalog.dropTable(id("b"));
        Response rest = server.request().get(base + "/tables?pageSize=3&pageToken=" + first.path("next-page-token"));
        assertThat(rest.<List<String>>path("identifiers.name")).containsExactly("c", "d", "é");
        assertThat(rest.<String>path("next-page-token")).isNull();
        assertThat(server.request().get(base + "/tables?pageSize=1").<List<?>>path("identifiers"))
                .hasSize(4);
        assertThat(server.request().get(base + "/tables?pageToken=&pageSize=0").statusCode())
                .isEqualTo(400);
        try (RESTCatalog paging = Iceberg.connect(server, Map.of("rest-page-size", "1"))) {
            assertThat(paging.listTables(Namespace.of(namespace))).hasSize(4);
        }
    }

    @Test
    void answersNotModifiedUntilTheTableChanges() {
        Table table = create("t");
        Iceberg.append(table, List.of(List.of(1L)));
        Iceberg.append(table, List.of(List.of(2L)));
        Response all = server.request().get(base + "/tables/t");
        Response refs =
                server.request().header("If-None-Match", all.header("ETag")).get(base + "/tables/t?snapshots=refs");
        assertThat(all.<List<?>>path("metadata.snapshots")).hasSize(2);
        assertThat(refs.<List<?>>path("metadata.snapshots")).hasSize(1);

        IntSupplier status = () -> server.request()
                .header("If-None-Match", all.header("ETag"))
                .get(base + "/tables/t")
                .statusCode();
        assertThat(status.getAsInt()).isEqualTo(304);
        table.updateProperties().set("a", "b").commit();
        assertThat(status.getAsInt()).isEqualTo(200);
    }

    @ParameterizedTest
    @ValueSource(strings = {"namespaces", "config", "a house+"})
    void rootsAClientAtItsWarehouse(String warehouse) throws IOException {
        catalog.createNamespace(Namespace.of(warehouse));
        try (RESTCatalog rooted = Iceberg.connect(server, Map.of("warehouse", warehouse))) {
            rooted.createNamespace(Namespace.of("sales"));
            rooted.createTable(TableIdentifier.of("sales", "t"), SCHEMA);
            assertThat(rooted.listNamespaces()).containsExactly(Namespace.of("sales"));
        }
        assertThat(catalog.tableExists(TableIdentifier.of(warehouse, "sales", "t")))
                .isTrue();
    }

    @Test
    void refusesAnUnknownWarehouse() {
        assertThatThrownBy(() -> Iceberg.connect(server, Map.of("warehouse", "nowhere")))
                .isInstanceOf(NoSuchWarehouseException.class);
    }

    @Test
    void servesEveryEndpointThatItAdvertises() {
        List<String> endpoints = server.request().get("/iceberg/v1/config").path("endpoints");
        assertThat(endpoints)
                .hasSize(35)
                .contains(Endpoint.V1_SUBMIT_TABLE_SCAN_PLAN.toString(), Endpoint.V1_REGISTER_VIEW.toString());
        for (String endpoint : endpoints) {
            String[] parts = endpoint.split(" /?");
            Response response =
                    server.request().request(parts[0], "/iceberg/" + parts[1].replaceAll("\\{[^}]*}", "absent"));
            assertThat(response.statusCode()).as(endpoint).isIn(400, 404);
            assertThat(response.asString()).as(endpoint).doesNotContain("no such route");
        }
    }

    @Test
    void losesNoConcurrentUpdateOfNamespaceProperties() {
        Races.run(8, i -> catalog.setProperties(Namespace.of(namespace), new HashMap<>(Map.of("key" + i, "value"))));
        assertThat(catalog.loadNamespaceMetadata(Namespace.of(namespace)).keySet())
                .filteredOn(key -> key.startsWith("key"))
                .hasSize(8);
        Response update = post(base + "/properties", Map.of("removals", List.of("key0", "absent")));
        assertThat(update.<List<String>>path("removed")).containsExactly("key0");
        assertThat(update.<List<String>>path("missing")).containsExactly("absent");
        assertThat(post(base + "/properties", Map.of("removals", List.of("a"), "updates", Map.of("a", "b")))
                        .statusCode())
                .isEqualTo(422);
    }
}
