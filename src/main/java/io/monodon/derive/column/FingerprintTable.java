package io.monodon.derive.column;

import java.io.Serializable;
/// A number for each of some fingerprints, which are never 0. It is a hash table with open addressing, since it may
/// hold one for each of a table's rows.

public final class FingerprintTable implements Serializable {
    private static final long serialVersionUID = 1;

    /// Pairs of a fingerprint and its number. A fingerprint of 0 marks a free slot.
    private long[] slots = new long[16];

    private int size;

    /// The first number for a fingerprint stays.
    public void add(long fingerprint, long number) {
        int slot = slot(fingerprint);
        if (fingerprint == 0 || slots[slot] != 0) {
            return;
        }
        slots[slot] = fingerprint;
        slots[slot + 1] = number;
        if (++size > slots.length / 3) {
            long[] old = slots;
            slots = new long[Math.multiplyExact(old.length, 2)];
            size = 0;
            for (int i = 0; i < old.length; i += 2) {
                add(old[i], old[i + 1]);
            }
        }
    }

    boolean has(long fingerprint) {
        return slots[slot(fingerprint)] != 0;
    }

    /// 0 for a fingerprint that it lacks.
    public long get(long fingerprint) {
        return slots[slot(fingerprint) + 1];
    }

    private int slot(long fingerprint) {
        int slot = (int) fingerprint & (slots.length - 2);
        while (slots[slot] != 0 && slots[slot] != fingerprint) {
            slot = (slot + 2) & (slots.length - 2);
        }
        return slot;
    }
}
