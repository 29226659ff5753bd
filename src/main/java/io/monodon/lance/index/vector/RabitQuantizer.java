package io.monodon.lance.index.vector;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.monodon.lance.file.FileWriter;
import io.monodon.lance.kernel.Codes;
import io.monodon.lance.kernel.Metric;
import io.monodon.lance.kernel.Scorer;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.List;
import java.util.Optional;
import java.util.Random;

/// RaBitQ: keeps the signs of a point's rotated residual, perhaps with extra bits for each item's size, and factors
/// that turn the code's product with a rotated query into an unbiased distance. Codes with extra bits are searched
/// as a byte an item.
///
/// @param rawQuery false in older indexes, whose factors expect the query less the centroid

record RabitQuantizer(Space space, Rotation rotation, int extraBits, boolean rawQuery) implements Quantizer {
    /// How many standard deviations of error the stored bound covers.
    private static final double ERROR_WIDTH = 1.9;
    /// For each number of extra bits, the step that best quantizes a standard normal item.
    private static final double[] STEPS = {1.596, 0.996, 0.586, 0.335, 0.188, 0.104, 0.057, 0.031, 0.017};

    static RabitQuantizer create(Space space, int bits, Random random) {
        var signs = new byte[Rotation.ROUNDS * space.length() / Byte.SIZE];
        random.nextBytes(signs);
        return new RabitQuantizer(space, new Rotation(signs), bits - 1, true);
    }

    static Optional<Quantizer> parse(Space space, JsonNode json) {
        JsonNode listed = json.path("fast_rotation_signs");
        var signs = new byte[listed.size()];
        for (int i = 0; i < signs.length; i++) {
            signs[i] = (byte) listed.path(i).asInt();
        }
        int extraBits = json.path("num_bits").asInt() - 1;
        boolean raw = json.path("query_estimator").asText().equals("raw_query");
        boolean known = json.path("rotation_type").asText().equals("fast")
                && json.path("packed").asBoolean()
                && json.path("code_dim").asInt() == space.length()
                && space.length() % Byte.SIZE == 0
                && signs.length == Rotation.ROUNDS * space.length() / Byte.SIZE
                && (raw ? extraBits >= 0 && extraBits <= Byte.SIZE : extraBits == 0 && space.inner() == Metric.L2);
        return known ? Optional.of(new RabitQuantizer(space, new Rotation(signs), extraBits, raw)) : Optional.empty();
    }

    private int signBytes() {
        return space.length() / Byte.SIZE;
    }

    @Override
    public List<CodeColumn> columns() {
        return List.of(
                        CodeColumn.bytes("_rabit_codes", signBytes()),
                        CodeColumn.factor("__add_factors"),
                        CodeColumn.factor("__scale_factors"),
                        CodeColumn.factor("__error_factors"),
                        CodeColumn.bytes(
                                "__blocked_ex_codes", RabitLayout.extraBytes(space.length(), Math.max(1, extraBits))),
                        CodeColumn.factor("__add_factors_ex"),
                        CodeColumn.factor("__scale_factors_ex"))
                .subList(0, !rawQuery ? 3 : extraBits == 0 ? 4 : 7);
    }

    @Override
    public byte[][] encode(float[] points, float[][] centroids) {
        int dimension = space.length();
        byte[][] columns = columns().stream()
                .map(column -> new byte[centroids.length * column.width()])
                .toArray(byte[][]::new);
        int[] places = RabitLayout.extraPlaces(dimension, extraBits);
        int extraWidth = RabitLayout.extraBytes(dimension, extraBits);
        var residual = new float[dimension];
        var levels = new int[dimension];
        for (int row = 0; row < centroids.length; row++) {
            float[] center = rotation.ofCentroid(centroids[row]);
            System.arraycopy(points, row * dimension, residual, 0, dimension);
            rotation.applyInPlace(residual);
            float squares = 0;
            for (int at = 0; at < signBytes(); at++) {
                int signs = 0;
                for (int bit = 0; bit < Byte.SIZE; bit++) {
                    int i = at * Byte.SIZE + bit;
                    residual[i] -= center[i];
                    squares += residual[i] * residual[i];
                    levels[i] = ~Float.floatToRawIntBits(residual[i]) >>> 31;
                    signs |= levels[i] << bit;
                }
                columns[0][row * signBytes() + at] = (byte) signs;
            }
            double along = putFactors(residual, center, squares, levels, 0.5f, columns[1], columns[2], row);
            double spread =
                    along == 0 ? 0 : Math.max(0, squares * (dimension / 4.0) / (along * along) - 1) / (dimension - 1);
            put(columns[3], row, weight() * ERROR_WIDTH * Math.sqrt(squares * spread));
            if (extraBits > 0) {
                int half = 1 << extraBits;
                float steps = (float) (1 / (STEPS[extraBits] * Math.sqrt(squares / dimension)));
                for (int i = 0; i < dimension; i++) {
                    int size = Math.min(half - 1, (int) (Math.abs(residual[i]) * steps));
                    levels[i] = levels[i] == 1 ? half + size : half - 1 - size;
                    for (int bit = 0; bit < extraBits; bit++) {
                        int place = places[i * extraBits + bit];
                        columns[4][row * extraWidth + (place >> 3)] |= (byte) ((levels[i] >> bit & 1) << (place & 7));
                    }
                }
                putFactors(residual, center, squares, levels, half - 0.5f, columns[5], columns[6], row);
            }
        }
        return columns;
    }

    /// How often the product of query and residual counts in the distance.
    private int weight() {
        return space.inner() == Metric.L2 ? 2 : 1;
    }

    /// Returns the product of the residual with its code, which is the levels less `middle`.
    private double putFactors(
            float[] residual,
            float[] center,
            float squares,
            int[] levels,
            float middle,
            byte[] add,
            byte[] scale,
            int row) {
        double along = 0;
        double codeByCenter = 0;
        double residualByCenter = 0;
        for (int i = 0; i < levels.length; i++) {
            along += residual[i] * (levels[i] - middle);
            codeByCenter += center[i] * (levels[i] - middle);
            residualByCenter += center[i] * residual[i];
        }
        double factor = along == 0 ? 0 : weight() * squares / along;
        put(add, row, (space.inner() == Metric.L2 ? squares : 1 - residualByCenter) + factor * codeByCenter);
        put(scale, row, -factor);
        return along;
    }

    private static void put(byte[] column, int row, double value) {
        MemorySegment.ofArray(column).setAtIndex(ValueLayout.JAVA_FLOAT_UNALIGNED, row, (float) value);
    }

    @Override
    public byte[] arrange(byte[] codes) {
        return RabitLayout.reorderSigns(codes, signBytes(), true);
    }

    @Override
    public CodedRows load(byte[][] columns, int rows, float[] centroid) {
        byte[] signs = RabitLayout.reorderSigns(columns[0], signBytes(), false);
        if (extraBits > 0) {
            return CodedRows.plain(widen(signs, columns[4], rows), space.length())
                    .with(CodeColumn.toFloats(columns[5]), CodeColumn.toFloats(columns[6]), true);
        }
        CodedRows codes = CodedRows.plain(signs, signBytes());
        float[] add = CodeColumn.toFloats(columns[1]);
        float[] scale = CodeColumn.toFloats(columns[2]);
        if (!rawQuery) {
            float[] byCenter = codes.products(scorer(centroid), rows);
            for (int row = 0; row < rows; row++) {
                scale[row] *= (float) (2 / Math.sqrt(space.length()));
                add[row] -= scale[row] * byCenter[row];
            }
        }
        return codes.with(add, scale, true);
    }

    /// A level of nine bits loses its lowest to fit a byte.
    private int droppedBits() {
        return extraBits / Byte.SIZE;
    }

    private byte[] widen(byte[] signs, byte[] extra, int rows) {
        int dimension = space.length();
        int[] places = RabitLayout.extraPlaces(dimension, extraBits);
        int extraWidth = RabitLayout.extraBytes(dimension, extraBits);
        var levels = new byte[Math.multiplyExact(rows, dimension)];
        for (int row = 0; row < rows; row++) {
            for (int i = 0; i < dimension; i++) {
                int level = (signs[row * signBytes() + (i >> 3)] >> (i & 7) & 1) << extraBits;
                for (int bit = 0; bit < extraBits; bit++) {
                    int place = places[i * extraBits + bit];
                    level |= (extra[row * extraWidth + (place >> 3)] >> (place & 7) & 1) << bit;
                }
                levels[row * dimension + i] = (byte) (level >> droppedBits());
            }
        }
        return levels;
    }

    @Override
    public Scorer scorer(float[] point) {
        float[] query = rotation.apply(point);
        return extraBits == 0 ? signScorer(query) : levelScorer(query);
    }

    private Scorer signScorer(float[] query) {
        float[] table = Codes.table(signBytes());
        for (int at = 0; at < signBytes(); at++) {
            for (int bit = 0; bit < Byte.SIZE; bit++) {
                table[at * 256] -= query[at * Byte.SIZE + bit] / 2;
            }
            for (int bit = 0; bit < Byte.SIZE; bit++) {
                float item = query[at * Byte.SIZE + bit];
                for (int i = at * 256; i < at * 256 + (1 << bit); i++) {
                    table[i + (1 << bit)] = table[i] + item;
                }
            }
        }
        return Codes.lookups(table);
    }

    private Scorer levelScorer(float[] query) {
        double sum = 0;
        for (float item : query) {
            sum += item;
        }
        int step = 1 << droppedBits();
        float middle = (float) (sum * ((1 << extraBits) - step / 2.0));
        Scorer dots = Codes.dots(query);
        return (rows, out) -> {
            dots.score(rows, out);
            for (int row = 0; row < rows.count(); row++) {
                out[row] = step * out[row] - middle;
            }
        };
    }

    @Override
    public void describe(ObjectNode json, FileWriter file) {
        ArrayNode signs = json.putNull("rotate_mat_position").putArray("fast_rotation_signs");
        for (byte sign : rotation.signs()) {
            signs.add(sign & 0xFF);
        }
        json.put("rotation_type", "fast")
                .put("code_dim", space.length())
                .put("num_bits", extraBits + 1)
                .put("packed", true)
                .put("query_estimator", "raw_query");
    }

    @Override
    public int spareCandidates() {
        return extraBits < 3 ? 768 : 96;
    }
}
