package io.monodon.lance.expr.eval;

import io.monodon.arrow.value.Boxing;
import io.monodon.arrow.value.Kind;
import io.monodon.arrow.value.Ordering;
import io.monodon.arrow.value.Values;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import org.apache.arrow.vector.types.pojo.Field;
import org.jspecify.annotations.Nullable;

/// The constants of an `IN` list.
public final class ValueSet {
    private final List<Object> values;
    private final boolean hasNull;
    private final long[] longs;
    private final Set<Object> others;
    /// One bit for the hash of each integer or string, which turns most other values away in a few instructions.
    private final long[] sieve;

    public ValueSet(Field type, List<? extends @Nullable Object> constants) {
        values = constants.stream()
                .filter(Objects::nonNull)
                .map(Object.class::cast)
                .toList();
        hasNull = values.size() < constants.size();
        Kind kind = Kind.of(type);
        longs = kind.isLong() ? values.stream().mapToLong(Long.class::cast).toArray() : new long[0];
        Arrays.sort(longs);
        others = kind == Kind.TEXT ? new HashSet<>() : new TreeSet<>(Ordering.of(type));
        if (!kind.isLong()) {
            others.addAll(values);
        }
        sieve = new long[Integer.highestOneBit(values.size() | 1) * 2];
        if (kind.isLong()) {
            Arrays.stream(longs).forEach(this::admit);
        } else if (kind == Kind.TEXT || kind == Kind.BINARY) {
            values.stream().map(Boxing::bytes).forEach(bytes -> admit(sample(bytes, 0, bytes.length)));
        }
    }

    private void admit(long key) {
        int hash = hash(key);
        sieve[(hash >>> 6) & (sieve.length - 1)] |= 1L << hash;
    }

    private boolean admits(long key) {
        int hash = hash(key);
        return (sieve[(hash >>> 6) & (sieve.length - 1)] & 1L << hash) != 0;
    }

    private static int hash(long key) {
        return (int) (((key ^ (key >>> Integer.SIZE)) * 0x9E3779B97F4A7C15L) >>> Integer.SIZE);
    }

    /// The length and the last bytes, where keys with a common prefix differ.
    private static long sample(byte[] data, int start, int end) {
        long sample = (long) end - start;
        for (int i = Math.max(start, end - 12); i < end; i++) {
            sample = 131 * sample + data[i];
        }
        return sample;
    }

    /// The constants that are not null, as they were listed.
    public List<Object> values() {
        return values;
    }

    public boolean hasNull() {
        return hasNull;
    }

    Values contain(Values candidates, int count) {
        var found = new BitSet(count);
        BitSet nulls = candidates.nulls();
        if (candidates instanceof Values.Longs(long[] wholes, BitSet _)) {
            for (int row = 0; row < count; row++) {
                if (admits(wholes[row]) && Arrays.binarySearch(longs, wholes[row]) >= 0) {
                    found.set(row);
                }
            }
        } else {
            for (int row = nulls.nextClearBit(0); row < count; row = nulls.nextClearBit(row + 1)) {
                boolean possible = !(candidates instanceof Values.Bytes bytes)
                        || admits(sample(bytes.data(), bytes.starts()[row], bytes.ends()[row]));
                if (possible && others.contains(candidates.at(row))) {
                    found.set(row);
                }
            }
        }
        if (hasNull) {
            // A value that is not found might be the one that the null stands for.
            var unknown = (BitSet) found.clone();
            unknown.flip(0, count);
            nulls = Input.union(nulls, unknown);
        }
        return Values.Flags.of(found, nulls);
    }
}
