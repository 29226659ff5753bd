package io.monodon.lance.index.vector;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.monodon.base.Workers;
import io.monodon.lance.file.FileWriter;
import io.monodon.lance.index.SegmentBuild;
import io.monodon.lance.proto.VectorProto.PartitionTable;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/// Builds one segment: trains on a sample, encodes every row, and writes the rows partition by partition.

final class SegmentWriter {
    private static final int SHUFFLE_BYTES = 32 << 20;
    private static final int TASK_ROWS = 128;
    private static final int WRITE_BYTES = 4 << 20;
    private static final Schema NO_GRAPH =
            new Schema(List.of(Field.notNullable("__flat_marker", new ArrowType.Int(64, false))));

    private record Encoded(int[] partitions, List<byte[]> columns) {}

    private final SegmentBuild build;
    private final Settings settings;
    private final Space space;
    private final boolean graph;
    private final long rows;
    private final Model model;
    private final List<CodeColumn> columns;
    private long encodedRows;

    SegmentWriter(SegmentBuild build, Settings settings) {
        this.build = build;
        this.settings = settings;
        space = settings.space();
        graph = Settings.hasGraph(settings.kind());
        rows = StoredVectors.countIn(build, space);
        model = sharedModel().orElseGet(this::train);
        columns = VectorIndex.columnsOf(model);
    }

    private Model train() {
        Points sample = Points.sample(build, space, rows, settings.sampleFor(rows), new Random(rows));
        int partitions = Math.clamp(sample.count(), 1, settings.partitionsFor(rows));
        return Model.train(
                settings,
                partitions,
                sample.items(),
                sample.count(),
                build.execution().cancellation());
    }

    /// Rows that join a larger segment's index take its model. That saves training, and lets Lance merge the two.
    private Optional<Model> sharedModel() {
        return build.siblings().stream()
                .flatMap(sibling -> VectorIndex.of(sibling).stream())
                .filter(index -> index.kind() == settings.kind()
                        && index.model().space().equals(space)
                        && index.rowCount() >= rows)
                .max(Comparator.comparingLong(VectorIndex::rowCount))
                .map(VectorIndex::model)
                .filter(known -> !(known.quantizer() instanceof RabitQuantizer rabit) || rabit.rawQuery());
    }

    void write() {
        build.progress().accept(0.2);
        // A graph is built on the points themselves, so they travel with their codes.
        IntStream floats = graph ? IntStream.of(Float.BYTES * space.dimension()) : IntStream.empty();
        int[] widths = IntStream.concat(columns.stream().mapToInt(CodeColumn::width), floats)
                .toArray();
        try (var shuffle = new Shuffle(widths, model.centroids().length, SHUFFLE_BYTES)) {
            var placement = new Placement(
                    model,
                    Settings.partitionCapacity(
                            rows, model.centroids().length, IntStream.of(widths).sum()));
            build.forEachBatch((vectors, rowIds) -> encodeAll(vectors, rowIds, placement, shuffle));
            try (FileWriter codes = build.create(
                            Metadata.CODES_FILE,
                            new Schema(columns.stream().map(CodeColumn::field).toList()));
                    FileWriter index = build.create(Metadata.INDEX_FILE, graph ? GraphFile.SCHEMA : NO_GRAPH)) {
                writePartitions(shuffle, codes, index);
                finish(codes, index);
            }
        }
    }

    private void encodeAll(FieldVector vectors, long[] rowIds, Placement placement, Shuffle shuffle) {
        var stored = StoredVectors.of(vectors, rowIds);
        var pieces = new Encoded[Math.ceilDiv(stored.count(), TASK_ROWS)];
        Workers.forEach(pieces.length, task -> {
            build.execution().cancellation().check();
            int first = task * TASK_ROWS;
            pieces[task] =
                    encode(Points.of(space, stored, first, Math.min(stored.count(), first + TASK_ROWS)), placement);
        });
        for (Encoded piece : pieces) {
            shuffle.add(piece.partitions, piece.columns);
        }
        encodedRows += rowIds.length;
        build.progress().accept(0.2 + (graph ? 0.1 : 0.6) * encodedRows / build.rowCount());
    }

    private Encoded encode(Points points, Placement placement) {
        int[] partitions = placement.place(points);
        float[][] centroids =
                Arrays.stream(partitions).mapToObj(i -> model.centroids()[i]).toArray(float[][]::new);

        var encoded = new ArrayList<byte[]>();
        encoded.add(MemorySegment.ofArray(points.rowIds()).toArray(ValueLayout.JAVA_BYTE));
        Collections.addAll(encoded, model.quantizer().encode(points.items(), centroids));
        if (graph) {
            encoded.add(CodeColumn.toBytes(points.items()));
        }
        return new Encoded(partitions, encoded);
    }

    private void writePartitions(Shuffle shuffle, FileWriter codes, FileWriter index) {
        int count = model.centroids().length;
        var rowCounts = new int[count];
        var graphRows = new int[count];
        var graphTexts = new ArrayList<>(Collections.nCopies(count, ""));
        for (int number = 0; number < count; number++) {
            build.execution().cancellation().check();
            byte[][] taken = shuffle.take(number);
            rowCounts[number] = taken[0].length / Long.BYTES;
            if (rowCounts[number] == 0) {
                continue;
            }
            if (graph) {
                var builder = new GraphBuilder(
                        space, taken[columns.size()], rough(number, taken[1], rowCounts[number]), settings);
                builder.build(build.execution().cancellation());
                GraphFile.Written written = GraphFile.write(
                        builder, settings, index, build.execution().allocator());
                graphRows[number] = written.rows();
                graphTexts.set(number, written.json());
            }
            byte[][] stored = Arrays.copyOf(taken, columns.size());
            stored[1] = model.quantizer().arrange(stored[1]);
            writeRows(stored, rowCounts[number], codes);
            build.progress().accept(1 - (graph ? 0.7 : 0.2) * (count - number - 1) / count);
        }
        Metadata.putPartitions(codes, PartitionTable.newBuilder(), rowCounts);
        Metadata.putPartitions(
                index, PartitionTable.newBuilder().setCentroids(space.toTensor(model.centroids())), graphRows);
        index.putMetadata(graph ? Metadata.GRAPHS : Metadata.NO_GRAPHS, Metadata.texts(graphTexts));
    }

    /// Walking a graph mostly waits for memory, so where a byte an item is all that searches see, the build walks on
    /// that.
    private @Nullable Function<float[], CodedRows.Estimator> rough(int number, byte[] codes, int count) {
        if (!(model.quantizer() instanceof ScalarQuantizer scalar)) {
            return null;
        }
        CodedRows loaded = scalar.load(new byte[][] {codes}, count, model.centroids()[number]);
        return point -> loaded.estimator(scalar.scorer(point), 0);
    }

    private void writeRows(byte[][] stored, int total, FileWriter codes) {
        BufferAllocator allocator = build.execution().allocator();
        int step = Math.max(
                1, WRITE_BYTES / columns.stream().mapToInt(CodeColumn::width).sum());
        for (int start = 0; start < total; start += step) {
            int first = start;
            int count = Math.min(step, total - first);
            codes.write(count, i -> columns.get(i).toVector(stored[i], first, count, allocator));
        }
    }

    private void finish(FileWriter codes, FileWriter index) {
        String metric = space.metric().label();
        ObjectNode storage = Metadata.object();
        model.quantizer().describe(storage, codes);
        codes.putMetadata(Metadata.STORAGE, Metadata.texts(List.of(storage.toString())));
        codes.putMetadata(Metadata.METRIC, metric);
        codes.finish();
        index.putMetadata(
                Metadata.INDEX,
                Metadata.object()
                        .put("type", settings.kind().name())
                        .put(Metadata.METRIC, metric)
                        .toString());
        index.finish();
    }
}
