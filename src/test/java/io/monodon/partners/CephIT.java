package io.monodon.partners;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.fasterxml.jackson.databind.JsonNode;
import io.monodon.testing.Ids;
import io.monodon.testing.Principal;
import io.monodon.testing.Sandbox;
import io.monodon.testing.Sdk;
import io.monodon.testing.Server;
import io.restassured.response.Response;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import software.amazon.awssdk.auth.credentials.AwsSessionCredentials;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.ObjectIdentifier;
import software.amazon.awssdk.services.s3.model.S3Exception;
import software.amazon.awssdk.services.s3.model.S3Object;

/// Clients that have nothing but an API key, on a store that enforces what the server vends.
@Tag("partner")
class CephIT {
    @TempDir
    static Path folder;

    @AutoClose
    private static Ceph ceph;

    @AutoClose
    private static Server server;

    private final Sandbox sandbox = Sandbox.create(server);
    private final Principal writer = Principal.create(server).with(sandbox.name(), "create");
    private final Principal reader = Principal.create(server).with(sandbox.name(), "read");

    @BeforeAll
    static void start() throws IOException, InterruptedException {
        ceph = new Ceph(folder);
        server = Server.start(ceph.root());
    }

    private String settings(String heading, Principal caller) throws IOException {
        return SqlEngine.documented("docs/security.md", heading)
                .replace("http://127.0.0.1:8181", server.url())
                .replace("<API key>", caller.key())
                .replace("<S3 endpoint>", ceph.url());
    }

    @Test
    void sparkWorksOnVendedCredentialsOrSignedRequests(@TempDir Path work) throws IOException {
        String settings = settings("Spark", writer)
                + settings("Spark", reader).replace(".monodon", ".reading")
                + settings("Spark", writer)
                        .replace(".monodon", ".signed")
                        .replace("vended-credentials", "remote-signing")
                        .replace("purge=true", "purge=false");
        try (var spark = new Spark(settings, Map.of(), work)) {
            for (String catalog : List.of("monodon", "signed")) {
                String table = catalog + "." + sandbox.id(catalog);
                spark.sql("CREATE TABLE " + table + " USING iceberg AS SELECT id FROM range(3)");
                spark.sql("INSERT INTO " + table + " VALUES (3)");
                spark.sql("DELETE FROM " + table + " WHERE id = 0");
                assertThat(spark.sql("SELECT sum(id) FROM " + table)).containsExactly("6");

                String read = "reading." + sandbox.id(catalog);
                assertThat(spark.sql("SELECT id FROM " + read)).containsExactlyInAnyOrder("1", "2", "3");
                assertThatThrownBy(() -> spark.sql("INSERT INTO " + read + " VALUES (9)"))
                        .hasMessageContaining("403");

                Lent files = icebergCredentials(writer, catalog);
                assertThat(files.list(files.prefix())).isNotEmpty();
                spark.sql("DROP TABLE " + table + " PURGE");
                server.request()
                        .post(sandbox.dropped(catalog) + "/restore")
                        .then()
                        .statusCode(200);
                assertThat(spark.sql("SELECT sum(id) FROM " + table)).containsExactly("6");
                spark.sql("DROP TABLE monodon." + sandbox.id(catalog) + " PURGE");
                server.purge(sandbox.id(catalog));
                assertThat(files.list(files.prefix())).isEmpty();
            }
        }
    }

    @Test
    void trinoWorksOnVendedCredentials(@TempDir Path work) throws IOException {
        try (var trino = new Trino(settings("Trino", writer.with("$", "create")), Map.of(), work)) {
            trino.awaitReady();
            trino.sql("CREATE TABLE " + sandbox.id("t") + " AS SELECT 5 AS id");
            assertThat(trino.sql("SELECT * FROM " + sandbox.id("t"))).containsExactly("5");
        }
    }

    @Test
    void lanceWorksOnVendedCredentials() {
        JsonNode seen = Sdk.run(
                """
                const connect = (key) => lancedb.connectNamespace("rest", { uri: args.url, headers: { "x-api-key": key } });
                const made = await (await connect(args.writer)).createTable("t", [{ id: 1 }, { id: 2 }], [args.name]);
                await made.add([{ id: 3 }]);
                await made.delete("id = 1");
                const read = await (await connect(args.reader)).openTable("t", [args.name]);
                await assert.rejects(read.add([{ id: 9 }]), /403/);
                return (await read.query().toArray()).map((row) => row.id).sort();""",
                Map.of("url", server.url(), "name", sandbox.name(), "writer", writer.key(), "reader", reader.key()));
        assertThat(Ids.of(seen)).containsExactly(2L, 3L);
        assertThat(sandbox.count(reader.request(), "t").asString()).isEqualTo("2");
    }

    @Test
    void credentialsReachOneTableAndAReadersCannotWrite() {
        String parent = "s3://lake/tables/" + sandbox.name();
        for (String table : List.of("l", "l2")) {
            sandbox.lance(writer.request(), table, "declare", Map.of("location", parent + "/" + table))
                    .then()
                    .statusCode(200);
        }
        for (String table : List.of("i", "i2")) {
            Sandbox.post(
                            writer.request(),
                            sandbox.icebergPath("tables"),
                            Map.of("name", table, "schema", Sandbox.SCHEMA, "location", parent + "/" + table))
                    .then()
                    .statusCode(200);
        }
        checkConfined(lanceCredentials(writer, "l"), lanceCredentials(reader, "l"), lanceCredentials(writer, "l2"));
        checkConfined(
                icebergCredentials(writer, "i"), icebergCredentials(reader, "i"), icebergCredentials(writer, "i2"));

        Lent managed = lanceCredentials(writer, "l");
        assertDenied(() -> managed.put(managed.prefix() + "_versions/1.manifest"));
        sandbox.lance(writer.request(), "star", "declare", Map.of("location", parent + "/*"))
                .then()
                .statusCode(200);
        assertDenied(() -> lanceCredentials(writer, "star").get(managed.prefix() + "file"));
    }

    private static void checkConfined(Lent writing, Lent reading, Lent sibling) {
        String own = writing.prefix() + "file";
        String other = sibling.prefix() + "file";
        writing.put(own);
        sibling.put(other);
        assertThat(reading.get(own)).isEqualTo("bytes");
        assertThat(reading.list(reading.prefix())).contains(own);
        assertDenied(() -> reading.put(own));
        assertDenied(() -> reading.delete(own));
        for (Lent credentials : List.of(writing, reading)) {
            assertDenied(() -> credentials.get(other));
            assertDenied(() -> credentials.put(other));
            assertDenied(() -> credentials.delete(other));
            assertDenied(() -> credentials.list(sibling.prefix()));
            assertDenied(() -> credentials.list(""));
            credentials.tryToDeleteInBulk(other);
        }
        assertThat(sibling.get(other)).isEqualTo("bytes");
        reading.tryToDeleteInBulk(own);
        assertThat(reading.get(own)).isEqualTo("bytes");
        writing.delete(own);
        assertThat(reading.list(reading.prefix())).doesNotContain(own);
        writing.put(own);
    }

    private static void assertDenied(ThrowingCallable call) {
        assertThatThrownBy(call)
                .isInstanceOfSatisfying(
                        S3Exception.class,
                        refusal -> assertThat(refusal.statusCode()).isEqualTo(403));
    }

    private Lent lanceCredentials(Principal caller, String table) {
        Response reply = sandbox.lance(caller.request(), table, "describe", Map.of());
        Map<String, String> options = reply.path("storage_options");
        return Lent.of(
                reply.path("location"),
                options.get("aws_access_key_id"),
                options.get("aws_secret_access_key"),
                options.get("aws_session_token"));
    }

    private Lent icebergCredentials(Principal caller, String table) {
        Response reply = caller.request().get(sandbox.icebergPath("tables/" + table + "/credentials"));
        Map<String, String> config = reply.path("'storage-credentials'[0].config");
        return Lent.of(
                reply.path("'storage-credentials'[0].prefix"),
                config.get("s3.access-key-id"),
                config.get("s3.secret-access-key"),
                config.get("s3.session-token"));
    }

    /// A client on vended credentials, and the prefix of the table that they are for.
    private record Lent(S3Client s3, String prefix) {
        static Lent of(String location, String id, String secret, String token) {
            return new Lent(
                    ceph.client(AwsSessionCredentials.create(id, secret, token)),
                    location.replace("s3://lake/", "") + "/");
        }

        void put(String key) {
            s3.putObject(put -> put.bucket("lake").key(key), RequestBody.fromString("bytes"));
        }

        String get(String key) {
            return s3.getObjectAsBytes(get -> get.bucket("lake").key(key)).asUtf8String();
        }

        void delete(String key) {
            s3.deleteObject(delete -> delete.bucket("lake").key(key));
        }

        /// A refusal is either of the call or of the one key, so the caller looks at what is left.
        void tryToDeleteInBulk(String key) {
            var _ = catchThrowable(() -> s3.deleteObjects(request -> request.bucket("lake")
                    .delete(delete ->
                            delete.objects(ObjectIdentifier.builder().key(key).build()))));
        }

        List<String> list(String start) {
            return s3.listObjectsV2(list -> list.bucket("lake").prefix(start)).contents().stream()
                    .map(S3Object::key)
                    .toList();
        }
    }
}
