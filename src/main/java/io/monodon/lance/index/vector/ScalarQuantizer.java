package io.monodon.lance.index.vector;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.monodon.lance.file.FileWriter;
import io.monodon.lance.kernel.Codes;
import io.monodon.lance.kernel.Metric;
import io.monodon.lance.kernel.Scorer;
import java.util.Arrays;
import java.util.List;

/// Keeps a byte an item: its place between two bounds that all items share, scaled to 255 and truncated.

record ScalarQuantizer(Space space, double low, double high) implements Quantizer {
    static ScalarQuantizer train(Space space, float[] sample) {
        float low = sample.length == 0 ? 0 : sample[0];
        float high = low;
        for (float item : sample) {
            low = Math.min(low, item);
            high = Math.max(high, item);
        }
        return new ScalarQuantizer(space, low, high);
    }

    static ScalarQuantizer parse(Space space, JsonNode json) {
        return new ScalarQuantizer(
                space,
                json.at("/bounds/start").asDouble(),
                json.at("/bounds/end").asDouble());
    }

    @Override
    public List<CodeColumn> columns() {
        return List.of(CodeColumn.bytes("__sq_code", space.length()));
    }

    private double stepsPerUnit() {
        return high > low ? 255 / (high - low) : 0;
    }

    @Override
    public byte[][] encode(float[] points, float[][] centroids) {
        var codes = new byte[points.length];
        double steps = stepsPerUnit();
        for (int i = 0; i < points.length; i++) {
            codes[i] = (byte) Math.max(0, Math.min(255, (int) ((points[i] - low) * steps)));
        }
        return new byte[][] {codes};
    }

    @Override
    public CodedRows load(byte[][] columns, int rows, float[] centroid) {
        byte[] codes = columns[0];
        int width = space.length();
        var add = new float[rows];
        var scale = new float[rows];
        Arrays.fill(scale, -2);
        for (int row = 0; row < rows && space.inner() == Metric.L2; row++) {
            long squares = 0;
            for (int i = row * width; i < (row + 1) * width; i++) {
                long code = codes[i] & 0xFF;
                squares += code * code;
            }
            add[row] = (float) squares;
        }
        return CodedRows.plain(codes, width).with(add, scale, false);
    }

    /// The query keeps its precision. A code stands for the middle of its step.
    @Override
    public Scorer scorer(float[] point) {
        float[] query = point.clone();
        double steps = stepsPerUnit();
        for (int i = 0; i < query.length && space.inner() == Metric.L2; i++) {
            query[i] = (float) ((point[i] - low) * steps - 0.5);
        }
        return Codes.dots(query);
    }

    @Override
    public void describe(ObjectNode json, FileWriter file) {
        json.put("dim", space.length())
                .put("num_bits", Byte.SIZE)
                .putObject("bounds")
                .put("start", low)
                .put("end", high);
    }

    @Override
    public int spareCandidates() {
        return 96;
    }
}
