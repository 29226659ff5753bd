package io.monodon.derive.diff;

import io.monodon.derive.source.SourceVersion;
import io.monodon.derive.source.Split;
import io.monodon.lance.table.rowids.RowAddress;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.ToLongFunction;
import java.util.stream.LongStream;
import org.roaringbitmap.RoaringBitmap;

/// A set of rows of one version. A row's address is its part's number and its position there, as in [RowAddress].
public final class Places {
    private final NavigableMap<Long, RoaringBitmap> parts = new TreeMap<>();

    static Places of(List<Split> splits, ToLongFunction<SourceVersion.Part> number) {
        var places = new Places();
        splits.forEach(split -> places.in(number.applyAsLong(split.part())).or(split.rows()));
        return places;
    }

    private RoaringBitmap in(long part) {
        return parts.computeIfAbsent(part, _ -> new RoaringBitmap());
    }

    /// By the parts' numbers, in order.
    public NavigableMap<Long, RoaringBitmap> byPart() {
        return parts;
    }

    public void add(long address) {
        in(RowAddress.fragmentId(address)).add(RowAddress.offset(address));
    }

    public void remove(long address, int length) {
        long start = RowAddress.offset(address);
        RoaringBitmap rows = in(RowAddress.fragmentId(address));
        rows.remove(start, start + length);
        if (rows.isEmpty()) {
            parts.remove(RowAddress.fragmentId(address));
        }
    }

    public boolean contains(long address) {
        RoaringBitmap rows = parts.get(RowAddress.fragmentId(address));
        return rows != null && rows.contains(RowAddress.offset(address));
    }

    public boolean isEmpty() {
        return parts.isEmpty();
    }

    public long count() {
        return parts.values().stream()
                .mapToLong(RoaringBitmap::getLongCardinality)
                .sum();
    }

    public LongStream addresses() {
        return parts.entrySet().stream()
                .flatMapToLong(part -> part.getValue().stream().mapToLong(row -> RowAddress.of(part.getKey(), row)));
    }

    /// All but the first rows.
    Places skip(long rows) {
        var rest = new Places();
        long skipping = rows;
        for (Map.Entry<Long, RoaringBitmap> part : parts.entrySet()) {
            RoaringBitmap all = part.getValue();
            if (skipping < all.getLongCardinality()) {
                rest.parts.put(
                        part.getKey(),
                        skipping <= 0 ? all : all.selectRange(all.select((int) skipping), all.last() + 1L));
            }
            skipping -= all.getLongCardinality();
        }
        return rest;
    }
}
