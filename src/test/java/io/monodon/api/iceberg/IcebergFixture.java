package io.monodon.api.iceberg;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.monodon.storage.Location;
import io.monodon.storage.ObjectInfo;
import io.monodon.storage.local.LocalStore;
import io.monodon.tables.iceberg.IcebergJson;
import io.monodon.testing.Iceberg;
import io.monodon.testing.Server;
import io.restassured.response.Response;
import io.restassured.specification.RequestSpecification;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.rest.RESTCatalog;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;

/// The shared server, Iceberg's Java client, and a top-level namespace for each test.
abstract class IcebergFixture {
    static final Schema SCHEMA = new Schema(
            Types.NestedField.required(1, "id", Types.LongType.get()),
            Types.NestedField.optional(2, "text", Types.StringType.get()));

    final Server server = Server.shared();
    final String namespace = "n" + UUID.randomUUID().toString().replace("-", "");
    final String base = "/iceberg/v1/namespaces/" + namespace;

    @AutoClose
    final RESTCatalog catalog = Iceberg.connect(server);

    @BeforeEach
    void createNamespace() {
        catalog.createNamespace(Namespace.of(namespace));
    }

    TableIdentifier id(String name) {
        return TableIdentifier.of(namespace, name);
    }

    Table create(String name) {
        return catalog.createTable(id(name), SCHEMA);
    }

    /// A folder under the server's storage root that nothing has used.
    String freeFolder(String name) {
        return server.warehouse().resolve(namespace).resolve(name).toString();
    }

    Response post(String path, Object body) {
        return post(server.request(), path, body);
    }

    static Response post(RequestSpecification request, String path, Object body) {
        return request.contentType("application/json")
                .body(body instanceof String text ? text.getBytes(UTF_8) : IcebergJson.bytes(body))
                .post(path);
    }

    static Map<String, Object> setProperty(String key, String value) {
        return Map.of(
                "requirements",
                List.of(),
                "updates",
                List.of(Map.of("action", "set-properties", "updates", Map.of(key, value))));
    }

    static String metadataLocation(Table table) {
        return ((HasTableOperations) table).operations().refresh().metadataFileLocation();
    }

    static List<String> filesIn(String folder) {
        return new LocalStore(Path.of(Location.normalize(folder)))
                .list("").stream().map(ObjectInfo::path).toList();
    }
}
