package io.monodon.access;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.monodon.arrow.Batch;
import io.monodon.arrow.BatchStream;
import io.monodon.arrow.Batches;
import io.monodon.arrow.LogicalTypes;
import io.monodon.arrow.ipc.Ipc;
import io.monodon.arrow.value.ValueWriter;
import io.monodon.storage.local.LocalStore;
import io.monodon.testing.Iceberg;
import io.monodon.testing.Ids;
import io.monodon.testing.OpenApi;
import io.monodon.testing.Principal;
import io.monodon.testing.RandomData;
import io.monodon.testing.Sandbox;
import io.monodon.testing.Sdk;
import io.monodon.testing.Server;
import io.restassured.response.Response;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.Transaction;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.exceptions.ForbiddenException;
import org.apache.iceberg.rest.RESTCatalog;
import org.hamcrest.Matchers;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class GrantsIT {
    private final Server server = Server.shared();
    private final Sandbox sandbox = Sandbox.create(server);
    private final Principal first = Principal.create(server);
    private final Principal second = Principal.create(server);

    private void createNamespace(String name) {
        Sandbox.post(server.request(), "/v1/namespace/" + sandbox.id(name).replace('.', '$') + "/create", Map.of())
                .then()
                .statusCode(200);
    }

    private static List<String> children(Principal caller, String id) {
        return caller.request()
                .get("/api/v1/entries/" + id + "/children?limit=1000")
                .then()
                .statusCode(200)
                .extract()
                .path("items.name");
    }

    @Test
    void holdsOneGrantOnEveryProtocolUntilTheNextRequest() {
        createNamespace("deep");
        sandbox.createLance("deep.l");
        sandbox.createIceberg("deep.i");
        RESTCatalog iceberg = first.with(sandbox.name(), "read").iceberg();
        assertThat(Iceberg.read(iceberg.loadTable(sandbox.identifier("deep.i"))))
                .hasSize(1);
        String snippet = """
                const db = await lancedb.connect(`db://${args.name}`, { hostOverride: args.url, apiKey: args.key });
                return db.openTable("l", ["deep"]).then((table) => table.countRows()).catch((error) => error.message);""";
        Map<String, String> args = Map.of("name", sandbox.name(), "url", server.url(), "key", first.key());
        assertThat(Sdk.run(snippet, args).asText()).isEqualTo("3");

        server.request().delete(first.grantPath(sandbox.name(), "read")).then().statusCode(204);
        assertThatThrownBy(() -> iceberg.loadTable(sandbox.identifier("deep.i")))
                .isInstanceOf(ForbiddenException.class);
        assertThat(Sdk.run(snippet, args).asText()).contains("needs the privilege DESCRIBE");
    }

    @Test
    void listsOnlyWhatLeadsToAGrantAndHidesWhetherOtherNamesExist() {
        Stream.of("a", "b").forEach(this::createNamespace);
        Stream.of("a.seen", "a.hidden", "b.hidden", "top").forEach(sandbox::createLance);
        first.with(sandbox.id("a.seen"), "describe");
        assertThat(children(first, "$")).containsExactly(sandbox.name());
        assertThat(children(first, sandbox.name())).containsExactly("a");
        assertThat(children(first, sandbox.id("a"))).containsExactly("seen");
        assertThat(first.request().get("/v1/table").<List<String>>path("tables"))
                .containsExactly(sandbox.name() + "$a$seen");
        assertThat(first.iceberg().listNamespaces()).containsExactly(Namespace.of(sandbox.name()));
        assertThat(children(second, "$")).isEmpty();

        sandbox.count(first.request(), "a.seen").then().statusCode(403);
        Stream.of("a.hidden", "a.absent")
                .forEach(name -> sandbox.lance(first.request(), name, "describe", Map.of())
                        .then()
                        .statusCode(403));
    }

    @Test
    void makesACreatorTheOwnerOfTheirTableAlone() {
        first.with(sandbox.name(), "create");
        second.with(sandbox.name(), "create");
        sandbox.createLance(first.request(), "t");
        Stream.of("create?mode=overwrite", "create?mode=exist_ok")
                .forEach(route -> sandbox.lance(second.request(), "t", route, Ids.upload(0, 9))
                        .then()
                        .statusCode(403));
        Sandbox.post(second.request(), "/v1/namespace/" + sandbox.name() + "/create", Map.of("mode", "overwrite"))
                .then()
                .statusCode(403);
        assertThat(sandbox.count(first.request(), "t").asString()).isEqualTo("3");

        first.request().put(second.grantPath(sandbox.id("t"), "own")).then().statusCode(200);
        sandbox.count(second.request(), "t").then().statusCode(200);
        sandbox.count(first.request(), "t").then().statusCode(403);
    }

    @Test
    void letsNobodyGrantWhatTheyDoNotHold() {
        sandbox.createLance("t");
        first.with(sandbox.id("t"), "grant", "read");
        first.request().put(second.grantPath(sandbox.id("t"), "read")).then().statusCode(204);
        for (String privilege : List.of("write", "manage", "own")) {
            first.request()
                    .put(second.grantPath(sandbox.id("t"), privilege))
                    .then()
                    .statusCode(403);
        }
        first.request().put(second.grantPath(sandbox.name(), "read")).then().statusCode(403);
        second.request().put(first.grantPath(sandbox.id("t"), "read")).then().statusCode(403);
        assertThat(first.request()
                        .get("/api/v1/entries/" + sandbox.id("t") + "/grants")
                        .<List<String>>path("items.privilege"))
                .containsExactlyInAnyOrder("grant", "read", "read", "own");
    }

    @Test
    void takesTheRightToGrantForMovingATableToAnotherNamespace() {
        createNamespace("mine");
        sandbox.createLance("t");
        first.with(sandbox.name(), "manage", "create").with(sandbox.id("mine"), "own");
        sandbox.lance(first.request(), "t", "rename", Map.of("new_table_name", "u"))
                .then()
                .statusCode(200);
        sandbox.lance(
                        first.request(),
                        "u",
                        "rename",
                        Map.of("new_table_name", "u", "new_namespace_id", List.of(sandbox.name(), "mine")))
                .then()
                .statusCode(403);
    }

    @Test
    void reachesAnotherTablesFilesOnlyWithTheRightToReadIt() {
        String source = sandbox.createLance("source");
        first.with(sandbox.name(), "create");
        sandbox.lance(first.request(), "c", "clone", Map.of("source_location", source))
                .then()
                .statusCode(403);
        sandbox.lance(first.request(), "c", "register", Map.of("location", source))
                .then()
                .statusCode(400);

        first.with(sandbox.id("source"), "read");
        sandbox.lance(first.request(), "c", "clone", Map.of("source_location", source))
                .then()
                .statusCode(200);
        Map<String, Object> everything = Map.of("k", 10);
        second.with(sandbox.id("c"), "read");
        sandbox.lance(second.request(), "c", "query", everything).then().statusCode(403);

        second.with(sandbox.id("c"), "write");
        for (int id = 3; id < 6; id++) {
            sandbox.lance(second.request(), "c", "insert", Ids.upload(id, id + 1))
                    .then()
                    .statusCode(200);
        }
        await().atMost(Duration.ofMinutes(1))
                .until(() -> sandbox.lance(server.request(), "c", "stats", Map.of())
                                .<Integer>path("fragment_stats.num_fragments")
                        == 2);
        sandbox.count(second.request(), "c").then().statusCode(403);

        server.request().post(sandbox.lancePath("source", "drop")).then().statusCode(200);
        assertThat(Ids.parse(sandbox.lance(second.request(), "c", "query", everything)
                        .asByteArray()))
                .hasSize(6);
        sandbox.lance(first.request(), "r", "register", Map.of("location", source))
                .then()
                .statusCode(400);
    }

    @Test
    void neverCopiesFilesThatAWriterHasPointedTheirTableAt() throws IOException {
        String secret = sandbox.createLance("secret");
        Path clone = Path.of(sandbox.lance(server.request(), "clone", "clone", Map.of("source_location", secret))
                .<String>path("location"));
        Path planted = Path.of(
                sandbox.lance(server.request(), "planted", "declare", Map.of()).<String>path("location"));
        // A writer with storage access can put any manifest in their own table.
        var from = new LocalStore(clone);
        from.list("").forEach(file -> new LocalStore(planted).put(file.path(), from.read(file.path())));

        Response copying = sandbox.lance(
                server.request(), "planted", "update", Map.of("updates", List.of(List.of("id", "id + 1"))));
        assertThat(copying.statusCode()).isEqualTo(403);
        assertThat(copying.asString()).contains("outside its own folders");
        sandbox.lance(server.request(), "clone", "update", Map.of("updates", List.of(List.of("id", "id + 1"))))
                .then()
                .statusCode(200);
    }

    @Test
    void needsRegisterForFilesThatBelongToNoTable() {
        String location = sandbox.createLance("t");
        sandbox.lance(server.request(), "t", "deregister", Map.of()).then().statusCode(200);
        server.request().delete(sandbox.dropped("t")).then().statusCode(204);
        first.with(sandbox.name(), "create");
        sandbox.lance(first.request(), "r", "register", Map.of("location", location))
                .then()
                .statusCode(403);
        sandbox.lance(first.request(), "r", "clone", Map.of("source_location", location))
                .then()
                .statusCode(403);
        Sandbox.post(
                        first.request(),
                        sandbox.icebergPath("tables"),
                        Map.of("name", "r", "schema", Sandbox.SCHEMA, "location", location))
                .then()
                .statusCode(403);

        sandbox.lance(first.with("$", "register").request(), "r", "register", Map.of("location", location))
                .then()
                .statusCode(200);
    }

    @Test
    void reservesAStagedLocationForItsCaller() {
        String location = sandbox.freeFolder("staged").toString();
        first.with(sandbox.name(), "create");
        second.with(sandbox.name(), "create");
        Transaction staged = first.iceberg()
                .buildTable(sandbox.identifier("t"), Sandbox.SCHEMA)
                .withLocation(location)
                .createTransaction();
        Iceberg.append(staged.table(), List.of(List.of(1L)));
        for (String taken : List.of(location, location + "/inner")) {
            assertThatThrownBy(() -> second.iceberg()
                            .buildTable(sandbox.identifier("u"), Sandbox.SCHEMA)
                            .withLocation(taken)
                            .createTransaction())
                    .hasMessageContaining("overlaps");
        }
        assertThat(children(first, sandbox.name())).isEmpty();
        staged.commitTransaction();
        assertThat(Iceberg.read(first.iceberg().loadTable(sandbox.identifier("t"))))
                .hasSize(1);
    }

    @Test
    void refusesMetadataThatPointsAtAnotherTable() throws IOException {
        Table other = sandbox.createIceberg("other");
        Table own = sandbox.createIceberg("own");
        var snapshot = Map.of(
                "snapshot-id",
                5,
                "sequence-number",
                9,
                "timestamp-ms",
                System.currentTimeMillis(),
                "manifest-list",
                other.currentSnapshot().manifestListLocation());
        Response commit = Sandbox.post(
                server.request(),
                sandbox.icebergPath("tables/own"),
                Map.of(
                        "requirements",
                        List.of(),
                        "updates",
                        List.of(Map.of("action", "add-snapshot", "snapshot", snapshot))));
        assertThat(commit.asString()).contains("overlaps");
        assertThatThrownBy(() -> own.updateProperties()
                        .set("write.data.path", other.location() + "/data")
                        .commit())
                .hasMessageContaining("overlaps");

        Path file = Files.createDirectories(sandbox.freeFolder("forged")).resolve("v1.metadata.json");
        Files.writeString(
                file,
                TableMetadataParser.toJson(((BaseTable) other).operations().current())
                        .replace('"' + other.location() + '"', "\"" + file.getParent() + '"'));
        assertThatThrownBy(() -> Iceberg.connect(server).registerTable(sandbox.identifier("forged"), file.toString()))
                .hasMessageContaining("overlaps");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "azure_storage_sas_key",
                "hf_token",
                "db.passwd",
                "secret",
                "s3.secret-access-key",
                "AWS_SECRET_ACCESS_KEY",
                "storage.aws_session_token",
                "adls.sas-token.a",
                "io-impl",
                "py-io-impl",
                "s3.endpoint",
                "client.factory"
            })
    void refusesSecretsAndStorageSettingsAsProperties(String key) {
        String value = UUID.randomUUID().toString();
        Map<String, String> properties = Map.of(key, value);
        Sandbox.post(server.request(), sandbox.icebergPath("tables"), Map.of("name", "i", "schema", Sandbox.SCHEMA))
                .then()
                .statusCode(200);
        List<Response> replies = List.of(
                sandbox.lance(server.request(), "t", "declare", Map.of("properties", properties)),
                Sandbox.post(server.request(), sandbox.icebergPath("properties"), Map.of("updates", properties)),
                Sandbox.post(
                        server.request(),
                        "/iceberg/v1/namespaces",
                        Map.of("namespace", List.of(sandbox.name(), "n"), "properties", properties)),
                Sandbox.post(
                        server.request(),
                        sandbox.icebergPath("tables"),
                        Map.of("name", "t", "schema", Sandbox.SCHEMA, "properties", properties)),
                Sandbox.post(
                        server.request(),
                        sandbox.icebergPath("tables/i"),
                        Map.of(
                                "requirements",
                                List.of(),
                                "updates",
                                List.of(Map.of("action", "set-properties", "updates", properties)))));
        assertThat(replies)
                .allSatisfy(reply -> assertThat(
                                reply.then().statusCode(400).extract().asString())
                        .contains(key)
                        .doesNotContain(value));
        assertThat(server.log()).doesNotContain(value);
    }

    @Test
    void auditsWhatWasAllowedAndDenied() {
        sandbox.createLance("t");
        first.with(sandbox.id("t"), "read");
        sandbox.count(first.request(), "t").then().statusCode(200);
        sandbox.lance(first.request(), "t", "delete", Map.of("predicate", "true"))
                .then()
                .statusCode(403);
        String query = "/api/v1/audit?object=" + sandbox.name();
        await().untilAsserted(() -> assertThat(server.request()
                        .get(query + "&caller=" + first.subject())
                        .<List<Map<String, Object>>>path("items"))
                .extracting("action", "object", "allowed", "status")
                .containsExactly(
                        tuple("write", sandbox.id("t"), false, 403), tuple("read", sandbox.id("t"), true, 200)));
        assertThat(server.request().get(query + "&action=add_grant").<List<String>>path("items.detail"))
                .containsExactly("READ to " + first.subject());
        assertThat(server.request().get(query + "&allowed=false").<List<String>>path("items.detail"))
                .containsExactly("POST " + sandbox.lancePath("t", "delete"));
        assertThat(server.request()
                        .get(query + "&since=" + Instant.now().plusSeconds(60))
                        .<List<?>>path("items"))
                .isEmpty();
    }

    @Test
    void answersAsItsDescriptionSays() throws IOException {
        OpenApi described = OpenApi.read(Path.of("openapi/admin-access.yaml"));
        sandbox.createLance("t");
        server.request().post(sandbox.lancePath("t", "drop")).then().statusCode(200);
        for (String path : List.of(
                "me", "subjects", "subjects/" + first.subject() + "/keys", "entries/$/grants", "dropped", "audit")) {
            described.checkReply(
                    "get",
                    "/api/v1/" + path,
                    200,
                    new ObjectMapper()
                            .readTree(server.request().get("/api/v1/" + path).asString()));
        }
    }

    @Test
    void keepsABlobReferenceThroughCompactionWithoutReadingIt() {
        String other = sandbox.createLance("other");
        Field blob = LogicalTypes.toArrow(
                "b",
                "struct",
                true,
                Map.of(LogicalTypes.EXTENSION_NAME, "lance.blob.v2"),
                List.of(RandomData.field("data", "large_binary"), RandomData.field("uri", "string")));
        var upload = new ByteArrayOutputStream();
        try (var allocator = new RootAllocator();
                BatchStream rows = Batches.stream(
                        new org.apache.arrow.vector.types.pojo.Schema(List.of(blob)),
                        List.of(new Batch(
                                List.of(ValueWriter.vector(
                                        blob, List.of(Arrays.asList(null, other + "/file")), allocator)),
                                1)))) {
            Ipc.writeStream(rows, upload);
        }
        sandbox.lance(server.request(), "t", "create", upload.toByteArray())
                .then()
                .statusCode(200);
        sandbox.lance(first.with(sandbox.id("t"), "write").request(), "t", "insert", upload.toByteArray())
                .then()
                .statusCode(403);
        sandbox.lance(first.with(sandbox.id("other"), "read").request(), "t", "insert", upload.toByteArray())
                .then()
                .statusCode(200);
        await().atMost(Duration.ofMinutes(1))
                .until(() -> sandbox.lance(server.request(), "t", "stats", Map.of())
                                .<Integer>path("fragment_stats.num_fragments")
                        == 1);
    }

    @Test
    void refusesAStrangerAlikeWhetherOrNotADatabaseExists() {
        for (String database : List.of(sandbox.name(), sandbox.name() + "x")) {
            Sandbox.post(first.request().header("x-lancedb-database", database), "/v1/table/t/create", Ids.upload(0, 3))
                    .then()
                    .statusCode(403)
                    .body("error", Matchers.endsWith("CREATE on " + database));
        }
        first.with("$", "create");
        Sandbox.post(
                        first.request().header("x-lancedb-database", sandbox.name() + "x"),
                        "/v1/table/t/create",
                        Ids.upload(0, 3))
                .then()
                .statusCode(200);
        // Every test of the shared server would see a grant on the root.
        server.request().delete(first.grantPath("$", "create")).then().statusCode(204);
    }

    @Test
    void auditsAPurgeUnderTheCallerWhoAskedForIt() {
        sandbox.createLance(first.with(sandbox.name(), "create").request(), "t");
        first.request().post(sandbox.lancePath("t", "drop")).then().statusCode(200);
        first.request().delete(sandbox.dropped("t")).then().statusCode(204);
        assertThat(server.request()
                        .get("/api/v1/audit?action=purge&object=" + sandbox.name())
                        .<List<String>>path("items.caller"))
                .containsExactly(first.subject());
    }

    @Test
    void takesManageToClaimAnotherFolder() {
        sandbox.createIceberg("i");
        Runnable move = () -> first.iceberg()
                .loadTable(sandbox.identifier("i"))
                .updateProperties()
                .set("write.data.path", sandbox.freeFolder("data").toString())
                .commit();
        first.with(sandbox.id("i"), "write");
        assertThatThrownBy(move::run).isInstanceOf(ForbiddenException.class);
        first.with(sandbox.id("i"), "manage");
        move.run();
    }

    @Test
    void neverLetsALanceCallTouchAnIcebergTable() {
        sandbox.createIceberg("i");
        sandbox.lance(server.request(), "i", "create?mode=overwrite", Ids.upload(0, 1))
                .then()
                .statusCode(409);
        server.request().post(sandbox.lancePath("i", "drop")).then().statusCode(404);
        assertThat(Iceberg.read(Iceberg.connect(server).loadTable(sandbox.identifier("i"))))
                .hasSize(1);
    }
}
