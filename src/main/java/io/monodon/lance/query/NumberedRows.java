package io.monodon.lance.query;

import io.monodon.base.Execution;
import io.monodon.lance.table.Snapshot;
import io.monodon.lance.table.rowids.RowAddress;
import java.nio.LongBuffer;
import java.util.Arrays;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.BatchIterator;
import org.roaringbitmap.RoaringBitmap;

/// The rows that a filter keeps, numbered from 0 in the order of their addresses. They take at most a bit each.
final class NumberedRows {
    private static final int STEP_ROWS = 256;

    private final long[] fragmentIds;
    private final RoaringBitmap[] offsets;
    /// The number of each fragment's first row, and then the count of all.
    private final long[] starts;

    NumberedRows(Snapshot snapshot, @Nullable String filter, Execution execution) {
        var kept = new TreeMap<Long, RoaringBitmap>();
        if (filter == null) {
            snapshot.fragments().forEach(fragment -> kept.put(fragment.id(), snapshot.live(fragment)));
        } else {
            try (RowSource rows = Queries.where(snapshot, filter, execution)) {
                kept.putAll(rows.offsetsByFragment());
            }
        }
        kept.values().removeIf(RoaringBitmap::isEmpty);
        fragmentIds = kept.keySet().stream().mapToLong(id -> id).toArray();
        offsets = kept.values().toArray(RoaringBitmap[]::new);
        starts = new long[offsets.length + 1];
        for (int i = 0; i < offsets.length; i++) {
            starts[i + 1] = starts[i] + offsets[i].getLongCardinality();
        }
    }

    long count() {
        return starts[offsets.length];
    }

    /// Adds the addresses of the rows numbered from `from` up to `to`.
    void addresses(long from, long to, LongBuffer sink) {
        var some = new int[Math.clamp(to - from, 1, STEP_ROWS)];
        for (long next = from; next < to; ) {
            int found = Arrays.binarySearch(starts, next);
            int fragment = found >= 0 ? found : -found - 2;
            BatchIterator rows = offsets[fragment].getBatchIterator();
            rows.advanceIfNeeded(offsets[fragment].select((int) (next - starts[fragment])));
            long first = RowAddress.of(fragmentIds[fragment], 0);
            while (next < to && rows.hasNext()) {
                int count = (int) Math.min(rows.nextBatch(some), to - next);
                for (int i = 0; i < count; i++) {
                    sink.put(first + some[i]);
                }
                next += count;
            }
        }
    }
}
