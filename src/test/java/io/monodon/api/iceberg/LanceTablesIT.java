package io.monodon.api.iceberg;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.monodon.testing.Sdk;
import io.restassured.response.Response;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.exceptions.AlreadyExistsException;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;

/// Lance tables through Polaris's generic-table routes and Iceberg's, with the requests that Lance Namespace's
/// implementations for those two catalogs send.
class LanceTablesIT extends IcebergFixture {
    private final String generic = "/iceberg/polaris/v1/namespaces/" + namespace + "/generic-tables";

    @Test
    void keepsOtherFormatsAsPointers() {
        var delta = Map.of(
                "name",
                "d",
                "format",
                "delta",
                "base-location",
                "s3://anywhere/d",
                "doc",
                "Sales",
                "properties",
                Map.of("a", "b"));
        assertThat(post(generic, delta).<Object>path("table")).isEqualTo(delta);
        assertThat(server.request().get(generic + "/d").<Object>path("table")).isEqualTo(delta);
        assertThat(post(generic, delta).statusCode()).isEqualTo(409);
        assertThat(post(generic, Map.of("name", "e")).statusCode()).isEqualTo(400);
        assertThat(catalog.listTables(Namespace.of(namespace))).isEmpty();
        assertThat(server.request().delete(generic + "/d").statusCode()).isEqualTo(204);
        assertThat(server.request().get(generic + "/d").statusCode()).isEqualTo(404);
    }

    @Test
    void showsALanceTableAsAGenericOneAndKeepsIcebergOffIt() {
        String location = lance("t", "declare", "{}").path("location");
        Table iceberg = create("i");
        assertThat(server.request().get(generic).<List<String>>path("identifiers.name"))
                .containsExactly("t");
        assertThat(server.request().get(generic + "/t").<Map<String, Object>>path("table"))
                .containsEntry("format", "lance")
                .containsEntry("base-location", location);

        assertThat(catalog.listTables(Namespace.of(namespace))).containsExactly(id("i"));
        assertThatThrownBy(() -> create("t")).isInstanceOf(AlreadyExistsException.class);
        assertThat(catalog.dropTable(id("t"), true)).isFalse();
        assertThat(server.request().delete(generic + "/i").statusCode()).isEqualTo(404);
        assertThat(lance("i", "drop", "{}").statusCode()).isEqualTo(404);
        assertThat(filesIn(iceberg.location())).hasSize(1);
    }

    @Test
    void declaresATableAsThePolarisImplementationDoes() {
        post("/api/catalog/v1/" + namespace + "/namespaces", Map.of("namespace", List.of("n")))
                .then()
                .statusCode(200);
        String tables = "/iceberg/api/catalog/polaris/v1/" + namespace + "/namespaces/n/generic-tables";
        var table = Map.of(
                "name",
                "t",
                "format",
                "lance",
                "base-location",
                freeFolder("t.lance"),
                "properties",
                Map.of("table_type", "lance"));
        assertThat(post(tables, table).<Object>path("table")).isEqualTo(table);
        writeUpstream("t");
        assertThat(lance("n$t", "describe", Map.of("load_detailed_metadata", true))
                        .<Integer>path("version"))
                .isEqualTo(2);

        server.request().delete(tables + "/t").then().statusCode(204);
        assertThat(lance("n$t", "describe", "{}").statusCode()).isEqualTo(404);
        assertThat(filesIn(freeFolder("t.lance"))).isNotEmpty();
    }

    @Test
    void registersATableAsTheIcebergImplementationDoes() {
        writeUpstream("t");
        var dummy = new Schema(Types.NestedField.optional(1, "dummy", Types.StringType.get()));
        var request = Map.of(
                "name",
                "t",
                "location",
                freeFolder("t.lance"),
                "schema",
                dummy,
                "properties",
                Map.of("table_type", "lance"));
        var body = new HashMap<String, Object>(request);
        body.put("stage-create", null);
        post(base + "/tables", body).then().statusCode(200);
        assertThat(lance("t", "describe", Map.of("load_detailed_metadata", true))
                        .<Integer>path("version"))
                .isEqualTo(2);
        assertThat(catalog.listTables(Namespace.of(namespace))).containsExactly(id("t"));
        Table standIn = catalog.loadTable(id("t"));
        assertThat(standIn.location()).isEqualTo(freeFolder("t.lance"));
        assertThat(standIn.properties()).isEqualTo(Map.of("table_type", "lance"));

        List<String> files = filesIn(standIn.location());
        assertThat(post(base + "/tables/t", setProperty("a", "b")).statusCode()).isEqualTo(404);
        assertThat(catalog.dropTable(id("t"), true)).isTrue();
        assertThat(filesIn(standIn.location())).containsExactlyInAnyOrderElementsOf(files);
    }

    private Response lance(String table, String operation, Object body) {
        return post("/v1/table/" + namespace + "$" + table + "/" + operation, body);
    }

    private void writeUpstream(String name) {
        Sdk.run("""
                const table = await (await lancedb.connect(args.folder)).createTable(args.name, [{ id: 1 }]);
                await table.add([{ id: 2 }]);
                """, Map.of("folder", freeFolder(""), "name", name));
    }
}
