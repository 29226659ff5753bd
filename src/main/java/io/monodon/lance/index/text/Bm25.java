package io.monodon.lance.index.text;

import java.util.List;

/// Scores occurrences against the statistics of some documents, in Lance's own float arithmetic.
record Bm25(long documents, float averageLength) {
    private static final float K1 = 1.2f;
    private static final float B = 0.75f;

    static Bm25 of(List<Documents> parts) {
        long documents = parts.stream().mapToLong(Documents::size).sum();
        return new Bm25(
                documents,
                (float) parts.stream().mapToLong(Documents::totalLength).sum() / documents);
    }

    static Bm25 of(Documents part) {
        return new Bm25(part.size(), (float) part.totalLength() / part.size());
    }

    /// The weight of a token that so many documents hold.
    float weight(long holders) {
        return (float) Math.log(((float) documents - holders + 0.5f) / (holders + 0.5f) + 1);
    }

    float score(float weight, int frequency, int length) {
        return weight * ((K1 + 1) * frequency / (frequency + K1 * (1 - B + B * length / averageLength)));
    }
}
