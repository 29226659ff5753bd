package io.monodon.lance.index.vector;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.protobuf.InvalidProtocolBufferException;
import io.monodon.arrow.RowRanges;
import io.monodon.base.ErrorCode;
import io.monodon.base.Workers;
import io.monodon.lance.file.FileReader;
import io.monodon.lance.index.IndexKind;
import io.monodon.lance.index.Segment;
import io.monodon.lance.kernel.Element;
import io.monodon.lance.kernel.Metric;
import io.monodon.lance.proto.TableProto.IndexFile;
import io.monodon.lance.proto.VectorProto.PartitionTable;
import io.monodon.lance.proto.VectorProto.Tensor;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.arrow.memory.BufferAllocator;
import org.jspecify.annotations.Nullable;

/// What a segment's files say of it as a whole. Requests share it, and it does not depend on a version.
///
/// @param codeRows where the partitions lie in `auxiliary.idx`
/// @param graphRows where their graphs lie in `index.idx`
record VectorIndex(
        IndexKind kind,
        Model model,
        PartitionTable codeRows,
        PartitionTable graphRows,
        JsonNode graphs,
        long rowCount) {
    static final String DETAILS = "VectorIndexDetails";
    private static final int GRAPHS_AT_ONCE = 32;

    private record Opened(Optional<VectorIndex> index) {
        long byteSize() {
            return index.map(known -> known.model.byteSize()).orElse(0L);
        }
    }

    /// Empty if the segment is no vector index, or has a layout that is not read here.
    static Optional<VectorIndex> of(Segment segment) {
        List<String> files =
                segment.stored().getFilesList().stream().map(IndexFile::getPath).toList();
        if (!segment.detailsType().equals(DETAILS)
                || segment.stored().getFormatVersion() > 2
                || !(files.isEmpty() || files.contains(Metadata.CODES_FILE))) {
            return Optional.empty();
        }
        Supplier<Opened> load = () -> new Opened(Optional.ofNullable(Segment.ifReadable(() -> open(segment))));
        return segment.cached(DETAILS, Opened.class, load, Opened::byteSize).index;
    }

    private static @Nullable VectorIndex open(Segment segment) {
        List<String> names = List.of(Metadata.INDEX_FILE, Metadata.CODES_FILE);
        var files = new FileReader[names.size()];
        try {
            Workers.forEach(
                    files.length,
                    segment.folder().isRemote() ? files.length : 1,
                    i -> files[i] = segment.open(names.get(i)));
            return read(files[0], files[1]).orElse(null);
        } catch (InvalidProtocolBufferException e) {
            throw ErrorCode.DAMAGED_FILE.error("Index '" + segment.name() + "' is damaged: " + e.getMessage(), e);
        } finally {
            Stream.of(files).filter(Objects::nonNull).forEach(FileReader::close);
        }
    }

    private static Optional<VectorIndex> read(FileReader index, FileReader codes)
            throws InvalidProtocolBufferException {
        JsonNode about = Metadata.json(index, Metadata.INDEX);
        IndexKind kind = Arrays.stream(IndexKind.values())
                .filter(known -> known.isVector()
                        && known.name().equals(about.path("type").asText()))
                .findFirst()
                .orElse(null);
        Metric metric = Arrays.stream(Metric.values())
                .filter(known ->
                        known.label().equals(about.path(Metadata.METRIC).asText()))
                .findFirst()
                .orElse(null);
        if (kind == null || metric == null) {
            return Optional.empty();
        }
        PartitionTable graphRows = Metadata.partitions(index);
        PartitionTable codeRows = Metadata.partitions(codes);
        Tensor tensor = graphRows.getCentroids();
        Element element = Space.elementOf(tensor).orElse(null);
        if (element == null
                || tensor.getShapeCount() != 2
                || (element == Element.UINT8) != (metric == Metric.HAMMING)) {
            return Optional.empty();
        }
        int count = tensor.getShape(0);
        var space = new Space(metric, element, tensor.getShape(1));
        Metadata.require(
                count > 0
                        && space.length() > 0
                        && (long) count * space.length() * element.bytes()
                                == tensor.getItems().size()
                        && count == codeRows.getRowCountsCount()
                        && count == graphRows.getRowCountsCount(),
                "its centroids do not match its partitions");
        JsonNode storage =
                Metadata.parse(Metadata.json(codes, Metadata.STORAGE).path(0).asText());
        Optional<Quantizer> quantizer = switch (Settings.Coding.of(kind)) {
            case FLAT -> Optional.of(new FlatQuantizer(space));
            case SQ -> Optional.of(ScalarQuantizer.parse(space, storage));
            case PQ -> ProductQuantizer.parse(space, storage, codes);
            case RQ -> RabitQuantizer.parse(space, storage);
        };
        return quantizer
                .map(known -> Model.of(space, space.fromTensor(tensor, space.dimension()), known))
                .filter(model -> columnsOf(model).stream().allMatch(column -> column.isIn(codes)))
                .map(model -> new VectorIndex(
                        kind,
                        model,
                        codeRows,
                        graphRows.toBuilder().clearCentroids().build(),
                        Metadata.json(index, Metadata.GRAPHS),
                        codes.rowCount()));
    }

    int partitions() {
        return model.centroids().length;
    }

    static List<CodeColumn> columnsOf(Model model) {
        return Stream.concat(Stream.of(CodeColumn.ROW_ID), model.quantizer().columns().stream())
                .toList();
    }

    /// Reads partitions that have rows, each column of all at once, and caches them.
    Map<Integer, Partition> load(Segment segment, Collection<Integer> numbers, BufferAllocator allocator) {
        List<Integer> order = numbers.stream()
                .sorted(Comparator.comparingLong(codeRows::getStarts))
                .toList();
        var rows = new RowRanges.Builder();
        var firsts = new int[order.size() + 1];
        long end = 0;
        for (int i = 0; i < order.size(); i++) {
            long start = codeRows.getStarts(order.get(i));
            Metadata.require(start >= end, "its partitions overlap");
            end = start + codeRows.getRowCounts(order.get(i));
            rows.add(start, end);
            firsts[i + 1] = firsts[i] + codeRows.getRowCounts(order.get(i));
        }
        List<CodeColumn> stored = columnsOf(model);
        var columns = new byte[stored.size()][][];
        try (FileReader file = segment.open(Metadata.CODES_FILE)) {
            RowRanges all = rows.build();
            Workers.forEach(
                    columns.length,
                    columns.length,
                    i -> columns[i] = stored.get(i).read(file, all, firsts, allocator));
        }
        var loaded = new ConcurrentHashMap<Integer, Partition>();
        Workers.forEach(order.size(), GRAPHS_AT_ONCE, i -> {
            int number = order.get(i);
            byte[][] own = Arrays.stream(columns).map(column -> column[i]).toArray(byte[][]::new);
            loaded.put(
                    number,
                    segment.cached(
                            number,
                            Partition.class,
                            () -> new Partition(model, number, own, graph(segment, number, allocator)),
                            Partition::byteSize));
        });
        return loaded;
    }

    private @Nullable Graph graph(Segment segment, int number, BufferAllocator allocator) {
        if (!Settings.hasGraph(kind) || graphRows.getRowCounts(number) <= 0) {
            return null;
        }
        try (FileReader file = segment.open(Metadata.INDEX_FILE)) {
            return GraphFile.read(
                    file,
                    graphRows.getStarts(number),
                    graphRows.getRowCounts(number),
                    Metadata.parse(graphs.path(number).asText()),
                    codeRows.getRowCounts(number),
                    allocator);
        }
    }
}
