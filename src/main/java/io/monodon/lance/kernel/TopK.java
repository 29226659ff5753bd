package io.monodon.lance.kernel;

import java.util.Arrays;

/// The `k` nearest rows offered so far, in a heap with the farthest on top. Ties go to the lower row id, so the
/// result does not depend on the order of the offers.
public final class TopK {
    private final int k;
    private float[] distances = new float[0];
    private long[] rowIds = new long[0];
    private long[] addresses = new long[0];
    private int size;

    /// What was offered with each row, such as its address, and its distance, nearest first.
    public record Ranked(long[] addresses, float[] distances) {}

    public TopK(int k) {
        this.k = k;
    }

    /// A row that is farther than this cannot enter.
    public float bar() {
        return size < k ? Float.POSITIVE_INFINITY : distances[0];
    }

    public void offer(float distance, long rowId, long address) {
        if (size < k) {
            if (size == distances.length) {
                int capacity = Math.min(k, 2 * size + 16);
                distances = Arrays.copyOf(distances, capacity);
                rowIds = Arrays.copyOf(rowIds, capacity);
                addresses = Arrays.copyOf(addresses, capacity);
            }
            int at = size++;
            for (; at > 0 && !isFarther((at - 1) / 2, distance, rowId); at = (at - 1) / 2) {
                move((at - 1) / 2, at);
            }
            put(at, distance, rowId, address);
        } else if (isFarther(0, distance, rowId)) {
            replaceTop(distance, rowId, address);
        }
    }

    public void offerAll(TopK other) {
        offerWithin(other, Float.NEGATIVE_INFINITY, Float.POSITIVE_INFINITY);
    }

    /// Takes those of another's rows whose distances lie between the bounds, or on one.
    public void offerWithin(TopK other, float lowest, float highest) {
        for (int i = 0; i < other.size; i++) {
            if (other.distances[i] >= lowest && other.distances[i] <= highest) {
                offer(other.distances[i], other.rowIds[i], other.addresses[i]);
            }
        }
    }

    /// What was offered with the rows, in its own ascending order.
    public long[] sortedAddresses() {
        long[] sorted = Arrays.copyOf(addresses, size);
        Arrays.sort(sorted);
        return sorted;
    }

    /// Empties the heap, nearest first.
    public Ranked drain() {
        var sortedAddresses = new long[size];
        var sortedDistances = new float[size];
        while (size > 0) {
            sortedAddresses[--size] = addresses[0];
            sortedDistances[size] = distances[0];
            replaceTop(distances[size], rowIds[size], addresses[size]);
        }
        return new Ranked(sortedAddresses, sortedDistances);
    }

    private void replaceTop(float distance, long rowId, long address) {
        int at = 0;
        for (int child = 1; child < size; child = 2 * at + 1) {
            child += child + 1 < size && isFarther(child + 1, distances[child], rowIds[child]) ? 1 : 0;
            if (!isFarther(child, distance, rowId)) {
                break;
            }
            move(child, at);
            at = child;
        }
        put(at, distance, rowId, address);
    }

    private boolean isFarther(int entry, float distance, long rowId) {
        return distances[entry] > distance || (distances[entry] == distance && rowIds[entry] > rowId);
    }

    private void move(int from, int to) {
        put(to, distances[from], rowIds[from], addresses[from]);
    }

    private void put(int at, float distance, long rowId, long address) {
        distances[at] = distance;
        rowIds[at] = rowId;
        addresses[at] = address;
    }
}
