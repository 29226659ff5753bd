package io.monodon.lance.index.vector;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.monodon.lance.file.FileWriter;
import io.monodon.lance.kernel.Metric;
import io.monodon.lance.kernel.Scorer;
import java.util.List;

/// Keeps the points themselves, in the type of the column's items.

record FlatQuantizer(Space space) implements Quantizer {
    @Override
    public List<CodeColumn> columns() {
        return List.of(CodeColumn.list("flat", space.element(), space.length(), space.metric() == Metric.HAMMING));
    }

    @Override
    public byte[][] encode(float[] points, float[][] centroids) {
        return new byte[][] {space.pack(points)};
    }

    @Override
    public CodedRows load(byte[][] columns, int rows, float[] centroid) {
        return CodedRows.vectors(columns[0], space.vectorBytes());
    }

    /// Cosine is measured as such, since an older index may hold vectors of any length.
    @Override
    public Scorer scorer(float[] point) {
        float[] query = point;
        if (space.metric() == Metric.HAMMING) {
            byte[] bytes = space.pack(point);
            query = new float[bytes.length];
            for (int i = 0; i < bytes.length; i++) {
                query[i] = bytes[i] & 0xFF;
            }
        }
        return Scorer.of(space.metric(), space.element(), query);
    }

    @Override
    public void describe(ObjectNode json, FileWriter file) {
        json.put("dim", space.length());
    }

    @Override
    public int spareCandidates() {
        return 8;
    }
}
