package io.monodon.lance.kernel;

import java.util.Arrays;

/// Some vectors, laid out to be multiplied by many points: in blocks, and within a block item by item.
public final class Panel {
    /// So many points meet a block while it is in the processor's cache.
    private static final int POINTS = 32;

    private final IndexKernels kernels;
    private final int dimension;
    private final int width;
    private final float[] blocks;
    private final float[] bias;

    /// Takes the vectors less `origin`. Near the origin, distances lose little to rounding.
    Panel(IndexKernels kernels, float[][] vectors, float[] origin) {
        this.kernels = kernels;
        dimension = origin.length;
        width = kernels.blockWidth();
        bias = new float[Math.ceilDiv(vectors.length, width) * width];
        blocks = new float[Math.multiplyExact(bias.length, dimension)];
        Arrays.fill(bias, Float.POSITIVE_INFINITY);
        for (int vector = 0; vector < vectors.length; vector++) {
            double sum = 0;
            for (int i = 0; i < dimension; i++) {
                float item = vectors[vector][i] - origin[i];
                blocks[(vector - vector % width) * dimension + i * width + vector % width] = item;
                sum += item * (item / 2.0 + origin[i]);
            }
            bias[vector] = (float) sum;
        }
    }

    /// A panel whose [#products] are plain dot products.
    public static Panel of(float[][] vectors) {
        return new Panel(IndexKernels.BEST, vectors, new float[vectors[0].length]);
    }

    /// A panel for [#nearest] that is accurate however far from zero the vectors lie.
    public static Panel centered(float[][] vectors) {
        var mean = new float[vectors[0].length];
        for (float[] vector : vectors) {
            for (int i = 0; i < mean.length; i++) {
                mean[i] += vector[i] / vectors.length;
            }
        }
        return new Panel(IndexKernels.BEST, vectors, mean);
    }

    /// How far apart the products of consecutive points lie.
    public int pitch() {
        return bias.length;
    }

    /// Multiplies `count` points, which lie `stride` apart from `start` on, by every vector.
    public void products(float[] points, int start, int stride, int count, float[] out) {
        for (int first = 0; first < bias.length; first += width) {
            for (int a = 0; a < count; a += 2) {
                int b = Math.min(a + 1, count - 1);
                kernels.multiply(
                        blocks,
                        first * dimension,
                        dimension,
                        points,
                        start + a * stride,
                        start + b * stride,
                        out,
                        a * bias.length + first,
                        b * bias.length + first);
            }
        }
    }

    /// For each point, the number of the vector at the least Euclidean distance.
    public int[] nearest(float[] points, int start, int stride, int count) {
        var nearest = new int[count];
        var products = new float[Math.min(POINTS, count) * bias.length];
        for (int first = 0; first < count; first += POINTS) {
            int some = Math.min(POINTS, count - first);
            products(points, start + first * stride, stride, some, products);
            for (int point = 0; point < some; point++) {
                nearest[first + point] = kernels.least(bias, products, point * bias.length);
            }
        }
        return nearest;
    }
}
