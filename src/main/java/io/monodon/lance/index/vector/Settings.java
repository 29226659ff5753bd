package io.monodon.lance.index.vector;

import io.monodon.arrow.Fields;
import io.monodon.base.ErrorCode;
import io.monodon.lance.index.IndexKind;
import io.monodon.lance.index.IndexRequest;
import io.monodon.lance.index.IndexedColumn;
import io.monodon.lance.kernel.Element;
import io.monodon.lance.kernel.Metric;
import java.util.Arrays;
import java.util.OptionalInt;
import java.util.stream.IntStream;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;

/// A checked request for a vector index, with its defaults filled in.
///
/// @param parts how many parts product quantization cuts a vector into
/// @param links how many links a graph's node has on an upper level; it has twice as many on the lowest
/// @param buildWidth how many candidates a node's links are chosen from
/// @param sampleRate how many rows are sampled for each partition

record Settings(
        IndexKind kind,
        Space space,
        OptionalInt partitions,
        OptionalInt partitionRows,
        int bits,
        int parts,
        int links,
        int buildWidth,
        int sampleRate,
        int rounds) {
    static final String PARTITIONS = "num_partitions";
    static final String PARTITION_ROWS = "target_partition_size";
    static final String BITS = "num_bits";
    static final String PARTS = "num_sub_vectors";
    static final String LINKS = "m";
    static final String BUILD_WIDTH = "ef_construction";

    /// The sample takes at most this much heap, and a graph's partition by default half of it.
    private static final int SAMPLE_BYTES =
            (int) Math.min(128 << 20, Runtime.getRuntime().maxMemory() / 8);
    private static final int MAX_LENGTH = 65_536;

    /// How a kind of index stores its rows.
    enum Coding {
        FLAT,
        SQ,
        PQ,
        RQ;

        static Coding of(IndexKind kind) {
            return valueOf(kind.name().substring(kind.name().lastIndexOf('_') + 1));
        }
    }

    static boolean hasGraph(IndexKind kind) {
        return kind.name().contains("HNSW");
    }

    static Settings of(IndexRequest request, IndexedColumn column) {
        Space space = spaceOf(request, column);
        Coding coding = Coding.of(request.kind());
        int length = space.length();
        int bits = request.findNumber(BITS, 1, 9).orElse(coding == Coding.RQ ? 1 : 8);
        int parts = request.findNumber(PARTS, 1, length).orElseGet(() -> defaultParts(length, bits));
        demand(
                space.metric() != Metric.HAMMING || coding == Coding.FLAT,
                "Vectors of uint8 take an IVF_FLAT or IVF_HNSW_FLAT index");
        demand(coding != Coding.SQ || bits == 8, "'num_bits' must be 8 for scalar quantization, not " + bits);
        demand(coding != Coding.RQ || length % 8 == 0, "IVF_RQ needs a vector length that 8 divides, not " + length);
        if (coding == Coding.PQ) {
            demand(bits == 4 || bits == 8, "'num_bits' must be 4 or 8 for product quantization, not " + bits);
            demand(
                    length % parts == 0,
                    "'num_sub_vectors' must divide the vector length of %d, but it is %d".formatted(length, parts));
            demand(
                    bits == 8 || parts % 2 == 0,
                    "Codes of 4 bits need an even 'num_sub_vectors' that divides the vector length of " + length);
        }
        // The SDK sends 256, 50 and 300 unasked. Building that long gains next to no recall.
        int sampleRate = request.findNumber("sample_rate", 1, Integer.MAX_VALUE).orElse(256);
        int rounds = request.findNumber("max_iterations", 1, 10_000).orElse(50);
        int buildWidth = request.findNumber(BUILD_WIDTH, 1, 10_000).orElse(300);
        return new Settings(
                request.kind(),
                space,
                request.findNumber(PARTITIONS, 1, Integer.MAX_VALUE),
                request.findNumber(PARTITION_ROWS, 1, Integer.MAX_VALUE),
                bits,
                parts,
                request.findNumber(LINKS, 2, 256).orElse(20),
                buildWidth == 300 ? 56 : buildWidth,
                sampleRate == 256 ? 48 : sampleRate,
                rounds == 50 ? 8 : rounds);
    }

    private static Space spaceOf(IndexRequest request, IndexedColumn column) {
        Field field = column.field().toArrow();
        Element element = null;
        int length = 0;
        Field vector = StoredVectors.areLists(field) ? field.getChildren().getFirst() : field;
        if (vector.getType() instanceof ArrowType.FixedSizeList list) {
            length = list.getListSize();
            ArrowType item = vector.getChildren().getFirst().getType();
            element = Arrays.stream(Element.values())
                    .filter(known -> CodeColumn.typeOf(known).equals(item))
                    .findFirst()
                    .orElse(null);
        }
        if (element == null || element == Element.INT8 || length < 1 || length > MAX_LENGTH) {
            throw ErrorCode.INVALID_INPUT.error(
                    "A vector index needs fixed-size lists of up to %d floats or uint8, or lists of those, but column '%s' has type %s"
                            .formatted(MAX_LENGTH, column.name(), Fields.describe(field)));
        }
        boolean bytes = element == Element.UINT8;
        Metric metric = Metric.parse(request.parameters().getOrDefault(IndexRequest.METRIC, bytes ? "hamming" : "l2"));
        demand(
                bytes == (metric == Metric.HAMMING),
                "An index takes the hamming distance on uint8 vectors and on no others, but column '%s' has type %s and the distance is %s"
                        .formatted(column.name(), Fields.describe(field), metric.label()));
        return new Space(metric, element, length);
    }

    /// A byte of code for about 8 items, or for 16 in a long vector.
    private static int defaultParts(int length, int bits) {
        return IntStream.rangeClosed(Math.ceilDiv(length * 8, (length > 256 ? 16 : 8) * bits), length)
                .filter(parts -> length % parts == 0 && parts * bits % 8 == 0)
                .findFirst()
                .orElse(length);
    }

    private static void demand(boolean condition, String message) {
        if (!condition) {
            throw ErrorCode.INVALID_INPUT.error(message);
        }
    }

    private int largestSample() {
        return SAMPLE_BYTES / Float.BYTES / space.dimension();
    }

    /// A scan wants many small partitions, and a graph few large ones. There are never more than rows to train them.
    int partitionsFor(long rows) {
        long usual = hasGraph(kind)
                ? Math.ceilDiv(rows, Math.min(1 << 20, largestSample() / 2))
                : Math.min(
                        Math.min((long) Math.sqrt(rows / (hasShortCodes() ? 4.0 : 1.0)), rows / 256),
                        largestSample() / 16);
        long wanted = partitions.isPresent()
                ? partitions.getAsInt()
                : partitionRows.isPresent() ? rows / partitionRows.getAsInt() : usual;
        return Math.clamp(Math.min(wanted, rows), 1, largestSample() / 2);
    }

    /// The most rows of one partition: half again as many as the mean, or more as long as the heap easily holds them.
    static long partitionCapacity(long rows, int partitions, int rowBytes) {
        return Math.max(Math.ceilDiv(3 * rows, 2L * partitions), SAMPLE_BYTES / 2 / rowBytes);
    }

    /// Short codes are scanned so fast that half the partitions cost a search little, and save half the build.
    private boolean hasShortCodes() {
        return kind == IndexKind.IVF_PQ || (kind == IndexKind.IVF_RQ && bits == 1);
    }

    int sampleFor(long rows) {
        int least = Coding.of(kind) == Coding.PQ ? 16_384 : 4096;
        return (int)
                Math.min(Math.min(rows, largestSample()), Math.max(least, (long) sampleRate * partitionsFor(rows)));
    }
}
