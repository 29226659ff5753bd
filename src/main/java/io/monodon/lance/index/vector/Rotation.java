package io.monodon.lance.index.vector;

import io.monodon.lance.kernel.Hadamard;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Map;

/// Lance's fast random rotation: four rounds of sign flips and Hadamard mixing. A length that is no power of two is
/// mixed at its start and at its end in turn, and then half with half.
final class Rotation {
    static final int ROUNDS = 4;

    private final byte[] signs;
    private final int mixed;
    /// For each round, each item's sign times what keeps the vector's length.
    private final float[][] factors;

    private final Map<float[], float[]> centroids = Collections.synchronizedMap(new IdentityHashMap<>());

    /// @param signs for each round, a bit an item
    Rotation(byte[] signs) {
        this.signs = signs;
        int length = signs.length * Byte.SIZE / ROUNDS;
        mixed = Integer.highestOneBit(length);
        factors = new float[ROUNDS][length];
        for (int round = 0; round < ROUNDS; round++) {
            int start = round % 2 * (length - mixed);
            for (int i = 0; i < length; i++) {
                int bit = round * length + i;
                int growth = (i >= start && i < start + mixed ? mixed : 1) * (mixed < length ? 2 : 1);
                factors[round][i] = (float) ((1 - 2 * (signs[bit >> 3] >> (bit & 7) & 1)) / Math.sqrt(growth));
            }
        }
    }

    byte[] signs() {
        return signs;
    }

    float[] apply(float[] vector) {
        float[] items = vector.clone();
        applyInPlace(items);
        return items;
    }

    /// Many rows share a centroid, so its rotation is kept under the model's own array.
    float[] ofCentroid(float[] centroid) {
        return centroids.computeIfAbsent(centroid, this::apply);
    }

    void applyInPlace(float[] items) {
        for (int round = 0; round < ROUNDS; round++) {
            float[] factor = factors[round];
            for (int i = 0; i < items.length; i++) {
                items[i] *= factor[i];
            }
            Hadamard.transform(items, round % 2 * (items.length - mixed), mixed);
            if (mixed < items.length) {
                Hadamard.mixHalves(items, 0, items.length / 2);
            }
        }
    }
}
