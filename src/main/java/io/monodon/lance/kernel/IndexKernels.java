package io.monodon.lance.kernel;

/// The inner loops of building and searching an index.
interface IndexKernels {
    IndexKernels BEST = Kernels.BEST instanceof SimdKernels ? new SimdIndexKernels() : new ScalarIndexKernels();

    /// How many vectors of a [Panel] lie side by side.
    int blockWidth();

    /// Multiplies two points by the block of vectors that starts at `block`, and writes the products from `outA` and
    /// from `outB` on.
    void multiply(
            float[] panel, int block, int dimension, float[] points, int a, int b, float[] out, int outA, int outB);

    /// The first `i` at which `bias[i] - products[from + i]` is least. The bias is a whole number of blocks.
    int least(float[] bias, float[] products, int from);

    /// Dot products with rows of unsigned bytes. It may read up to [Codes#PADDING] bytes past a row.
    Scorer byteDots(float[] query);

    /// Turns two runs of `half` items into their sums and their differences. Four must divide `half`.
    void mixHalves(float[] items, int start, int half);

    /// Two steps of a Hadamard transform, on each four runs of `step` items. Four must divide `step`.
    void mixQuarters(float[] items, int start, int end, int step);
}
