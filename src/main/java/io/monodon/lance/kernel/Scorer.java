package io.monodon.lance.kernel;

/// Measures the distance from one query vector to stored rows. It keeps scratch space, so it serves one thread.
@FunctionalInterface
public interface Scorer {
    /// Writes one distance a row, from `out[0]` on.
    void score(Rows rows, float[] out);

    /// The query is first rounded to the type of the stored items. [Metric#HAMMING] needs [Element#UINT8].
    static Scorer of(Metric metric, Element element, float[] query) {
        return Scorers.of(Kernels.BEST, metric, element, query);
    }
}
