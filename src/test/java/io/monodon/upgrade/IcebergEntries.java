package io.monodon.upgrade;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.monodon.maintenance.IcebergRows;
import io.monodon.storage.ObjectInfo;
import io.monodon.storage.local.LocalStore;
import io.monodon.testing.Iceberg;
import io.monodon.testing.Sandbox;
import io.monodon.testing.Server;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.rest.RESTCatalog;
import org.apache.iceberg.view.View;
import org.apache.iceberg.view.ViewBuilder;

/// Iceberg tables of formats 2 and 3 with deletes, a tag and a branch, a view, and a generic table.
final class IcebergEntries implements Stored {
    private static final List<String> FORMATS = List.of("2", "3");
    private static final TableIdentifier VIEW = TableIdentifier.of(NAMESPACE, "iceberg_view");
    private static final String GENERIC = "/iceberg/polaris/v1/namespaces/" + NAMESPACE + "/generic-tables";

    private static TableIdentifier name(String format) {
        return TableIdentifier.of(NAMESPACE, "iceberg" + format);
    }

    @Override
    public void write(Server release) throws IOException {
        try (RESTCatalog catalog = Iceberg.connect(release)) {
            for (String format : FORMATS) {
                Table table = catalog.buildTable(name(format), IcebergRows.SCHEMA)
                        .withProperty("format-version", format)
                        .create();
                var rows = new IcebergRows(table);
                rows.append(0, 10);
                long first = table.currentSnapshot().snapshotId();
                table.manageSnapshots()
                        .createTag("first", first)
                        .createBranch("dev", first)
                        .commit();
                rows.deleteFirstRow(rows.files().getFirst());
                rows.append(10, 20);
                rows.deleteById(15);
            }
            // This one is left with metadata files that are in no log, and a stray data file.
            var idle = new IcebergRows(catalog.buildTable(name("idle"), IcebergRows.SCHEMA)
                    .withProperty("write.metadata.previous-versions-max", "2")
                    .create());
            for (int id = 0; id < 4; id++) {
                idle.append(id, id + 1);
            }
            var _ = Iceberg.write(idle.table(), List.of(List.of(9L)));
            defined(catalog.buildView(VIEW), "SELECT 1").create();
            defined(catalog.buildView(VIEW), "SELECT 2").replace();
        }
        Sandbox.post(release.request(), GENERIC, Map.of("name", "generic", "format", "csv"))
                .then()
                .statusCode(200);
    }

    private static ViewBuilder defined(ViewBuilder view, String sql) {
        return view.withSchema(Sandbox.SCHEMA)
                .withDefaultNamespace(Namespace.of(NAMESPACE))
                .withQuery("spark", sql);
    }

    @Override
    public JsonNode read(Server server) throws IOException {
        ObjectNode seen = new ObjectMapper().createObjectNode();
        try (RESTCatalog catalog = Iceberg.connect(server)) {
            for (String format : FORMATS) {
                Table table = catalog.loadTable(name(format));
                ObjectNode own = seen.putObject(name(format).name())
                        .put("uuid", table.uuid().toString())
                        .put("schema", table.schema().toString())
                        .put("tag", table.refs().get("first").toString())
                        .put("branch", table.refs().get("dev").toString())
                        .put("rows", rows(table, table.currentSnapshot()));
                table.properties().forEach(own.putObject("properties")::put);
                for (Snapshot snapshot : table.snapshots()) {
                    own.put("snapshot " + snapshot.snapshotId(), rows(table, snapshot));
                }
            }
        }
        seen.set("view", get(server, "/iceberg/v1/namespaces/" + NAMESPACE + "/views/" + VIEW.name()));
        seen.set("generic", get(server, GENERIC + "/generic"));
        return seen;
    }

    private static JsonNode get(Server server, String path) {
        return server.request().get(path).then().statusCode(200).extract().as(JsonNode.class);
    }

    private static String rows(Table table, Snapshot snapshot) throws IOException {
        var rows = new ArrayList<String>();
        try (var records =
                IcebergGenerics.read(table).useSnapshot(snapshot.snapshotId()).build()) {
            records.forEach(row -> rows.add(row.toString()));
        }
        return rows.stream().sorted().toList().toString();
    }

    @Override
    public void use(Server today) throws IOException {
        try (RESTCatalog catalog = Iceberg.connect(today)) {
            for (String format : FORMATS) {
                Table table = catalog.loadTable(name(format));
                new IcebergRows(table).append(20, 25);
                Stored.run(today, "await done('iceberg" + format + "', 'maintain', {});");
                table.refresh();
                assertThat(Iceberg.read(table)).hasSize(23);
            }
            View view = defined(catalog.buildView(VIEW), "SELECT 3").replace();
            assertThat(view.history()).hasSize(3);
        }
    }

    /// The release expired no snapshot without a policy, and deleted no stray file.
    @Override
    public void checkWeeksLater(Server today) throws IOException {
        try (RESTCatalog catalog = Iceberg.connect(today)) {
            Table table = catalog.loadTable(name("idle"));
            assertThat(table.snapshots())
                    .map(snapshot -> rows(table, snapshot))
                    .hasSize(4)
                    .doesNotHaveDuplicates();
            List<ObjectInfo> files = new LocalStore(Path.of(URI.create(table.location()))).list("");
            assertThat(files)
                    .filteredOn(file -> file.path().endsWith(".metadata.json"))
                    .hasSize(3);
            assertThat(files)
                    .filteredOn(file -> file.path().endsWith(".parquet"))
                    .hasSize(5);
        }
    }
}
