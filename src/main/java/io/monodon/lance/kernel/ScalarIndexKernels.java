package io.monodon.lance.kernel;

import java.lang.foreign.ValueLayout;

/// Plain loops: the fallback, and the reference that the SIMD kernels are tested against.
final class ScalarIndexKernels implements IndexKernels {
    private static final int WIDTH = 16;

    @Override
    public int blockWidth() {
        return WIDTH;
    }

    @Override
    public void multiply(
            float[] panel, int block, int dimension, float[] points, int a, int b, float[] out, int outA, int outB) {
        for (int lane = 0; lane < WIDTH; lane++) {
            float sumA = 0;
            float sumB = 0;
            for (int i = 0; i < dimension; i++) {
                float item = panel[block + i * WIDTH + lane];
                sumA += item * points[a + i];
                sumB += item * points[b + i];
            }
            out[outA + lane] = sumA;
            out[outB + lane] = sumB;
        }
    }

    @Override
    public int least(float[] bias, float[] products, int from) {
        int best = 0;
        for (int i = 1; i < bias.length; i++) {
            best = bias[i] - products[from + i] < bias[best] - products[from + best] ? i : best;
        }
        return best;
    }

    @Override
    public Scorer byteDots(float[] query) {
        return (rows, out) -> {
            for (int row = 0; row < rows.count(); row++) {
                float sum = 0;
                for (int i = 0; i < query.length; i++) {
                    sum += query[i] * (rows.memory().get(ValueLayout.JAVA_BYTE, rows.start(row) + i) & 0xFF);
                }
                out[row] = sum;
            }
        };
    }

    @Override
    public void mixHalves(float[] items, int start, int half) {
        for (int i = start; i < start + half; i++) {
            float left = items[i];
            items[i] = left + items[i + half];
            items[i + half] = left - items[i + half];
        }
    }

    @Override
    public void mixQuarters(float[] items, int start, int end, int step) {
        for (int block = start; block < end; block += 4 * step) {
            mixHalves(items, block, step);
            mixHalves(items, block + 2 * step, step);
            mixHalves(items, block, 2 * step);
        }
    }
}
