package io.monodon.testing;

import io.monodon.tables.iceberg.IcebergJson;
import io.restassured.response.Response;
import io.restassured.specification.RequestSpecification;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.types.Types;

/// A namespace of a test's own, with short ways to fill it and to call as different callers.
public record Sandbox(Server server, String name) {
    public static final Schema SCHEMA = new Schema(Types.NestedField.required(1, "id", Types.LongType.get()));

    public static Sandbox create(Server server) {
        return create(server, Map.of());
    }

    public static Sandbox create(Server server, Map<String, String> properties) {
        var sandbox = new Sandbox(server, "n" + UUID.randomUUID().toString().replace("-", ""));
        post(server.request(), "/v1/namespace/" + sandbox.name + "/create", Map.of("properties", properties))
                .then()
                .statusCode(200);
        return sandbox;
    }

    public static Response post(RequestSpecification caller, String path, Object body) {
        return caller.contentType(body instanceof byte[] ? "application/vnd.apache.arrow.stream" : "application/json")
                .body(body instanceof byte[] rows ? rows : IcebergJson.bytes(body))
                .post(path);
    }

    /// For a test that counts versions, to which compaction would add.
    public Sandbox withoutMaintenance() {
        server.request()
                .body("{\"enabled\": false}")
                .put("/api/v1/entries/" + name + "/policy")
                .then()
                .statusCode(200);
        return this;
    }

    /// The id, in the admin API, of something here.
    public String id(String below) {
        return name + "." + below;
    }

    public TableIdentifier identifier(String table) {
        return TableIdentifier.parse(id(table));
    }

    public String lancePath(String table, String route) {
        return "/v1/table/" + id(table).replace('.', '$') + "/" + route;
    }

    public String icebergPath(String rest) {
        return "/iceberg/v1/namespaces/" + name + "/" + rest;
    }

    public Response lance(RequestSpecification caller, String table, String route, Object body) {
        return post(caller, lancePath(table, route), body);
    }

    /// Makes a Lance table of three rows, and returns its location.
    public String createLance(RequestSpecification caller, String table) {
        return lance(caller, table, "create", Ids.upload(0, 3))
                .then()
                .statusCode(200)
                .extract()
                .path("location");
    }

    public String createLance(String table) {
        return createLance(server.request(), table);
    }

    /// Makes an Iceberg table of one row.
    public Table createIceberg(String name) {
        Table table = Iceberg.connect(server).createTable(identifier(name), SCHEMA);
        Iceberg.append(table, List.of(List.of(7L)));
        return table;
    }

    public Response count(RequestSpecification caller, String table) {
        return lance(caller, table, "count_rows", Map.of());
    }

    /// The route of the table that was last dropped under a name.
    public String dropped(String table) {
        return "/api/v1/dropped/"
                + server.request().get("/api/v1/dropped?within=" + id(table)).path("items[0].uuid");
    }

    /// A folder that nobody owns yet.
    public Path freeFolder(String folder) {
        return server.warehouse().resolve(name).resolve(folder);
    }
}
