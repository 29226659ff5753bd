package io.monodon.lance.query;

import static io.monodon.testing.Upstream.js;
import static org.assertj.core.api.Assertions.assertThat;

import io.monodon.arrow.BatchStream;
import io.monodon.lance.index.vector.SearchOptions;
import io.monodon.lance.kernel.Metric;
import io.monodon.testing.Memory;
import io.monodon.testing.RandomData;
import io.monodon.testing.RandomSql;
import io.monodon.testing.SampleTable;
import io.monodon.testing.Upstream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/// Random queries give the columns and rows that upstream gives on the same files.
class QueryDifferentialTest {
    @RegisterExtension
    final Memory memory = new Memory();

    private final Random random = new Random(Long.getLong("seed", 1));
    private final RandomSql sql = new RandomSql(random.nextLong());

    private record Case(Query query, String script) {}

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void randomQueriesAgreeWithUpstream(boolean stableRowIds, @TempDir Path folder) {
        List<Case> cases = Stream.generate(this::randomCase)
                .limit(Integer.getInteger("queries", 200))
                .toList();
        try (var table = SampleTable.create(folder, stableRowIds, memory.execution())) {
            List<Upstream.Answer> answers =
                    Upstream.query(folder, cases.stream().map(Case::script).toList(), memory.allocator());
            int compared = 0;
            for (int i = 0; i < cases.size(); i++) {
                Upstream.Answer expected = answers.get(i);
                if (expected.error() == null) {
                    BatchStream result =
                            Queries.run(table.dataset().latest(), cases.get(i).query(), memory.execution());
                    assertThat(RandomData.rows(result))
                            .as(cases.get(i).script())
                            .isEqualTo(expected.rows());
                    if (expected.schema() != null) {
                        assertThat(result.schema().getFields())
                                .as(cases.get(i).script())
                                .isEqualTo(expected.schema().getFields());
                        compared++;
                    }
                }
            }
            assertThat(compared).isGreaterThan(cases.size() * 2 / 3);
        }
    }

    private Case randomCase() {
        Query.Builder query = Query.builder();
        var script = new StringBuilder();
        int limit = 1 + random.nextInt(30);
        boolean search = random.nextBoolean();
        if (search) {
            script.append(randomSearch(query, limit));
        } else {
            script.append("table.query()");
            query.limit(limit);
        }
        script.append(".limit(" + limit + ")");
        if (random.nextInt(3) == 0) {
            int offset = random.nextInt(8);
            query.offset(offset);
            script.append(".offset(" + offset + ")");
        }
        if (random.nextInt(4) > 0) {
            String filter = switch (random.nextInt(8)) {
                case 0 -> search ? "id > 20" : "_rowoffset IN (0, 5, 33, 34, 90, 102, 103)";
                case 1 ->
                    "_rowid IN (41, 3, 20, 2, 2, 119, 0, 4294967297, 12884901889)"
                            + (random.nextBoolean() ? "" : " AND id > 2");
                default -> sql.filter();
            };
            query.filter(filter);
            script.append(".where(" + js(filter) + ")");
        }
        if (!search && random.nextInt(3) == 0) {
            String column = List.of("entityName", "d", "price", "seen", "flag").get(random.nextInt(5));
            var order = new Query.Order(column, random.nextBoolean(), random.nextBoolean());
            query.orderBy(List.of(order, new Query.Order("id", false, false)));
            script.append(
                    ".orderBy([{columnName: %s, ascending: %s, nullsFirst: %s}, {columnName: 'id', ascending: false}])"
                            .formatted(js(column), order.ascending(), order.nullsFirst()));
        } else if (random.nextBoolean()) {
            var columns = new ArrayList<>(List.of(
                    "id",
                    "point.x",
                    "doc",
                    "tags",
                    "_rowid",
                    "_rowaddr",
                    "_rowoffset",
                    "_row_created_at_version",
                    "_row_last_updated_at_version"));
            // Upstream refuses the last three in a search.
            columns.subList(search ? 6 : 9, 9).clear();
            Collections.shuffle(columns, random);
            List<String> chosen = columns.subList(0, 1 + random.nextInt(4));
            query.columns(chosen);
            script.append(".select(" + js(chosen) + ")");
        }
        if (random.nextBoolean()) {
            query.withRowId(true);
            script.append(".withRowId()");
        }
        return new Case(query.build(), script.toString());
    }

    /// Whole numbers make the distances exact, and make many of them tie.
    private String randomSearch(Query.Builder query, int k) {
        var vector = new float[4];
        for (int i = 0; i < vector.length; i++) {
            vector[i] = random.nextInt(7) - 3;
        }
        Metric metric = random.nextBoolean() ? Metric.L2 : Metric.DOT;
        boolean bounded = random.nextInt(4) == 0;
        boolean prefilter = random.nextInt(3) > 0;
        query.prefilter(prefilter)
                .nearest(new Nearest(
                        null,
                        List.of(vector),
                        metric,
                        k,
                        bounded ? 3f : null,
                        bounded ? 20f : null,
                        SearchOptions.DEFAULT));
        return "table.vectorSearch(%s).distanceType('%s')".formatted(js(vector), metric.label())
                + (bounded ? ".distanceRange(3, 20)" : "")
                + (prefilter ? "" : ".postfilter()");
    }
}
