package io.monodon.lance.index.vector;

import com.fasterxml.jackson.databind.JsonNode;

/// How hard to search a segment for ten results when the caller does not say.
///
/// @param candidates how many rows are refined by exact distance, which is also the width of a graph's beam
/// @param recall the recall@10 that these gave on a sample; NaN if nobody measured it
record Calibration(int probes, int candidates, double recall) {
    static final int K = 10;
    /// A segment that measured less is searched exactly by default.
    static final double LEAST_RECALL = 0.96;

    /// A generous guess stands in where another writer made the index.
    static Calibration parse(JsonNode json, Model model, boolean graph) {
        int partitions = model.centroids().length;
        return new Calibration(
                Math.clamp(json.path("probes").asInt(Math.max(20, partitions / 2)), 1, partitions),
                Math.clamp(
                        json.path("candidates")
                                .asInt(Math.max(
                                        graph ? 300 : 0, model.quantizer().safeCandidates())),
                        K,
                        10_000),
                json.path("recall").asDouble(Double.NaN));
    }

    String toJson() {
        return Metadata.object()
                .put("probes", probes)
                .put("candidates", candidates)
                .put("recall", recall)
                .toString();
    }
}
