package io.monodon.api.lance;

import static io.monodon.api.lance.SpecClient.failure;
import static io.monodon.api.lance.SpecClient.post;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.monodon.testing.Ids;
import io.monodon.testing.Races;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.lance.namespace.client.apache.api.TableApi;
import org.lance.namespace.model.AddColumnsEntry;
import org.lance.namespace.model.AlterColumnsEntry;
import org.lance.namespace.model.AlterTableAddColumnsRequest;
import org.lance.namespace.model.AlterTableAlterColumnsRequest;
import org.lance.namespace.model.AlterTableDropColumnsRequest;
import org.lance.namespace.model.AnalyzeTableQueryPlanRequest;
import org.lance.namespace.model.CountTableRowsRequest;
import org.lance.namespace.model.DeleteFromTableRequest;
import org.lance.namespace.model.DescribeTableRequest;
import org.lance.namespace.model.ExplainTableQueryPlanRequest;
import org.lance.namespace.model.JsonArrowSchema;
import org.lance.namespace.model.MergeInsertIntoTableResponse;
import org.lance.namespace.model.QueryTableRequest;
import org.lance.namespace.model.QueryTableRequestColumns;
import org.lance.namespace.model.QueryTableRequestVector;
import org.lance.namespace.model.UpdateTableRequest;
import org.lance.namespace.model.UpdateTableResponse;

/// The specification's operations on rows and columns.
class SpecDataIT {
    private final TableApi tables = new TableApi(SpecClient.connect());
    private final String table = "data" + UUID.randomUUID();

    @BeforeEach
    void createTable() throws Exception {
        tables.createTable(table, Ids.upload(0, 10), null, null, null, null);
    }

    private static QueryTableRequest scan(String... columns) {
        return new QueryTableRequest()
                .k(100)
                .vector(new QueryTableRequestVector())
                .columns(new QueryTableRequestColumns().columnNames(List.of(columns)));
    }

    private List<Object> column(QueryTableRequest query, int index) throws Exception {
        byte[] file = tables.queryTable(table, query, null);
        assertThat(new String(file, 0, 6, UTF_8)).isEqualTo("ARROW1");
        return Ids.parse(file).stream().map(row -> row.get(index)).toList();
    }

    @Test
    void filtersTakesAndProjects() throws Exception {
        assertThat(column(scan("id").filter("id IN (1, 2, 7) AND NOT id = 2 OR text IS NULL"), 0))
                .containsExactly(1L, 7L);
        assertThat(column(scan("id").filter("_rowid IN (8, 3)"), 0)).containsExactly(3L, 8L);
        assertThat(column(
                        scan().k(2)
                                .offset(4)
                                .columns(new QueryTableRequestColumns().columnAliases(Map.of("twice", "id * 2"))),
                        0))
                .containsExactly(8L, 10L);
        assertThat(tables.countTableRows(table, new CountTableRowsRequest().predicate("id >= 4"), null))
                .isEqualTo(6);
        assertThat(failure(() -> tables.queryTable(table, scan("nope"), null))).isEqualTo("404/12");
        assertThat(tables.explainTableQueryPlan(
                        table,
                        new ExplainTableQueryPlanRequest().query(scan("id").filter("id > 3")),
                        null))
                .contains("Scan");
        assertThat(tables.analyzeTableQueryPlan(
                        table, new AnalyzeTableQueryPlanRequest().k(3).vector(new QueryTableRequestVector()), null))
                .contains("rows=3");
    }

    @ParameterizedTest
    @CsvSource({"l2,3,5", "cosine,3,5", "dot,9,7"})
    void searchesWithAPrefilter(String metric, long first, long second) throws Exception {
        var vector = new AddColumnsEntry().name("vector").expression("[cast(id as float), cast(1 as float)]");
        tables.alterTableAddColumns(table, new AlterTableAddColumnsRequest().addNewColumnsItem(vector), null);
        var item = Map.of("name", "item", "nullable", true, "type", Map.of("type", "float32"));
        var cast = new AlterColumnsEntry()
                .path("vector")
                .dataType(Map.of("type", "fixed_size_list", "length", 2, "fields", List.of(item)));
        tables.alterTableAlterColumns(table, new AlterTableAlterColumnsRequest().addAlterationsItem(cast), null);

        QueryTableRequest query =
                scan("id").k(2).prefilter(true).filter("id % 2 = 1").distanceType(metric);
        assertThat(column(query.vector(new QueryTableRequestVector().singleVector(List.of(3.2f, 1f))), 0))
                .containsExactly(first, second);
    }

    @Test
    void changesRows() throws Exception {
        assertThat(tables.insertIntoTable(table, Ids.upload(10, 12), null, "Append")
                        .getTransactionId())
                .isNotEmpty();
        var update = new UpdateTableRequest().predicate("id < 2").addUpdatesItem(List.of("id", "id + 100"));
        assertThat(tables.updateTable(table, update, null).getUpdatedRows()).isEqualTo(2);
        assertThat(tables.deleteFromTable(table, new DeleteFromTableRequest().predicate("id < 9"), null)
                        .getVersion())
                .isEqualTo(4);
        MergeInsertIntoTableResponse merged = tables.mergeInsertIntoTable(
                table, "id", Ids.upload(11, 13), null, true, null, true, true, "id > 100 OR text = 'a;b'", "30s", null);
        assertThat(List.of(merged.getNumUpdatedRows(), merged.getNumInsertedRows(), merged.getNumDeletedRows()))
                .containsOnly(1L);
        assertThat(column(scan("id"), 0)).containsExactlyInAnyOrder(9L, 10L, 11L, 12L, 100L);
        assertThat(column(scan("id").version(1L), 0)).hasSize(10);
    }

    @Test
    void anUpdateSentAgainAppliesOnce() throws Exception {
        var update = new UpdateTableRequest().predicate("id >= 8").addUpdatesItem(List.of("id", "id + 1"));
        Map<String, String> headers = Map.of("x-request-id", UUID.randomUUID().toString());
        var replies = new ConcurrentLinkedQueue<List<Long>>();
        assertThat(Races.run(4, _ -> {
                    UpdateTableResponse reply = Assertions.assertDoesNotThrow(
                            () -> new TableApi(SpecClient.connect()).updateTable(table, update, null, headers));
                    replies.add(List.of(reply.getVersion(), reply.getUpdatedRows()));
                }))
                .containsOnly("done");
        assertThat(replies).hasSize(4).containsOnly(List.of(2L, 2L));
        assertThat(tables.updateTable(table, update, null, Map.of("x-request-id", "another"))
                        .getVersion())
                .isEqualTo(3);
        assertThat(column(scan("id").filter("id >= 8"), 0)).containsExactly(10L, 11L);
    }

    @Test
    void changesColumnsAndMetadata() throws Exception {
        tables.alterTableAlterColumns(
                table,
                new AlterTableAlterColumnsRequest()
                        .addAlterationsItem(new AlterColumnsEntry().path("id").rename("entityId")),
                null);
        assertThat(tables.alterTableDropColumns(
                                table, new AlterTableDropColumnsRequest().columns(List.of("text")), null)
                        .getVersion())
                .isEqualTo(3);
        assertThat(column(scan().filter("entityId = 3"), 0)).containsExactly(3L);
        assertThat(tables.updateTableSchemaMetadata(table, Map.of("branch", "b"), null))
                .containsOnlyKeys("branch");

        String route = "table/" + table + "/update_field_metadata";
        assertThat(post(route, Map.of("updates", List.of(Map.of("path", "entityId", "metadata", Map.of("unit", "m")))))
                        .at("/fields/entityId/unit")
                        .asText())
                .isEqualTo("m");
        assertThat(post(
                                route,
                                Map.of(
                                        "updates",
                                        List.of(Map.of(
                                                "path", "entityId", "metadata", Map.of("ARROW:extension:name", "x")))))
                        .get("code")
                        .asInt())
                .isEqualTo(13);
        JsonArrowSchema schema = tables.describeTable(table, new DescribeTableRequest(), null, null, true, null)
                .getSchema();
        assertThat(schema.getMetadata()).containsEntry("branch", "b");
        assertThat(schema.getFields().getFirst().getMetadata()).containsOnlyKeys("unit");
    }
}
