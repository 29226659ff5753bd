package io.monodon.lance.index.vector;

import java.util.Arrays;

/// A priority queue of numbers, the least first.
final class KeyHeap {
    private long[] keys = new long[256];
    private int size;

    boolean isEmpty() {
        return size == 0;
    }

    long peek() {
        return keys[0];
    }

    void add(long key) {
        if (size == keys.length) {
            keys = Arrays.copyOf(keys, 2 * size);
        }
        int at = size++;
        for (; at > 0 && keys[(at - 1) / 2] > key; at = (at - 1) / 2) {
            keys[at] = keys[(at - 1) / 2];
        }
        keys[at] = key;
    }

    long poll() {
        long least = keys[0];
        long last = keys[--size];
        int at = 0;
        for (int child = 1; child < size; child = 2 * at + 1) {
            child += child + 1 < size && keys[child + 1] < keys[child] ? 1 : 0;
            if (keys[child] >= last) {
                break;
            }
            keys[at] = keys[child];
            at = child;
        }
        keys[at] = last;
        return least;
    }
}
