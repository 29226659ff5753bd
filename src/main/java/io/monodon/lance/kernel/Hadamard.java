package io.monodon.lance.kernel;

/// The Walsh-Hadamard transform, in place and without scaling.
public final class Hadamard {
    private Hadamard() {}

    /// @param length a power of two, and at least eight
    public static void transform(float[] items, int start, int length) {
        for (int at = start; at < start + length; at += 8) {
            transformEight(items, at);
        }
        int step = 8;
        for (; 4 * step <= length; step *= 4) {
            IndexKernels.BEST.mixQuarters(items, start, start + length, step);
        }
        if (step < length) {
            mixHalves(items, start, step);
        }
    }

    /// Turns two runs of `half` items into their sums and their differences.
    public static void mixHalves(float[] items, int start, int half) {
        IndexKernels.BEST.mixHalves(items, start, half);
    }

    /// The first three steps mix items that would share a SIMD register, so they are done in plain ones.
    private static void transformEight(float[] items, int at) {
        float a = items[at] + items[at + 1];
        float b = items[at] - items[at + 1];
        float c = items[at + 2] + items[at + 3];
        float d = items[at + 2] - items[at + 3];
        float e = items[at + 4] + items[at + 5];
        float f = items[at + 4] - items[at + 5];
        float g = items[at + 6] + items[at + 7];
        float h = items[at + 6] - items[at + 7];
        items[at] = (a + c) + (e + g);
        items[at + 1] = (b + d) + (f + h);
        items[at + 2] = (a - c) + (e - g);
        items[at + 3] = (b - d) + (f - h);
        items[at + 4] = (a + c) - (e + g);
        items[at + 5] = (b + d) - (f + h);
        items[at + 6] = (a - c) - (e - g);
        items[at + 7] = (b - d) - (f - h);
    }
}
