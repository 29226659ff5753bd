package io.monodon.lance.index.vector;

import io.monodon.lance.kernel.Codes;
import io.monodon.lance.kernel.Rows;
import io.monodon.lance.kernel.Scorer;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// A partition's codes, ready to search. Every quantizer's estimate has one form: a row's `add`, plus its `scale`
/// times a product of the query and the code. So a query is prepared once, and not for each partition.
///
/// @param add null, as is `scale`, when the product is the estimate
/// @param residual whether the query's distance to the centroid is added as well
record CodedRows(MemorySegment memory, int width, float @Nullable [] add, float @Nullable [] scale, boolean residual) {
    static CodedRows plain(byte[] codes, int width) {
        return new CodedRows(
                MemorySegment.ofArray(Arrays.copyOf(codes, codes.length + Codes.PADDING)), width, null, null, false);
    }

    /// Whole vectors lie off the heap until collected: their kernels also read mapped files, and slow down if they
    /// meet memory of both kinds.
    static CodedRows vectors(byte[] items, int width) {
        MemorySegment memory = Arena.ofAuto().allocate(items.length, 64);
        return new CodedRows(memory.copyFrom(MemorySegment.ofArray(items)), width, null, null, false);
    }

    CodedRows with(float[] add, float[] scale, boolean residual) {
        return new CodedRows(memory, width, add, scale, residual);
    }

    /// The product with each of the first rows.
    float[] products(Scorer scorer, int rows) {
        var products = new float[rows];
        scorer.score(new Rows(memory, width, IntStream.range(0, rows).toArray(), rows), products);
        return products;
    }

    Estimator estimator(Scorer scorer, float centroidDistance) {
        float base = residual ? centroidDistance : 0;
        return (picks, count, out) -> {
            scorer.score(new Rows(memory, width, picks, count), out);
            if (add != null && scale != null) {
                for (int i = 0; i < count; i++) {
                    out[i] = base + add[picks[i]] + scale[picks[i]] * out[i];
                }
            }
        };
    }

    long byteSize() {
        return memory.byteSize() + (add == null ? 0 : 2L * Float.BYTES * add.length);
    }

    /// Ranks rows of a partition by their distance to one query.
    @FunctionalInterface
    interface Estimator {
        void estimate(int[] picks, int count, float[] out);
    }
}
