package io.monodon.api.iceberg;

import static org.assertj.core.api.Assertions.assertThat;

import io.monodon.testing.Iceberg;
import io.restassured.response.Response;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.StreamSupport;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileMetadata;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableScan;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.rest.RESTCatalog;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/// Plans made by the server, compared with those that Iceberg's client makes from the manifests.
class ScanPlanningIT extends IcebergFixture {
    @AutoClose
    private final RESTCatalog remote = Iceberg.connect(server, Map.of("scan-planning-mode", "server"));

    @Test
    void plansAsTheClientWould() {
        PartitionSpec spec = PartitionSpec.builderFor(SCHEMA).identity("id").build();
        Table table = catalog.createTable(id("t"), SCHEMA, spec);
        long first = append(table, 0, 2100);
        table.manageSnapshots().createBranch("old").commit();
        long second = append(table, 2100, 2110);
        DeleteFile deletes = FileMetadata.deleteFileBuilder(spec)
                .ofPositionDeletes()
                .withPath(table.location() + "/deletes.parquet")
                .withPartitionPath("id=7")
                .withFileSizeInBytes(1)
                .withRecordCount(1)
                .build();
        table.newRowDelta().addDeletes(deletes).commit();
        assertThat(remote.loadTable(id("t")).newScan().getClass().getSimpleName())
                .isEqualTo("RESTTableScan");

        Map<UnaryOperator<TableScan>, Integer> scans = Map.of(
                scan -> scan, 2110,
                scan -> scan.filter(Expressions.lessThan("ID", 10)).caseSensitive(false), 10,
                scan -> scan.filter(Expressions.equal("id", -1)), 0,
                scan -> scan.useSnapshot(first), 2100,
                scan -> scan.useRef("old").select("text"), 2100);
        scans.forEach((refine, count) -> assertThat(
                        plan(refine.apply(remote.loadTable(id("t")).newScan())))
                .hasSize(count)
                .isEqualTo(plan(refine.apply(table.newScan()))));

        Response changes = post(base + "/tables/t/plan", Map.of("start-snapshot-id", first, "end-snapshot-id", second));
        assertThat(changes.<List<?>>path("file-scan-tasks")).hasSize(10);
    }

    @Test
    void servesAPlanAgainUntilItIsCancelled() {
        Iceberg.append(create("t"), List.of(List.of(1L)));
        create("other");
        String plan = "/plan/" + post(base + "/tables/t/plan", "{}").path("plan-id");
        assertThat(server.request().get(base + "/tables/t" + plan).<List<?>>path("file-scan-tasks"))
                .hasSize(1);
        assertThat(server.request().get(base + "/tables/other" + plan).statusCode())
                .isEqualTo(404);
        assertThat(server.request().delete(base + "/tables/t" + plan).statusCode())
                .isEqualTo(204);
        assertThat(server.request().get(base + "/tables/t" + plan).<String>path("error.type"))
                .isEqualTo("NoSuchPlanIdException");
        assertThat(post(base + "/tables/t/tasks", Map.of("plan-task", "x")).<String>path("error.type"))
                .isEqualTo("NoSuchPlanTaskException");
    }

    @Test
    void namesTheFaultInABadScan() {
        Iceberg.append(create("t"), List.of(List.of(1L)));
        for (Object request :
                List.of(Map.of("snapshot-id", 12345), Map.of("filter", Map.of("type", "is-null", "term", "12345")))) {
            Response response = post(base + "/tables/t/plan", request);
            assertThat(response.statusCode()).isEqualTo(400);
            assertThat(response.<String>path("error.message")).contains("12345");
        }
    }

    private static long append(Table table, int from, int to) {
        AppendFiles append = table.newFastAppend();
        IntStream.range(from, to)
                .forEach(id -> append.appendFile(DataFiles.builder(table.spec())
                        .withPath(table.location() + "/" + id + ".parquet")
                        .withPartitionPath("id=" + id)
                        .withFileSizeInBytes(1)
                        .withRecordCount(1)
                        .build()));
        append.commit();
        return table.currentSnapshot().snapshotId();
    }

    /// Each data file with its delete files.
    private static Map<String, List<String>> plan(TableScan scan) {
        try (CloseableIterable<FileScanTask> tasks = scan.planFiles()) {
            return StreamSupport.stream(tasks.spliterator(), false)
                    .collect(Collectors.toMap(
                            task -> task.file().location(),
                            task -> task.deletes().stream()
                                    .map(DeleteFile::location)
                                    .toList()));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
