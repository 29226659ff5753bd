package io.monodon.lance.query;

import io.monodon.base.Bisection;
import io.monodon.lance.table.Snapshot;
import io.monodon.lance.table.TableFragment;
import io.monodon.lance.table.rowids.RowAddress;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.roaringbitmap.RoaringBitmap;

/// `_rowoffset`: a row's place among the live rows of a version, counted from 0.
final class RowOffsets {
    private final Snapshot snapshot;
    private final long[] fragmentIds;
    /// The live rows before each fragment.
    private final long[] starts;

    RowOffsets(Snapshot snapshot) {
        this.snapshot = snapshot;
        List<TableFragment> fragments = snapshot.fragments();
        fragmentIds = fragments.stream().mapToLong(TableFragment::id).toArray();
        starts = new long[fragments.size() + 1];
        for (int i = 0; i < fragments.size(); i++) {
            starts[i + 1] = starts[i] + fragments.get(i).liveRows();
        }
    }

    long[] of(TableFragment fragment, IntStream physical) {
        long start = starts[Arrays.binarySearch(fragmentIds, fragment.id())];
        RoaringBitmap deleted = snapshot.deletions(fragment);
        return physical.mapToLong(offset -> start + offset - deleted.rankLong(offset))
                .toArray();
    }

    /// The addresses of the rows at ascending offsets, without those past the end.
    long[] addresses(long[] offsets) {
        LongStream.Builder addresses = LongStream.builder();
        int next = 0;
        while (next < offsets.length && offsets[next] < 0) {
            next++;
        }
        for (int i = 0; i < fragmentIds.length; i++) {
            RoaringBitmap deleted = null;
            for (; next < offsets.length && offsets[next] < starts[i + 1]; next++) {
                deleted = deleted == null
                        ? snapshot.deletions(snapshot.fragments().get(i))
                        : deleted;
                addresses.add(RowAddress.of(fragmentIds[i], physical((int) (offsets[next] - starts[i]), deleted)));
            }
        }
        return addresses.build().toArray();
    }

    /// The first physical offset with more than `live` live rows up to and including it.
    private static int physical(int live, RoaringBitmap deleted) {
        return Bisection.firstWhere(
                live, live + deleted.getCardinality(), offset -> offset + 1 - deleted.rankLong(offset) > live);
    }
}
