package io.monodon.lance.query;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.monodon.base.MonodonException;
import io.monodon.lance.index.vector.SearchOptions;
import io.monodon.lance.kernel.Metric;
import io.monodon.testing.Memory;
import io.monodon.testing.SampleTable;
import io.monodon.testing.Shorthands;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

class QueriesTest {
    @RegisterExtension
    final Memory memory = new Memory();

    private SampleTable table;

    @BeforeEach
    void create(@TempDir Path folder) {
        table = SampleTable.create(folder, true, memory.execution());
    }

    @AfterEach
    void close() {
        table.close();
    }

    private String explain(Query.Builder query) {
        return Queries.explain(table.dataset().latest(), query.build(), memory.execution());
    }

    @Test
    void listedRowsAreTakenWithoutAScan() {
        String ids = IntStream.range(0, 5000)
                .mapToObj(i -> Integer.toString(i % 2 == 0 ? 0 : i))
                .collect(Collectors.joining(","));
        Query.Builder byId = Query.builder().filter("id < 12 AND _rowid IN (" + ids + ")");
        assertThat(explain(byId)).contains("Take: by=_rowid", "Filter: id < 12").doesNotContain("Scan");
        // Row 3 is deleted, and row 0 has moved to the last fragment.
        assertThat(table.column("id", byId)).containsExactly(1, 5, 7, 9, 11, 0);

        List<Object> all = table.column("id", Query.builder());
        Query.Builder byOffset = Query.builder().filter("_rowoffset = 40 OR _rowoffset = 2 OR _rowoffset = 999");
        assertThat(explain(byOffset)).contains("Take: by=_rowoffset");
        assertThat(table.column("id", byOffset)).containsExactly(all.get(2), all.get(40));
        assertThat(table.column("id", Query.builder().filter("_rowoffset >= 40")))
                .isEqualTo(all.subList(40, all.size()));
    }

    @Test
    void theLargestLimitWithAnOffsetDoesNotOverflow() {
        long rows = Queries.count(table.dataset().latest(), null, memory.execution());
        assertThat(table.rows(Query.builder().limit(Long.MAX_VALUE).offset(3))).hasSize((int) rows - 3);
        long vectors = Queries.count(table.dataset().latest(), "vector IS NOT NULL", memory.execution());
        assertThat(table.rows(Query.builder()
                        .nearest(Shorthands.nearest(new float[4], Long.MAX_VALUE))
                        .offset(3)))
                .hasSize((int) vectors - 3);
    }

    @Test
    void severalVectorsAreAQueryEach() {
        List<float[]> vectors = List.of(new float[] {1, 2, 3, 0}, new float[] {-3, 0, 0, 1});
        var expected = new ArrayList<List<Object>>();
        for (int i = 0; i < vectors.size(); i++) {
            for (List<Object> row : table.rows(SampleTable.byId()
                    .columns(List.of("id"))
                    .offset(2)
                    .nearest(Shorthands.nearest(vectors.get(i), 4)))) {
                expected.add(List.of(i, row.get(0), row.get(1)));
            }
        }
        assertThat(table.rows(SampleTable.byId()
                        .columns(List.of("id"))
                        .offset(2)
                        .nearest(new Nearest(null, vectors, null, 4, null, null, SearchOptions.DEFAULT))))
                .hasSize(8)
                .isEqualTo(expected);
    }

    @Test
    void analyzeCountsTheRowsOfEachOperator() {
        Query query = Query.builder()
                .filter("id < 3")
                .nearest(Shorthands.nearest(new float[4], 2))
                .build();
        assertThat(Queries.analyze(table.dataset().latest(), query, memory.execution())
                        .lines())
                .satisfiesExactly(
                        line -> assertThat(line).startsWith("Fetch:").contains("rows=2,"),
                        line -> assertThat(line).startsWith("  ExactSearch: column=vector, metric=l2, k=2"),
                        line -> assertThat(line).startsWith("    Scan:").contains("filter=id < 3", "rows=3,"));
    }

    @Test
    void mistakesAreThrownBeforeAnyRowIsRead() {
        Map<String, Query.Builder> mistakes = Map.of(
                "no column 'nope'", Query.builder().columns(List.of("nope")),
                "two columns named 'id'", Query.builder().columns(List.of("id", "id")),
                "no column '_distance'",
                        Query.builder().filter("_distance < 1").nearest(Shorthands.nearest(new float[4], 1)),
                "no column 'point.z'", Query.builder().orderBy(List.of(new Query.Order("point.z", true, true))),
                "must be boolean", Query.builder().filter("id + 1"),
                "length 4, but a query vector has length 3",
                        Query.builder().nearest(Shorthands.nearest(new float[3], 1)),
                "'nums' cannot be searched",
                        Query.builder()
                                .nearest(new Nearest(
                                        "nums", List.of(new float[4]), null, 1, null, null, SearchOptions.DEFAULT)),
                "needs uint8",
                        Query.builder()
                                .nearest(new Nearest(
                                        null,
                                        List.of(new float[4]),
                                        Metric.HAMMING,
                                        1,
                                        null,
                                        null,
                                        SearchOptions.DEFAULT)));
        mistakes.forEach((message, query) -> assertThatThrownBy(
                        () -> Queries.run(table.dataset().latest(), query.build(), memory.execution()))
                .isInstanceOf(MonodonException.class)
                .hasMessageContaining(message));
    }

    @Test
    void aFailureOrCancellationMidwayFreesEverything() {
        assertThatThrownBy(() -> table.rows(SampleTable.byId().projections(Map.of("x", "1 / (id - 50)"))))
                .hasMessageContaining("division by zero");
        // Row 3 is deleted, so it cannot fail a filter.
        assertThat(table.column("id", Query.builder().filter("6 / (id - 3) = 6")))
                .containsExactly(4);
        memory.execution().cancellation().cancel();
        assertThatThrownBy(() -> table.rows(Query.builder().nearest(Shorthands.nearest(new float[4], 1))))
                .hasMessageContaining("cancelled");
    }
}
