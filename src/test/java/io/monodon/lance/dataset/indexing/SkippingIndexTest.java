package io.monodon.lance.dataset.indexing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import io.monodon.base.Progress;
import io.monodon.lance.dataset.Dataset;
import io.monodon.lance.index.IndexKind;
import io.monodon.lance.index.IndexRequest;
import io.monodon.lance.index.IndexedColumn;
import io.monodon.lance.query.Queries;
import io.monodon.lance.query.Query;
import io.monodon.lance.schema.LanceSchema;
import io.monodon.lance.table.Snapshot;
import io.monodon.testing.Ids;
import io.monodon.testing.RandomData;
import io.monodon.testing.Sdk;
import io.monodon.testing.Upstream;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.arrow.vector.types.pojo.Schema;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/// N-gram indexes, zone maps and Bloom filters spare reading rows, here and in upstream.
class SkippingIndexTest extends IndexFixture {
    private static final int ROWS = 20_000;

    private Dataset table(boolean stableRowIds) {
        Sdk.run("""
                const words = ["Whale", "narwhal", "Café", "größe", "a-b", "Brand™", "鯨の歌", "x1y2"];
                const rows = Array.from({ length: args.rows }, (_, id) => ({
                  id,
                  real: id == 9000 ? null : id == 9001 ? NaN : id == 9002 ? -0 : id + 0.5,
                  text: id % 1000 == 7 ? null : `${id % 50 ? "" : words[(id / 50) % 8]} n${id}`,
                }));
                const db = await lancedb.connect(args.folder, { storageOptions: { new_table_enable_stable_row_ids: args.stable } });
                const table = await db.createTable("t", rows.slice(0, 12000));
                await table.add(rows.slice(12000));
                await table.addColumns([["small", "INT"], ["tiny", "SMALLINT"]].map(([name, type]) => ({ name, valueSql: `CAST(id AS ${type})` })));
                await table.delete("id = 4 OR id BETWEEN 8100 AND 8300");
                """, Map.of("folder", folder, "rows", ROWS, "stable", String.valueOf(stableRowIds)));
        return open();
    }

    static Stream<Arguments> kinds() {
        List<String> points = List.of(
                "small = 8390",
                "tiny IN (3, 4, 19999)",
                "real = 15000.5",
                "real IS NULL",
                "text = ' n12001'",
                "text IS NULL");
        List<String> ranges = List.of("small BETWEEN 8000 AND 8400", "real < 1", "real > 19990", "text < ' n10002'");
        List<String> texts = Stream.of("hal", "Whale n4", "Café", "öße n15", "Brand™", "n1234", "x1y2")
                .map(part -> "contains(text, '" + part + "')")
                .toList();
        return Stream.of(true, false)
                .flatMap(stable -> Stream.of(
                        Arguments.of(
                                IndexKind.ZONEMAP,
                                stable,
                                Stream.concat(points.stream(), ranges.stream()).toList()),
                        Arguments.of(IndexKind.BLOOMFILTER, stable, points),
                        Arguments.of(IndexKind.NGRAM, stable, texts)));
    }

    @ParameterizedTest
    @MethodSource("kinds")
    void upstreamUsesOurIndexes(IndexKind kind, boolean stableRowIds, List<String> filters) {
        Dataset dataset = table(stableRowIds);
        (kind == IndexKind.NGRAM ? List.of("text") : List.of("small", "tiny", "real", "text"))
                .forEach(column -> index(dataset, column, kind));
        update(dataset, "id = 19999", "text", "'A late narwhal'");
        Snapshot snapshot = catchUp(dataset);
        assertThat(IndexStatistics.of(snapshot, "text_idx").unindexedRows()).isZero();

        JsonNode theirs = upstream("""
                return Promise.all(%s.map(async (filter) => {
                  const query = table.query().select(["id"]).where(filter);
                  assert.match(await query.explainPlan(true), /ScalarIndexQuery/, filter);
                  return ids(query);
                }));""".formatted(Upstream.js(filters)));
        for (int i = 0; i < filters.size(); i++) {
            String filter = filters.get(i);
            assertThat(plan(snapshot, filter)).as(filter).contains("_idx (" + kind + ")");
            assertThat(Ids.of(theirs.get(i)))
                    .as(filter)
                    .isNotEmpty()
                    .containsExactlyInAnyOrderElementsOf(checked(snapshot, filter));
        }
    }

    @ParameterizedTest
    @CsvSource({"ZONEMAP, rows_per_zone", "BLOOMFILTER, number_of_items"})
    void aScanReadsOnlyTheZonesThatMayMatchAlsoOfLaterRows(IndexKind kind, String parameter) {
        Dataset dataset = table(false);
        var request = new IndexRequest("small_idx", "small", kind, Map.of(parameter, "100"));
        Indexes.create(dataset, request, memory.execution(), Progress.NONE);
        update(dataset, "id BETWEEN 1000 AND 1999", "small", "small + 50000");
        Query query = Query.builder().filter("small = 15000 OR small = 51500").build();

        assertThat(Queries.analyze(dataset.latest(), query, memory.execution())).contains("scanned=1100, rows=2");
        assertThat(Queries.analyze(catchUp(dataset), query, memory.execution())).contains("scanned=200, rows=2");
    }

    @ParameterizedTest
    @CsvSource({
        "NGRAM, real, any, 1, cannot hold",
        "ZONEMAP, real, rows_per_zone, 0, must be an integer",
        "BLOOMFILTER, real, probability, 1, below 1",
        "BLOOMFILTER, real, probability, NaN, below 1"
    })
    void wrongRequestsAreRefused(IndexKind kind, String column, String parameter, String value, String message) {
        var schema = LanceSchema.of(new Schema(List.of(RandomData.field("real", "double"))));
        var request = new IndexRequest("i", column, kind, Map.of(parameter, value));
        assertThatThrownBy(() -> IndexBuilders.of(kind).check(request, IndexedColumn.named(column, schema)))
                .hasMessageContaining(message);
    }

    @Test
    void anIndexOfAnotherKindIsKeptAndFiltersScan() {
        table(false);
        upstream("await table.createIndex('text', { config: lancedb.Index.fm() });");
        Dataset dataset = open();
        update(dataset, "id = 1", "text", "'A late narwhal'");
        index(dataset, "small", IndexKind.ZONEMAP);
        Snapshot snapshot = catchUp(dataset);
        String filter = "contains(text, 'narwhal')";

        assertThat(IndexStatistics.of(snapshot, "text_idx").kind()).isEqualTo("FM");
        assertThat(plan(snapshot, filter)).doesNotContain("indexes=");
        JsonNode theirs = upstream("""
                const query = table.query().select(["id"]).where(%s);
                assert.match(await query.explainPlan(true), /ScalarIndexQuery/);
                return ids(query);""".formatted(Upstream.js(filter)));
        assertThat(matching(snapshot, filter)).contains(1L, 50L).containsExactlyInAnyOrderElementsOf(Ids.of(theirs));
    }
}
