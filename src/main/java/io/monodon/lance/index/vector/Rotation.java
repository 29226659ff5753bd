package io.monodon.lance.index.vector;

/// Lance's fast random rotation: four rounds of sign flips and Hadamard mixing.
///
/// @param signs for each round, a bit an item
record Rotation(byte[] signs) {
    static final int ROUNDS = 4;

    /// A length that is no power of two is mixed at its start and at its end in turn, and then half with half.
    float[] apply(float[] vector) {
        float[] items = vector.clone();
        int mixed = Integer.highestOneBit(items.length);
        float scale = (float) (1 / Math.sqrt(mixed));
        for (int round = 0; round < ROUNDS; round++) {
            int first = round * items.length / Byte.SIZE;
            for (int i = 0; i < items.length; i++) {
                items[i] = Float.intBitsToFloat(
                        Float.floatToRawIntBits(items[i]) ^ signs[first + (i >> 3)] >> (i & 7) << 31);
            }
            int start = round % 2 * (items.length - mixed);
            for (int half = 1; half < mixed; half *= 2) {
                for (int block = start; block < start + mixed; block += 2 * half) {
                    mix(items, block, half);
                }
            }
            multiply(items, start, start + mixed, scale);
            if (mixed < items.length) {
                mix(items, 0, items.length / 2);
            }
        }
        multiply(items, 0, items.length, mixed < items.length ? 0.25f : 1);
        return items;
    }

    private static void mix(float[] items, int start, int half) {
        for (int i = start; i < start + half; i++) {
            float left = items[i];
            float right = items[i + half];
            items[i] = left + right;
            items[i + half] = left - right;
        }
    }

    private static void multiply(float[] items, int from, int to, float factor) {
        for (int i = from; i < to; i++) {
            items[i] *= factor;
        }
    }
}
