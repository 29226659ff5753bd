package io.monodon.lance.index.vector;

import static org.assertj.core.api.Assertions.assertThat;

import io.monodon.lance.index.IndexKind;
import io.monodon.lance.kernel.Element;
import io.monodon.lance.kernel.Metric;
import io.monodon.lance.query.Nearest;
import io.monodon.lance.query.Query;
import io.monodon.testing.Memory;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/// Every kind of index, on every type of item that it takes, under each way of narrowing a search.
class SearchFeaturesTest {
    private static final SearchOptions EXACT = new SearchOptions(0, 0, 0, 0, true, false);
    private static final SearchOptions REFINED = new SearchOptions(0, 0, 30, 0, false, false);

    @RegisterExtension
    final Memory memory = new Memory();

    private record Case(String filter, boolean prefilter, Float lower, Float upper) {}

    static Stream<Arguments> kindsAndItems() {
        List<Element> floats = List.of(Element.FLOAT16, Element.FLOAT32, Element.FLOAT64);
        List<Metric> metrics = List.of(Metric.L2, Metric.COSINE, Metric.DOT);
        return Stream.concat(
                Arrays.stream(IndexKind.values())
                        .filter(IndexKind::isVector)
                        .flatMap(kind -> IntStream.range(0, 3)
                                .mapToObj(
                                        i -> Arguments.of(kind, floats.get(i), metrics.get((i + kind.ordinal()) % 3)))),
                Stream.of(IndexKind.IVF_FLAT, IndexKind.IVF_HNSW_FLAT)
                        .map(kind -> Arguments.of(kind, Element.UINT8, Metric.HAMMING)));
    }

    @ParameterizedTest
    @MethodSource("kindsAndItems")
    void batchesGiveAnExactSearchsRows(IndexKind kind, Element element, Metric metric, @TempDir Path folder) {
        List<float[]> queries = List.of(VectorTable.clustered(100, 24, element, 1));
        try (var table = new VectorTable(
                folder, element, true, VectorTable.clustered(4000, 24, element, 2), memory.execution())) {
            table.index(kind, Map.of("distance_type", metric.label()));
            table.append(VectorTable.clustered(50, 24, element, 3));
            BiFunction<Case, SearchOptions, Query> query = (some, options) -> Query.builder()
                    .columns(List.of("id"))
                    .filter(some.filter)
                    .prefilter(some.prefilter)
                    .nearest(new Nearest("v", queries, metric, 10, some.lower, some.upper, options))
                    .build();
            var plain = new Case(null, true, null, null);
            float middle = table.run(query.apply(plain, EXACT)).stream()
                    .map(row -> (Float) row.getLast())
                    .sorted()
                    .toList()
                    .get(500);
            for (SearchOptions options : List.of(SearchOptions.DEFAULT, REFINED)) {
                assertThat(table.analyze(query.apply(plain, options))).contains(kind.name(), "queries=100");
                for (Case some : List.of(
                        plain,
                        new Case("id % 2 = 0", true, null, null),
                        new Case("id % 2 = 0", false, null, null),
                        new Case(null, true, null, middle),
                        new Case("id > 99", true, middle, null))) {
                    // A row holds its query's number, its id and its distance.
                    List<List<Object>> exact = table.run(query.apply(some, EXACT));
                    List<List<Object>> found = table.run(query.apply(some, options));
                    assertThat(found)
                            .as("%s", some)
                            .doesNotHaveDuplicates()
                            .allSatisfy(row -> assertThat((Float) row.getLast())
                                    .isGreaterThanOrEqualTo(Objects.requireNonNullElse(some.lower, -Float.MAX_VALUE))
                                    .isLessThan(Objects.requireNonNullElse(some.upper, Float.MAX_VALUE)));
                    assertThat((double) found.stream()
                                            .filter(Set.copyOf(exact)::contains)
                                            .count()
                                    / exact.size())
                            .as("%s with %s", some, options)
                            .isGreaterThanOrEqualTo(0.95);
                }
            }
        }
    }
}
