package io.monodon.lance.index.scalar;

import static java.util.Objects.requireNonNull;

import io.monodon.arrow.Slots;
import io.monodon.arrow.value.Ordering;
import io.monodon.arrow.value.ValueReader;
import io.monodon.base.Bisection;
import java.util.Arrays;
import java.util.function.IntConsumer;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.apache.arrow.vector.FieldVector;
import org.jspecify.annotations.Nullable;

/// The values of a vector, on the heap and in the order that filters use.
///
/// @param key the value of a row that is not null
/// @param rows the rows that are not null, by value
record SortedKeys(IntFunction<Object> key, int[] rows, int[] nullRows, long bytes) {
    private static final int BYTES_PER_OBJECT = 56;

    static SortedKeys of(FieldVector vector) {
        var slots = new Slots(vector);
        int count = slots.count();
        int[] rows = IntStream.range(0, count).filter(row -> !slots.isNull(row)).toArray();
        long bytes = vector.getBufferSize() + (long) Long.BYTES * count;
        IntFunction<Object> key;
        if (rows.length > 0 && ValueReader.value(slots, rows[0]) instanceof Long) {
            long[] integers = slots.integers(count);
            key = row -> integers[row];
        } else {
            var values = new @Nullable Object[count];
            Arrays.setAll(values, row -> ValueReader.value(slots, row));
            key = row -> requireNonNull(values[row]);
            bytes += (long) BYTES_PER_OBJECT * count;
        }
        int[] nullRows = IntStream.range(0, count).filter(slots::isNull).toArray();
        return new SortedKeys(key, sorted(rows, slots), nullRows, bytes);
    }

    /// A B-tree's page is in order already, unless it holds a NaN with the sign bit.
    private static int[] sorted(int[] rows, Slots slots) {
        Ordering.OfRows order = Ordering.ofRows(slots.vector().getField());
        if (IntStream.range(1, rows.length).allMatch(i -> order.compare(slots, rows[i - 1], slots, rows[i]) <= 0)) {
            return rows;
        }
        return Arrays.stream(rows)
                .boxed()
                .sorted((one, other) -> order.compare(slots, one, slots, other))
                .mapToInt(row -> row)
                .toArray();
    }

    /// Reports each row whose value is in the set.
    void find(KeyRanges wanted, IntConsumer found) {
        if (wanted.nulls()) {
            Arrays.stream(nullRows).forEach(found);
        }
        for (int from = 0; from < rows.length; ) {
            int cut = wanted.cutsBelow(key.apply(rows[from]));
            int to = cut == wanted.cuts().size()
                    ? rows.length
                    : Bisection.firstWhere(from, rows.length, i -> wanted.isBelow(cut, key.apply(rows[i])));
            if (wanted.holdsAfter(cut)) {
                Arrays.stream(rows, from, to).forEach(found);
            }
            from = to;
        }
    }
}
