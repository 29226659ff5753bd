package io.monodon.lance.index.vector;

import io.monodon.lance.kernel.TopK;

/// The rows whose codes seem nearest, among those that one thread has met.
final class Candidates {
    /// With their addresses.
    private final TopK pool;

    /// The first `k` of them, with the ranks of their partitions.
    private final TopK leaders;

    private int rank;
    private float nearest;

    Candidates(int size, int k) {
        pool = new TopK(size);
        leaders = new TopK(Math.min(size, k));
    }

    /// Starts on the partition of this rank.
    void enter(int partitionRank) {
        rank = partitionRank;
        nearest = Float.POSITIVE_INFINITY;
    }

    void offer(float estimate, long rowId, long address) {
        if (estimate < nearest) {
            nearest = estimate;
        }
        if (estimate <= pool.bar()) {
            pool.offer(estimate, rowId, address);
            if (estimate <= leaders.bar()) {
                leaders.offer(estimate, rowId, rank);
            }
        }
    }

    /// The least estimate in the current partition.
    float nearest() {
        return nearest;
    }

    TopK pool() {
        return pool;
    }

    TopK leaders() {
        return leaders;
    }
}
