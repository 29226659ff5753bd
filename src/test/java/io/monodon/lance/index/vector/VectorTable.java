package io.monodon.lance.index.vector;

import com.fasterxml.jackson.databind.JsonNode;
import io.monodon.arrow.Batch;
import io.monodon.arrow.BatchStream;
import io.monodon.arrow.Batches;
import io.monodon.arrow.Vectors;
import io.monodon.base.Execution;
import io.monodon.base.Progress;
import io.monodon.lance.dataset.Appends;
import io.monodon.lance.dataset.Dataset;
import io.monodon.lance.dataset.Engine;
import io.monodon.lance.dataset.Overwrites;
import io.monodon.lance.dataset.indexing.Indexes;
import io.monodon.lance.file.page.FileVersion;
import io.monodon.lance.index.IndexKind;
import io.monodon.lance.index.IndexRequest;
import io.monodon.lance.index.Segment;
import io.monodon.lance.kernel.Element;
import io.monodon.lance.kernel.Metric;
import io.monodon.lance.query.Nearest;
import io.monodon.lance.query.Queries;
import io.monodon.lance.query.Query;
import io.monodon.lance.table.Snapshot;
import io.monodon.lance.table.TableOptions;
import io.monodon.storage.local.LocalStore;
import io.monodon.testing.RandomData;
import io.monodon.testing.Sdk;
import java.io.ByteArrayOutputStream;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;

/// A table `t` of an `id` and a vector `v`, which both upstream and the engine can open.
final class VectorTable implements AutoCloseable {
    private final Engine engine = new Engine(1L << 30);
    private final Path folder;
    private final Execution execution;
    private final Element element;
    private final Dataset dataset;
    private int nextId;

    VectorTable(Path folder, Element element, boolean stableRowIds, float[][] vectors, Execution execution) {
        this.folder = folder;
        this.execution = execution;
        this.element = element;
        dataset = engine.open(new LocalStore(folder.resolve("t.lance")));
        try (BatchStream rows = rows(vectors)) {
            Overwrites.create(dataset, rows, new TableOptions(FileVersion.V2_2, stableRowIds), execution);
        }
    }

    /// Overlapping clusters, the same for every seed. Items of `uint8` vectors are bytes.
    static float[][] clustered(int count, int length, Element element, long seed) {
        var random = new Random(seed);
        var vectors = new float[count][length];
        for (float[] vector : vectors) {
            var center = new SplittableRandom(random.nextInt(30));
            for (int i = 0; i < length; i++) {
                vector[i] = element == Element.UINT8
                        ? center.nextInt(256) ^ (random.nextInt(256) & (random.nextInt() >>> 24))
                        : (float) (center.nextGaussian() + random.nextGaussian());
            }
        }
        return vectors;
    }

    private BatchStream rows(float[][] vectors) {
        int length = vectors[0].length;
        var space = new Space(element == Element.UINT8 ? Metric.HAMMING : Metric.L2, element, length);
        var bytes = new ByteArrayOutputStream();
        for (float[] vector : vectors) {
            bytes.writeBytes(space.pack(element == Element.UINT8 ? space.point(vector) : vector));
        }
        Field id = Field.nullable("id", new ArrowType.Int(32, true));
        CodeColumn column = CodeColumn.list("v", element, length, true);
        int first = nextId;
        nextId += vectors.length;
        List<FieldVector> columns = List.of(
                Vectors.integers(id, vectors.length, row -> first + row, execution.allocator()),
                column.toVector(bytes.toByteArray(), 0, vectors.length, execution.allocator()));
        return Batches.stream(new Schema(List.of(id, column.field())), List.of(new Batch(columns, vectors.length)));
    }

    Dataset dataset() {
        return dataset;
    }

    void append(float[][] vectors) {
        try (BatchStream rows = rows(vectors)) {
            Appends.run(dataset, rows, execution);
        }
    }

    Segment index(IndexKind kind, Map<String, String> parameters) {
        Snapshot made =
                Indexes.create(dataset, new IndexRequest("v_idx", "v", kind, parameters), execution, Progress.NONE);
        return Segment.all(made).getFirst();
    }

    static Query query(float[] vector, Metric metric, SearchOptions options, String filter) {
        return Query.builder()
                .columns(List.of("id"))
                .filter(filter)
                .nearest(new Nearest("v", List.of(vector), metric, 10, null, null, options))
                .build();
    }

    List<List<Object>> run(Query query) {
        return RandomData.rows(Queries.run(dataset.latest(), query, execution));
    }

    String analyze(Query query) {
        return Queries.analyze(dataset.latest(), query, execution);
    }

    List<List<Integer>> ids(float[][] queries, Metric metric, SearchOptions options, String filter) {
        return Arrays.stream(queries)
                .map(vector -> idsOf(run(query(vector, metric, options, filter))))
                .toList();
    }

    static List<Integer> idsOf(List<List<Object>> rows) {
        return rows.stream().map(row -> ((Number) row.getFirst()).intValue()).toList();
    }

    List<List<Integer>> exactIds(float[][] queries, Metric metric, String filter) {
        return ids(queries, metric, new SearchOptions(0, 0, 0, 0, true, false), filter);
    }

    double defaultRecall(float[][] queries, Metric metric, String filter) {
        return recall(ids(queries, metric, SearchOptions.DEFAULT, filter), exactIds(queries, metric, filter));
    }

    static double recall(List<List<Integer>> found, List<List<Integer>> exact) {
        return IntStream.range(0, exact.size())
                .mapToDouble(i -> (double) found.get(i).stream()
                                .distinct()
                                .filter(exact.get(i)::contains)
                                .count()
                        / exact.get(i).size())
                .average()
                .orElseThrow();
    }

    /// Runs JavaScript that sees upstream's handle as `table`.
    JsonNode upstream(String code, Map<String, ?> arguments) {
        var all = new HashMap<String, Object>(arguments);
        all.put("folder", folder);
        return Sdk.run("const table = await (await lancedb.connect(args.folder)).openTable('t');\n" + code, all);
    }

    @Override
    public void close() {
        engine.close();
    }
}
