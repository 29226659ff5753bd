package io.monodon.lance.expr;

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

    ValueSet(Field type, List<? extends @Nullable Object> constants) {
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
    }

    /// The constants that are not null, as they were listed.
    public List<Object> values() {
        return values;
    }

    boolean hasNull() {
        return hasNull;
    }

    Values contain(Values candidates, int count) {
        var found = new BitSet(count);
        BitSet nulls = candidates.nulls();
        if (candidates instanceof Values.Longs(long[] wholes, BitSet _)) {
            for (int row = 0; row < count && longs.length > 0; row++) {
                long value = wholes[row];
                if (value >= longs[0] && value <= longs[longs.length - 1] && Arrays.binarySearch(longs, value) >= 0) {
                    found.set(row);
                }
            }
        } else {
            for (int row = nulls.nextClearBit(0); row < count; row = nulls.nextClearBit(row + 1)) {
                found.set(row, others.contains(candidates.at(row)));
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
