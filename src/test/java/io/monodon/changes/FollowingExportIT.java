package io.monodon.changes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.monodon.testing.Iceberg;
import io.monodon.testing.Sandbox;
import io.monodon.testing.Server;
import java.time.Duration;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.iceberg.Table;
import org.junit.jupiter.api.Test;

class FollowingExportIT {
    private final Server server = Server.shared();
    private final Sandbox sandbox = Sandbox.create(server);
    private final Changed source = new Changed(sandbox, "t");
    private final Changed export = new Changed(sandbox, "copy");

    /// Waits for the refresh, compares the rows by Iceberg's own reader, and gives the export's last change of rows.
    private Map<String, String> follow() {
        await().atMost(Duration.ofMinutes(1))
                .pollInterval(Duration.ofMillis(50))
                .until(() -> source.head()
                        .equals(server.request().get(export.route("following")).path("source_version")));
        assertThat(server.request().get(export.route("following")).asString()).contains("\"behind\":false");
        Table copy = Iceberg.connect(server).loadTable(sandbox.identifier("copy"));
        // It adds a row's position where deletes apply.
        assertThat(Iceberg.read(copy))
                .map(row -> row.subList(0, 3).stream()
                        .map(String::valueOf)
                        .collect(Collectors.joining(","))
                        .replace(" ", ""))
                .containsExactlyInAnyOrder(source.sql("FROM t").replace(" ", "").split(";"));
        return copy.currentSnapshot().summary();
    }

    @Test
    void writesOnlyWhatChangedAndMendsWhatOthersDo() {
        source.sql(
                "CREATE TABLE t AS SELECT range % 40 AS id, 'row' AS text, [0.5, 2]::FLOAT[2] AS vector FROM range(50)");
        assertThat(source.ended(source.send("export", Map.of("to", sandbox.id("copy"), "auto_refresh", true)))
                        .at("/result/rows")
                        .asInt())
                .isEqualTo(50);

        source.sql("UPDATE t SET text = 'new' WHERE id = 20");
        assertThat(follow())
                .containsEntry("added-records", "1")
                .containsEntry("added-position-deletes", "1")
                .doesNotContainKey("deleted-data-files");

        // Only one of two equal rows goes, and the data file keeps one file of deletes.
        source.sql("DELETE FROM t WHERE _rowid = 1");
        Map<String, String> deleted = follow();
        assertThat(deleted).containsEntry("total-delete-files", "1").containsEntry("total-position-deletes", "2");

        source.compact();
        assertThat(follow()).isEqualTo(deleted);
        export.compact();
        source.sql("INSERT INTO t VALUES (NULL, NULL, NULL)");
        assertThat(follow()).containsEntry("added-records", "1");
        source.sql("DELETE FROM t WHERE id IS NULL");
        assertThat(follow()).containsEntry("added-position-deletes", "1");

        export.sql("DELETE FROM copy WHERE id = 30");
        source.sql("DELETE FROM t WHERE id = 31");
        assertThat(follow()).containsEntry("added-records", "48");

        source.run("erase", Map.of("filter", "id = 32"));
        follow();
        assertThat(export.sql("SELECT count(*) FROM copy")).isEqualTo("47");

        server.request().delete(export.route("following")).then().statusCode(204);
        server.request().get(export.route("following")).then().statusCode(404);
        source.send("export", Map.of("to", sandbox.id("old"), "auto_refresh", true, "version", 1))
                .then()
                .statusCode(400);
    }
}
