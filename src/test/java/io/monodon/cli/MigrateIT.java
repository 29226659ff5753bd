package io.monodon.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.monodon.testing.Iceberg;
import io.monodon.testing.Sdk;
import io.monodon.testing.Server;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableUtil;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.rest.RESTCatalog;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MigrateIT {
    private static final Schema SCHEMA = new Schema(Types.NestedField.required(1, "id", Types.LongType.get()));

    private final Server server = Server.shared();

    @Test
    void registersAnotherCatalogWithoutTouchingItsFiles(@TempDir Path unreachable) throws Exception {
        var nested = Namespace.of("sales", "2024 q1");
        var orders = TableIdentifier.of(nested, "orders");
        try (Server source = Server.start(Map.of(
                        "MONODON_STORAGE_DEFAULT_LOCATION",
                                server.warehouse().resolve("other catalog").toString(),
                        "MONODON_STORAGE_APART_LOCATION", unreachable.toString()));
                RESTCatalog from = Iceberg.connect(source);
                RESTCatalog to = Iceberg.connect(server)) {
            from.createNamespace(Namespace.of("sales"), new HashMap<>(Map.of("owner", "finance")));
            from.createNamespace(nested);
            Iceberg.append(from.createTable(orders, SCHEMA), List.of(List.of(7L)));
            from.buildTable(TableIdentifier.of("sales", "apart"), SCHEMA)
                    .withLocation(unreachable + "/t")
                    .create();
            from.buildView(TableIdentifier.of("sales", "v"))
                    .withSchema(SCHEMA)
                    .withDefaultNamespace(nested)
                    .withQuery("spark", "SELECT 1")
                    .create();
            Map<String, String> token = Map.of("MONODON_SOURCE_TOKEN", source.key());

            Server.Run dry = server.migrate(token, source.url() + "/iceberg", "--into", "moved", "--dry-run");
            assertThat(dry.output())
                    .contains("[6/6]", "to add view moved.sales.v", "6 to add, 0 already there, 0 failed");
            assertThat(to.namespaceExists(Namespace.of("moved"))).isFalse();

            Server.Run first = server.migrate(token, source.url() + "/iceberg", "--into", "moved");
            assertThat(first.output())
                    .contains("failed table moved.sales.apart: Location", "5 added, 0 already there, 1 failed");
            assertThat(first.status()).isEqualTo(1);
            Table moved = to.loadTable(TableIdentifier.of("moved", "sales", "2024 q1", "orders"));
            assertThat(Iceberg.read(moved)).containsExactly(List.of(7L));
            assertThat(TableUtil.metadataFileLocation(moved))
                    .isEqualTo(TableUtil.metadataFileLocation(from.loadTable(orders)));
            assertThat(to.loadNamespaceMetadata(Namespace.of("moved", "sales"))).containsEntry("owner", "finance");
            assertThat(to.loadView(TableIdentifier.of("moved", "sales", "v"))
                            .sqlFor("spark")
                            .sql())
                    .isEqualTo("SELECT 1");

            from.dropTable(TableIdentifier.of("sales", "apart"));
            Server.Run again = server.migrate(token, source.url() + "/iceberg", "--into", "moved");
            assertThat(again.output()).contains("0 added, 5 already there, 0 failed");
            assertThat(again.status()).isZero();
        }
    }

    @Test
    void registersALanceDbFolderWithItsHistory() throws Exception {
        Path folder = server.warehouse().resolve("embedded");
        Sdk.run("""
                const db = await lancedb.connect(args.folder);
                await (await db.createTable("a", [{ id: 1 }])).add([{ id: 2 }]);
                await db.createNamespace(["inner"]);
                await db.createTable("b", [{ id: 3 }], ["inner"]);
                """, Map.of("folder", folder));
        Server.Run run = server.migrate(Map.of(), folder.toString());
        assertThat(run.output()).contains("added table embedded.inner.b", "4 added, 0 already there, 0 failed");
        assertThat(server.request().post("/v1/table/embedded$a/version/list").<List<Integer>>path("versions.version"))
                .containsExactlyInAnyOrder(1, 2);
        assertThat(server.migrate(Map.of(), folder.toString()).output()).contains("0 added, 4 already there");
    }

    @Test
    void saysWhyItCannotStart(@TempDir Path empty) throws Exception {
        assertThat(server.migrate(Map.of(), empty.toString()))
                .returns(1, Server.Run::status)
                .extracting(Server.Run::output)
                .asString()
                .contains("There is no LanceDB table in");
    }
}
