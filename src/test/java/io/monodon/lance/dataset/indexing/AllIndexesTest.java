package io.monodon.lance.dataset.indexing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.monodon.arrow.Batch;
import io.monodon.arrow.BatchStream;
import io.monodon.arrow.Batches;
import io.monodon.arrow.Vectors;
import io.monodon.base.Progress;
import io.monodon.lance.dataset.Appends;
import io.monodon.lance.dataset.Dataset;
import io.monodon.lance.dataset.Overwrites;
import io.monodon.lance.dataset.compaction.Compaction;
import io.monodon.lance.dataset.edit.Deletes;
import io.monodon.lance.file.page.FileVersion;
import io.monodon.lance.index.IndexKind;
import io.monodon.lance.index.text.TextQuery;
import io.monodon.lance.index.vector.SearchOptions;
import io.monodon.lance.query.Fusion;
import io.monodon.lance.query.Nearest;
import io.monodon.lance.query.Queries;
import io.monodon.lance.query.Query;
import io.monodon.lance.table.Snapshot;
import io.monodon.lance.table.TableOptions;
import io.monodon.testing.RandomData;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.Float4Vector;
import org.apache.arrow.vector.complex.FixedSizeListVector;
import org.apache.arrow.vector.types.FloatingPointPrecision;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.apache.arrow.vector.types.pojo.Schema;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/// One table with a vector, a text and two scalar indexes, whose answers are held against a scan's and a model's.
class AllIndexesTest extends IndexFixture {
    private static final int LENGTH = 8;
    private static final int WORDS = 12;
    private static final SearchOptions EVERYWHERE = new SearchOptions(1000, 1000, 1000, 0, false, false);
    private static final SearchOptions EXACT = new SearchOptions(0, 0, 0, 0, true, false);
    private static final Field VECTOR = new Field(
            "v",
            FieldType.nullable(new ArrowType.FixedSizeList(LENGTH)),
            List.of(Field.nullable("item", new ArrowType.FloatingPoint(FloatingPointPrecision.SINGLE))));
    private static final Schema SCHEMA = new Schema(List.of(
            RandomData.field("id", "int64"),
            RandomData.field("shelf", "int64"),
            RandomData.field("text", "string"),
            VECTOR));

    private final Random random = new Random(6);
    private final Map<Long, String> texts = new TreeMap<>();
    private long nextId;

    private String word() {
        return "w" + random.nextInt(WORDS);
    }

    private float[] vector() {
        var vector = new float[LENGTH];
        IntStream.range(0, LENGTH).forEach(i -> vector[i] = random.nextFloat());
        return vector;
    }

    private BatchStream rows(int count) {
        long first = nextId;
        nextId += count;
        var fresh = new ArrayList<byte[]>();
        for (long id = first; id < nextId; id++) {
            texts.put(id, word() + " " + word());
            fresh.add(texts.get(id).getBytes(UTF_8));
        }
        List<Field> fields = SCHEMA.getFields();
        List<FieldVector> columns = List.of(
                Vectors.integers(fields.get(0), count, row -> first + row, memory.allocator()),
                Vectors.integers(fields.get(1), count, _ -> random.nextInt(20), memory.allocator()),
                Vectors.build(fields.get(2), memory.allocator(), vector -> Vectors.fillBytes(vector, fresh)),
                Vectors.build(VECTOR, memory.allocator(), vector -> {
                    var lists = (FixedSizeListVector) vector;
                    for (int i = 0; i < count * LENGTH; i++) {
                        lists.setNotNull(i / LENGTH);
                        ((Float4Vector) lists.getDataVector()).setSafe(i, random.nextFloat());
                    }
                    lists.setValueCount(count);
                }));
        return Batches.stream(SCHEMA, List.of(new Batch(columns, count)));
    }

    private Dataset indexed(IndexKind kind, boolean stableRowIds) {
        Dataset dataset = open();
        try (BatchStream rows = rows(3000)) {
            Overwrites.create(dataset, rows, new TableOptions(FileVersion.V2_2, stableRowIds), memory.execution());
        }
        index(dataset, "v", kind);
        index(dataset, "text", IndexKind.FTS);
        index(dataset, "id", IndexKind.BTREE);
        index(dataset, "shelf", IndexKind.BITMAP);
        return dataset;
    }

    private void delete(Dataset dataset, String filter) {
        matching(dataset.latest(), filter).forEach(texts::remove);
        Deletes.run(dataset, filter, memory.execution());
    }

    private void change(Dataset dataset, int how) {
        String some = "id % 23 = " + random.nextInt(23);
        switch (how) {
            case 0 -> {
                try (BatchStream rows = rows(200)) {
                    Appends.run(dataset, rows, memory.execution());
                }
            }
            case 1 -> delete(dataset, some);
            case 2 -> update(dataset, some, "v", Arrays.toString(vector()));
            case 3 -> update(dataset, some, "shelf", "19 - shelf");
            case 4 -> {
                String text = word();
                matching(dataset.latest(), some).forEach(id -> texts.put(id, text));
                update(dataset, some, "text", "'" + text + "'");
            }
            case 5 -> Compaction.run(dataset, 1500, memory.execution());
            case 6 -> catchUp(dataset);
            default -> IndexCatchUp.run(dataset, false, memory.execution(), Progress.NONE);
        }
    }

    private List<List<Object>> run(Snapshot snapshot, Query.Builder query) {
        return RandomData.rows(
                Queries.run(snapshot, query.columns(List.of("id")).build(), memory.execution()));
    }

    private static Query.Builder near(float[] vector, SearchOptions options) {
        return Query.builder().nearest(new Nearest("v", List.of(vector), null, 10, null, null, options));
    }

    private void assertAnswersMatch(Snapshot snapshot) {
        checked(snapshot, "id BETWEEN 2900 AND 3100 OR id < 40");
        for (String filter : List.of("true", "shelf = " + random.nextInt(20), "shelf <> 3 AND id > 100")) {
            Set<Long> kept = Set.copyOf(checked(snapshot, filter));
            float[] vector = vector();
            // A large refine factor makes any prefilter count as narrow, so the index serves the unfiltered search.
            String prefilter = filter.equals("true") ? null : filter;
            assertThat(run(snapshot, near(vector, EVERYWHERE).filter(prefilter)))
                    .hasSize(10)
                    .isEqualTo(run(snapshot, near(vector, EXACT).filter(prefilter)));
            String word = word();
            assertThat(run(
                                    snapshot,
                                    Query.builder()
                                            .text(new TextQuery.Match("text", word))
                                            .filter(prefilter))
                            .stream()
                            .map(row -> ((Number) row.getFirst()).longValue())
                            .sorted())
                    .isEqualTo(texts.keySet().stream()
                            .filter(id -> kept.contains(id)
                                    && List.of(texts.get(id).split(" ")).contains(word))
                            .toList());
        }
    }

    @ParameterizedTest
    @CsvSource({"IVF_PQ, true", "IVF_RQ, false", "IVF_HNSW_SQ, true"})
    void answersMatchAScanThroughWritesCompactionAndIndexUpdates(IndexKind kind, boolean stableRowIds) {
        random.setSeed(kind.ordinal());
        Dataset dataset = indexed(kind, stableRowIds);
        for (int step = 0; step < 40; step++) {
            change(dataset, step < 8 ? step : random.nextInt(8));
            assertAnswersMatch(dataset.latest());
        }
        Query hybrid = near(vector(), SearchOptions.DEFAULT)
                .text(new TextQuery.Match("text", "w1"))
                .fusion(Fusion.DEFAULT)
                .build();
        assertThat(Queries.analyze(catchUp(dataset), hybrid, memory.execution()))
                .contains("Fuse", "v_idx(" + kind, "scanned_fragments=0", "text_idx");
    }

    @Test
    void bothEnginesFindTenRowsAfterHalfAreDeletedAndCompacted() {
        Dataset dataset = indexed(IndexKind.IVF_PQ, true);
        delete(dataset, "id % 2 = 0");
        Compaction.run(dataset, 1_000_000, memory.execution());
        for (int round = 0; round < 2; round++) {
            assertThat(run(dataset.latest(), near(vector(), SearchOptions.DEFAULT)))
                    .hasSize(10);
            assertAnswersMatch(dataset.latest());
            JsonNode found = upstream("""
                    const queries = [table.vectorSearch(Array(8).fill(0.5)), table.query().fullTextSearch("w1")];
                    return Promise.all(queries.map(async (query) => (await ids(query.limit(10))).map(Number)));""");
            assertThat(found)
                    .hasSize(2)
                    .allSatisfy(ids -> assertThat(ids).hasSize(10).allMatch(id -> id.asLong() % 2 == 1));
            catchUp(dataset);
        }
    }
}
