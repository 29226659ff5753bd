package io.monodon.app;

import static org.assertj.core.api.Assertions.assertThat;

import io.monodon.storage.ObjectStore;
import io.monodon.storage.local.LocalStore;
import io.monodon.testing.Iceberg;
import io.monodon.testing.S3;
import io.monodon.testing.Sdk;
import io.monodon.testing.Server;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.apache.iceberg.Schema;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.inmemory.InMemoryFileIO;
import org.apache.iceberg.rest.RESTCatalog;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// A server with a local default root and a second one on S3.
class StorageRootsIT {
    @Test
    void putsBothFormatsInTheRootThatANamespaceInherits(@TempDir Path local) throws IOException, InterruptedException {
        Map<String, String> root = S3.shared().root("lake");
        String lake = root.get("MONODON_STORAGE_LAKE_LOCATION");
        var schema = new Schema(Types.NestedField.required(1, "id", Types.LongType.get()));
        try (Server server = Server.start(root);
                RESTCatalog catalog = Iceberg.connect(server, Map.of("io-impl", InMemoryFileIO.class.getName()))) {
            catalog.createNamespace(Namespace.of("remote"), new HashMap<>(Map.of("storage-root", "lake")));
            catalog.createNamespace(Namespace.of("remote", "inner"));
            catalog.createNamespace(Namespace.of("local"));
            assertThat(catalog.createTable(TableIdentifier.of("local", "i"), schema)
                            .location())
                    .startsWith("file://" + server.warehouse());

            var name = TableIdentifier.of("remote", "inner", "i");
            catalog.createTable(name, schema).updateProperties().set("a", "b").commit();
            Sdk.run("""
                    const db = await lancedb.connect("db://remote", { apiKey: args.key, hostOverride: args.url });
                    const table = await db.createTable("l", [{ id: 1, vector: [1, 0] }], ["inner"]);
                    await Promise.all([2, 3, 4].map((id) => table.add([{ id, vector: [id, 0] }])));
                    assert.equal((await table.search([3, 0]).limit(1).toArray())[0].id, 3);
                    await table.createIndex("id", { waitTimeoutSeconds: 30 });
                    assert.match(await table.query().where("id = 3").explainPlan(), /id_idx \\(BTREE\\)], found=1/);
                    """, Map.of("key", server.key(), "url", server.url()));
            String lance =
                    server.request().post("/v1/table/remote$inner$l/describe").path("location");
            assertThat(lance).startsWith(lake + "/");

            server.restart();
            assertThat(catalog.loadTable(name).location()).startsWith(lake + "/");
            assertThat(catalog.loadTable(name).properties()).containsEntry("a", "b");
            assertThat(server.request()
                            .get("/iceberg/v1/namespaces/remote%1Finner/tables/i")
                            .<Map<String, String>>path("config"))
                    .containsEntry("s3.endpoint", S3.shared().url())
                    .doesNotContainValue(S3.SECRET_KEY);

            ObjectStore written = S3.shared().open(lance);
            copy(written, new LocalStore(local.resolve("l.lance")));
            String count = "return (await (await lancedb.connect(args.folder)).openTable('l')).countRows('id > 1')";
            assertThat(Sdk.run(count, Map.of("folder", local)).asInt()).isEqualTo(3);

            copy(written, S3.shared().open(lake + "/old/l.lance"));
            assertThat(server.migrate(Map.of(), lake + "/old").output()).contains("2 added, 0 already there, 0 failed");
            assertThat(server.request().post("/v1/table/old$l/count_rows").asString())
                    .isEqualTo("4");

            catalog.dropTable(name, true);
            server.request().post("/v1/table/remote$inner$l/drop").then().statusCode(200);
            server.purge("remote");
            assertThat(S3.shared().open(lake).list(""))
                    .allMatch(file -> file.path().startsWith("old/"));
        }
    }

    private static void copy(ObjectStore from, ObjectStore to) {
        from.list("").forEach(file -> to.put(file.path(), from.read(file.path())));
    }
}
