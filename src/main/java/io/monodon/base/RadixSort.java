package io.monodon.base;

import java.util.Arrays;

/// Sorts longs by their digits, which beats comparing them once there are many.
public final class RadixSort {
    private static final int DIGIT_BITS = 11;
    private static final int DIGITS = 1 << DIGIT_BITS;

    /// So few are sorted sooner than the digits' counts are cleared.
    private static final int FEW = 128;

    private RadixSort() {}

    public static void sort(long[] keys) {
        if (keys.length < DIGITS) {
            Arrays.sort(keys);
        } else {
            sort(keys, new int[0]);
        }
    }

    /// Sorts the keys, and returns where each stood. Equal keys keep their order.
    public static int[] sortWithPositions(long[] keys) {
        var positions = new int[keys.length];
        Arrays.setAll(positions, position -> position);
        if (keys.length < FEW) {
            insert(keys, positions);
        } else {
            sort(keys, positions);
        }
        return positions;
    }

    private static void insert(long[] keys, int[] positions) {
        for (int next = 1; next < keys.length; next++) {
            long key = keys[next];
            int at = next;
            for (; at > 0 && keys[at - 1] > key; at--) {
                keys[at] = keys[at - 1];
                positions[at] = positions[at - 1];
            }
            keys[at] = key;
            positions[at] = next;
        }
    }

    private static void sort(long[] keys, int[] positions) {
        long varying = 0;
        boolean sorted = true;
        for (int i = 1; i < keys.length; i++) {
            varying |= keys[i - 1] ^ keys[i];
            sorted &= keys[i - 1] <= keys[i];
        }
        if (sorted) {
            return;
        }
        var movedKeys = new long[keys.length];
        var movedPositions = new int[positions.length];
        for (int shift = 0; shift < Long.SIZE; shift += DIGIT_BITS) {
            if (((varying >>> shift) & (DIGITS - 1)) != 0) {
                distribute(keys, positions, shift, movedKeys, movedPositions);
                System.arraycopy(movedKeys, 0, keys, 0, keys.length);
                System.arraycopy(movedPositions, 0, positions, 0, positions.length);
            }
        }
    }

    private static void distribute(long[] keys, int[] positions, int shift, long[] movedKeys, int[] movedPositions) {
        var next = new int[DIGITS + 1];
        for (long key : keys) {
            next[digit(key, shift) + 1]++;
        }
        for (int digit = 0; digit < DIGITS; digit++) {
            next[digit + 1] += next[digit];
        }
        for (int i = 0; i < keys.length; i++) {
            int place = next[digit(keys[i], shift)]++;
            movedKeys[place] = keys[i];
            if (positions.length > 0) {
                movedPositions[place] = positions[i];
            }
        }
    }

    private static int digit(long key, int shift) {
        return (int) ((key ^ Long.MIN_VALUE) >>> shift) & (DIGITS - 1);
    }
}
