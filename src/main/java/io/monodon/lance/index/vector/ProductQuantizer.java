package io.monodon.lance.index.vector;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.protobuf.InvalidProtocolBufferException;
import io.monodon.base.Cancellation;
import io.monodon.base.Workers;
import io.monodon.lance.file.FileReader;
import io.monodon.lance.file.FileWriter;
import io.monodon.lance.kernel.Codes;
import io.monodon.lance.kernel.Metric;
import io.monodon.lance.kernel.Panel;
import io.monodon.lance.kernel.Scorer;
import io.monodon.lance.proto.VectorProto.Tensor;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.ObjIntConsumer;

/// Cuts a point into parts, and keeps for each the number of the nearest word in that part's codebook. Except under
/// dot, the point is first taken less its centroid. Codes of four bits share a byte, the earlier in the low half.

final class ProductQuantizer implements Quantizer {
    private static final int SAMPLE_PER_WORD = 64;

    private final Space space;
    private final int bits;
    private final int parts;
    private final int partLength;
    private final int width;
    private final boolean transposed;
    /// The words of the first part, then those of the second, and so on.
    private final float[][] words;
    private final Panel[] panels;
    /// Each word's squared length, as a table for [Codes#lookups].
    private final float[] squares;

    private ProductQuantizer(Space space, int bits, float[][] words, boolean transposed) {
        this.space = space;
        this.bits = bits;
        this.words = words;
        this.transposed = transposed;
        parts = words.length >> bits;
        partLength = space.length() / parts;
        width = parts * bits / Byte.SIZE;
        panels = new Panel[parts];
        Arrays.setAll(panels, part -> Panel.of(Arrays.copyOfRange(words, part << bits, (part + 1) << bits)));
        squares = table((out, part) -> {
            Arrays.fill(out, 0);
            for (int word = 0; word < 1 << bits; word++) {
                for (float item : words[(part << bits) + word]) {
                    out[word] += item * item;
                }
            }
        });
    }

    static ProductQuantizer train(
            Space space,
            int bits,
            int parts,
            float[] sample,
            int sampled,
            float[][] centroids,
            int rounds,
            Cancellation cancellation) {
        int dimension = space.length();
        int length = dimension / parts;
        int count = Math.min(sampled, Math.max(4096, SAMPLE_PER_WORD << bits));
        int[] nearest = KMeans.assign(Panel.centered(centroids), sample, count, dimension, cancellation);
        float[][] homes = Arrays.stream(nearest).mapToObj(i -> centroids[i]).toArray(float[][]::new);
        var words = new float[parts << bits][];
        Workers.forEach(parts, part -> {
            float[] pieces = residuals(space, sample, homes, part * length, length);
            float[][] book = space.rounded(KMeans.train(pieces, count, length, 1 << bits, rounds, false, cancellation));
            System.arraycopy(book, 0, words, part << bits, book.length);
        });
        return new ProductQuantizer(space, bits, words, true);
    }

    static Optional<Quantizer> parse(Space space, JsonNode json, FileReader file)
            throws InvalidProtocolBufferException {
        int bits = json.path("nbits").asInt();
        int parts = json.path("num_sub_vectors").asInt();
        int buffer = json.path("codebook_position").asInt();
        if ((bits != 4 && bits != 8)
                || parts <= 0
                || space.length() % parts != 0
                || parts * bits % Byte.SIZE != 0
                || buffer <= 0
                || buffer >= file.globalBufferCount()) {
            return Optional.empty();
        }
        Tensor tensor = Tensor.parseFrom(file.globalBuffer(buffer).toArray(ValueLayout.JAVA_BYTE));
        return Space.elementOf(tensor)
                .map(_ -> space.fromTensor(tensor, space.length() / parts))
                .filter(words -> words.length == parts << bits)
                .map(words -> new ProductQuantizer(
                        space, bits, words, json.path("transposed").asBoolean()));
    }

    /// So many items of each point from `start` on, less those of its centroid.
    private static float[] residuals(Space space, float[] points, float[][] centroids, int start, int length) {
        var residuals = new float[centroids.length * length];
        float weight = space.inner() == Metric.L2 ? 1 : 0;
        for (int point = 0; point < centroids.length; point++) {
            float[] centroid = centroids[point];
            for (int i = 0; i < length; i++) {
                residuals[point * length + i] =
                        points[point * centroid.length + start + i] - weight * centroid[start + i];
            }
        }
        return residuals;
    }

    @Override
    public List<CodeColumn> columns() {
        return List.of(CodeColumn.bytes("__pq_code", width));
    }

    @Override
    public byte[][] encode(float[] points, float[][] centroids) {
        float[] residuals = residuals(space, points, centroids, 0, space.length());
        var codes = new byte[centroids.length * width];
        for (int part = 0; part < parts; part++) {
            int[] nearest = panels[part].nearest(residuals, part * partLength, space.length(), centroids.length);
            for (int row = 0; row < nearest.length; row++) {
                codes[row * width + part * bits / Byte.SIZE] |= (byte) (nearest[row] << part * bits % Byte.SIZE);
            }
        }
        return new byte[][] {codes};
    }

    @Override
    public byte[] arrange(byte[] codes) {
        return transposed ? CodeColumn.transpose(codes, codes.length / width, width) : codes;
    }

    /// For centroid c and decoded residual r, |q - c - r|² is |q - c|² + (|r|² + 2 c·r) - 2 q·r.
    @Override
    public CodedRows load(byte[][] columns, int rows, float[] centroid) {
        CodedRows codes =
                CodedRows.plain(transposed ? CodeColumn.transpose(columns[0], width, rows) : columns[0], width);
        var scale = new float[rows];
        Arrays.fill(scale, -2);
        if (space.inner() == Metric.DOT) {
            return codes.with(new float[rows], scale, false);
        }
        float[] table = products(centroid);
        for (int i = 0; i < table.length; i++) {
            table[i] = squares[i] + 2 * table[i];
        }
        return codes.with(codes.products(Codes.lookups(table), rows), scale, true);
    }

    @Override
    public Scorer scorer(float[] point) {
        return Codes.lookups(products(point));
    }

    private float[] products(float[] point) {
        return table((out, part) -> panels[part].products(point, part * partLength, 0, 1, out));
    }

    /// Turns a value for each word of each part into one for each value of each byte.
    private float[] table(ObjIntConsumer<float[]> values) {
        float[] table = Codes.table(width);
        var low = new float[panels[0].pitch()];
        var high = new float[low.length];
        for (int at = 0; at < width; at++) {
            if (bits == Byte.SIZE) {
                values.accept(low, at);
                System.arraycopy(low, 0, table, at * 256, 256);
            } else {
                values.accept(low, 2 * at);
                values.accept(high, 2 * at + 1);
                for (int code = 0; code < 256; code++) {
                    table[at * 256 + code] = low[code & 0xF] + high[code >> 4];
                }
            }
        }
        return table;
    }

    @Override
    public void describe(ObjectNode json, FileWriter file) {
        Tensor book = space.toTensor(words).toBuilder()
                .setShape(0, 1 << bits)
                .setShape(1, space.length())
                .build();
        json.put("codebook_position", file.addGlobalBuffer(MemorySegment.ofArray(book.toByteArray())))
                .put("nbits", bits)
                .put("num_sub_vectors", parts)
                .put("dimension", space.length())
                .put("transposed", transposed)
                .putArray("codebook_tensor");
    }

    @Override
    public int spareCandidates() {
        return 768;
    }
}
