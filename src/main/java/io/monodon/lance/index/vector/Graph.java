package io.monodon.lance.index.vector;

import java.util.Arrays;

/// A partition's HNSW graph. Its nodes are the partition's rows.
///
/// @param links by level and then by node; a node that is not on a level has none there
record Graph(int[][][] links, int entry) {
    static final int[] NO_LINKS = {};

    static int[][] emptyLevel(int nodes) {
        var level = new int[nodes][];
        Arrays.fill(level, NO_LINKS);
        return level;
    }

    /// A distance and a node in one number, which sorts by distance. The lowest bit is free for a mark.
    static long key(float distance, int node) {
        int bits = Float.floatToIntBits(distance);
        return (long) (bits ^ bits >> 31 >>> 1) << Integer.SIZE | (long) node << 1;
    }

    static int node(long key) {
        return (int) key >>> 1;
    }

    static float distance(long key) {
        int bits = (int) (key >> Integer.SIZE);
        return Float.intBitsToFloat(bits ^ bits >> 31 >>> 1);
    }

    /// Keeps the `width` nearest nodes seen on a level, and follows the links of each, nearest first.
    long[] walk(CodedRows.Estimator estimator, int level, int start, int width) {
        var seen = new long[(links[level].length + 63) >> 6];
        var beam = new long[width + 1];
        var fresh = new int[64];
        var distances = new float[fresh.length];
        fresh[0] = start;
        seen[start >> 6] = 1L << start;
        estimator.estimate(fresh, 1, distances);
        beam[0] = key(distances[0], start);
        int size = 1;
        for (int next = 0; next < size; ) {
            if ((beam[next] & 1) == 1) {
                next++;
                continue;
            }
            beam[next] |= 1;
            int[] neighbours = links[level][node(beam[next])];
            if (neighbours.length > fresh.length) {
                fresh = new int[neighbours.length];
                distances = new float[neighbours.length];
            }
            int count = unseen(neighbours, seen, fresh);
            estimator.estimate(fresh, count, distances);
            for (int i = 0; i < count; i++) {
                long key = key(distances[i], fresh[i]);
                if (size < width || key < beam[size - 1]) {
                    int at = -Arrays.binarySearch(beam, 0, size, key) - 1;
                    System.arraycopy(beam, at, beam, at + 1, size - at);
                    beam[at] = key;
                    size = Math.min(width, size + 1);
                    next = Math.min(next, at);
                }
            }
        }
        return Arrays.copyOf(beam, size);
    }

    /// Copies the nodes that have not been seen to `fresh`, marks them, and returns their number.
    static int unseen(int[] nodes, long[] seen, int[] fresh) {
        int count = 0;
        for (int node : nodes) {
            long word = seen[node >> 6];
            fresh[count] = node;
            count += (int) (~word >>> node & 1);
            seen[node >> 6] = word | 1L << node;
        }
        return count;
    }

    long byteSize() {
        return Arrays.stream(links)
                .flatMap(Arrays::stream)
                .mapToLong(nodes -> nodes.length == 0 ? 4 : 24 + 4L * nodes.length)
                .sum();
    }
}
