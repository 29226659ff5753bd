package io.monodon.derive.merge;

import io.monodon.base.RadixSort;
import io.monodon.derive.diff.RowChanges;
import io.monodon.lance.table.rowids.RowAddress;
import java.util.Arrays;
import java.util.function.Consumer;
import java.util.stream.LongStream;

/// Addresses that each lead to another, in the order of the first.
public final class AddressPairs {
    private final long[] keys;
    private final long[] values;

    private AddressPairs(long[] keys, long[] unsorted) {
        this.keys = keys;
        values = Arrays.stream(RadixSort.sortWithPositions(keys))
                .mapToLong(position -> unsorted[position])
                .toArray();
    }

    /// @param source gives each pair to its argument
    static AddressPairs of(Consumer<RowChanges.Update> source) {
        LongStream.Builder keys = LongStream.builder();
        LongStream.Builder values = LongStream.builder();
        source.accept((key, value) -> {
            keys.add(key);
            values.add(value);
        });
        return new AddressPairs(keys.build().toArray(), values.build().toArray());
    }

    public long[] keys() {
        return keys;
    }

    public long[] values() {
        return values;
    }

    /// [RowAddress#NONE] for an address that is no key.
    long get(long key) {
        int index = Arrays.binarySearch(keys, key);
        return index < 0 ? RowAddress.NONE : values[index];
    }
}
