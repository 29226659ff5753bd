package io.monodon.api.admin;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.monodon.testing.Iceberg;
import io.monodon.testing.OpenApi;
import io.monodon.testing.Principal;
import io.monodon.testing.Sandbox;
import io.monodon.testing.Server;
import io.restassured.path.json.JsonPath;
import io.restassured.response.Response;
import io.restassured.specification.RequestSpecification;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;

class BrowseIT {
    private static final OpenApi API = OpenApi.read(Path.of("openapi/admin-browse.yaml"));

    private final Server server = Server.shared();
    private final Sandbox sandbox = Sandbox.create(server);

    private List<String> find(RequestSpecification caller, String words) {
        return caller.get("/api/v1/names?query="
                        + URLEncoder.encode(sandbox.name() + " " + words, StandardCharsets.UTF_8))
                .then()
                .statusCode(200)
                .extract()
                .jsonPath()
                .getList("items.id");
    }

    private JsonPath get(String table, String route) {
        String path = "/api/v1/tables/" + sandbox.id(table) + route;
        Response reply = server.request().get(path);
        assertThat(reply.statusCode()).as(reply.asString()).isEqualTo(200);
        if (!route.startsWith("/preview")) {
            API.checkReply("GET", path.replaceAll("\\?.*", ""), 200, reply.as(JsonNode.class));
        }
        return reply.jsonPath();
    }

    @Test
    void findsNamesByTheirPartsWithTheClosestFirst() {
        List.of("old_Pets", "pets_2", "pets", "petsx2").forEach(sandbox::createLance);

        assertThat(find(server.request(), "PETS"))
                .containsExactly(
                        sandbox.id("pets"), sandbox.id("pets_2"), sandbox.id("petsx2"), sandbox.id("old_Pets"));
        assertThat(find(server.request(), "s_2")).containsExactly(sandbox.id("pets_2"));
        assertThat(find(server.request(), "%")).isEmpty();
        assertThat(server.request()
                        .get("/api/v1/names?limit=1&query=" + sandbox.name())
                        .<Boolean>path("more"))
                .isTrue();
        server.request().get("/api/v1/names?query=.").then().statusCode(400);
    }

    @Test
    void findsOnlyWhatListingsShow() {
        server.request()
                .post("/v1/namespace/" + sandbox.name() + "$inner/create")
                .then()
                .statusCode(200);
        List.of("top", "inner$granted", "inner$other").forEach(sandbox::createLance);
        String inner = sandbox.id("inner");

        assertThat(find(Principal.create(server).request(), "")).isEmpty();
        assertThat(find(
                        Principal.create(server)
                                .with(inner + ".granted", "read")
                                .request(),
                        ""))
                .containsExactlyInAnyOrder(sandbox.name(), inner, inner + ".granted");
        assertThat(find(Principal.create(server).with(inner, "describe").request(), ""))
                .containsExactlyInAnyOrder(sandbox.name(), inner, inner + ".granted", inner + ".other");
        assertThat(find(Principal.create(server).with(sandbox.name(), "create").request(), ""))
                .containsExactlyInAnyOrder(sandbox.name(), inner);
    }

    @Test
    void describesALanceTable() {
        sandbox.createLance("l");
        sandbox.lance(server.request(), "l", "tags/create", Map.of("tag", "first", "version", 1));
        sandbox.lance(server.request(), "l", "branches/create", Map.of("name", "trial"));
        sandbox.lance(server.request(), "l", "delete", Map.of("predicate", "id = 1", "branch", "trial"));
        sandbox.lance(server.request(), "l", "create_index", Map.of("column", "id", "index_type", "BTREE"));
        await().until(() -> !get("l", "").getList("indexes").isEmpty());

        JsonPath table = get("l", "");
        assertThat(table.getList("columns.name")).contains("id");
        assertThat(table.getInt("rows")).isEqualTo(3);
        assertThat(table.getList("tags")).containsExactly(Map.of("name", "first", "version", "1"));
        assertThat(table.getList("branches")).containsExactly(Map.of("name", "trial", "version", "1"));
        assertThat(table.getInt("indexes[0].indexed_rows")).isEqualTo(3);
        assertThat(get("l", "/history?limit=1").getList("items.operation")).containsExactly("create_index");
        assertThat(get("l", "/history?after=2").getList("items.version")).containsExactly("1");
        assertThat(get("l", "/fragments?branch=trial").getList("items.deleted_rows"))
                .containsExactly(1);
    }

    @Test
    void describesAndPreviewsAnIcebergTable() {
        var schema = new Schema(
                Types.NestedField.required(1, "id", Types.LongType.get()),
                Types.NestedField.optional(2, "day", Types.DateType.get()),
                Types.NestedField.optional(
                        3, "counts", Types.MapType.ofOptional(4, 5, Types.StringType.get(), Types.IntegerType.get())));
        Table table = Iceberg.connect(server).createTable(sandbox.identifier("i"), schema);
        assertThat(get("i", "/history").getList("items")).isEmpty();
        assertThat(get("i", "/preview").getList("rows")).isEmpty();
        Iceberg.append(table, List.of(List.of(Long.MAX_VALUE, LocalDate.of(2024, 2, 29), Map.of("a", 1))));
        String first = Long.toString(table.currentSnapshot().snapshotId());
        Iceberg.append(table, Collections.nCopies(5, Arrays.asList(2L, null, null)));

        assertThat(get("i", "").getInt("rows")).isEqualTo(6);
        assertThat(get("i", "").getList("columns.type")).containsExactly("long", "date", "map");
        String next = get("i", "/history?limit=1").getString("next");
        assertThat(get("i", "/history?after=" + next).getList("items.version")).containsExactly(first);
        assertThat(get("i", "/fragments").getList("items.rows")).containsExactlyInAnyOrder(1, 5);
        assertThat(get("i", "/fragments?after=1").getList("items")).hasSize(1);
        assertThat(get("i", "/preview?limit=3").getList("rows")).hasSize(3);
        assertThat(get("i", "/preview?version=" + first).getList("rows"))
                .containsExactly(Map.of(
                        "id",
                        "9223372036854775807",
                        "day",
                        "2024-02-29",
                        "counts",
                        List.of(Map.of("key", "a", "value", 1))));
    }
}
