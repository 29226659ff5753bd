package io.monodon.lance.dataset.compaction;

import io.monodon.arrow.RowRanges;
import io.monodon.lance.dataset.Fragments;
import io.monodon.lance.table.Snapshot;
import io.monodon.lance.table.TableFragment;
import io.monodon.lance.table.rowids.RowAddress;
import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.roaringbitmap.RoaringBitmap;

/// Numbers the rows of some fragments in the order in which a compaction writes them. That is the order of their stable
/// ids, in which ids take the least room. Without those, it is the order in which they lie.
final class RowOrder {
    private static final int STEP = 1 << 16;

    private final List<TableFragment> group;
    /// The id that has the number 0, or -1 when rows are numbered by their place.
    private final long firstId;

    private final long[] starts;
    private final RoaringBitmap live = new RoaringBitmap();
    private final List<RoaringBitmap> deleted;
    private final Snapshot snapshot;

    private RowOrder(Snapshot snapshot, List<TableFragment> group, long firstId) {
        this.snapshot = snapshot;
        this.group = group;
        this.firstId = firstId;
        deleted = group.stream().map(snapshot::deletions).toList();
        starts = new long[group.size() + 1];
        for (int i = 0; i < group.size(); i++) {
            TableFragment fragment = group.get(i);
            starts[i + 1] = starts[i] + fragment.physicalRows();
            for (long start = 0; start < fragment.physicalRows(); start += STEP) {
                int[] numbers =
                        numbers(i, snapshot.liveRows(fragment, start, Math.min(start + STEP, fragment.physicalRows())));
                live.addN(numbers, 0, numbers.length);
            }
        }
    }

    static RowOrder of(Snapshot snapshot, List<TableFragment> group) {
        if (snapshot.manifest().stableRowIds() && idSpan(snapshot, group) < Integer.MAX_VALUE) {
            var byId = new RowOrder(snapshot, group, leastId(snapshot, group));
            // Otherwise some writer gave two rows one id, and both must be kept.
            if (byId.live.getLongCardinality() == Fragments.liveRows(group)) {
                return byId;
            }
        }
        return new RowOrder(snapshot, group, -1);
    }

    private static long leastId(Snapshot snapshot, List<TableFragment> group) {
        return group.stream()
                .mapToLong(fragment -> snapshot.rowIds(fragment).least())
                .min()
                .orElseThrow();
    }

    /// How many ids there are from the fragments' least to their greatest.
    static long idSpan(Snapshot snapshot, List<TableFragment> group) {
        long greatest = group.stream()
                .mapToLong(fragment -> snapshot.rowIds(fragment).greatest())
                .max()
                .orElseThrow();
        return greatest < 0 ? 0 : greatest - leastId(snapshot, group) + 1;
    }

    boolean followsIds() {
        return firstId >= 0;
    }

    /// The numbers of the rows that are not deleted. The bitmap is shared: do not change it.
    RoaringBitmap live() {
        return live;
    }

    long idOf(int number) {
        return firstId + number;
    }

    /// The numbers of some rows of the fragment at a place in the group.
    int[] numbers(int fragment, RowRanges rows) {
        LongStream numbers = followsIds()
                ? Arrays.stream(snapshot.rowIds(group.get(fragment)).get(rows)).map(id -> id - firstId)
                : rows.stream().map(offset -> starts[fragment] + offset);
        return numbers.mapToInt(Math::toIntExact).toArray();
    }

    /// The numbers that stand for the ids of some fragments of the table, deleted or not.
    RoaringBitmap numbersOfIds(Stream<TableFragment> fragments) {
        var numbers = new RoaringBitmap();
        fragments.map(snapshot::rowIds).forEach(ids -> {
            for (int run = 0; run < ids.runCount(); run++) {
                numbers.add(
                        (long) Math.clamp(ids.first(run) - firstId, 0, Integer.MAX_VALUE),
                        Math.clamp(ids.end(run) - firstId, 0, Integer.MAX_VALUE));
            }
        });
        return numbers;
    }

    /// The address of the live row with each of the ascending numbers, or [RowAddress#NONE].
    long[] addresses(int[] numbers) {
        var addresses = new long[numbers.length];
        Arrays.fill(addresses, RowAddress.NONE);
        if (!followsIds()) {
            for (int row = 0, i = 0; row < numbers.length; row++) {
                while (numbers[row] >= starts[i + 1]) {
                    i++;
                }
                addresses[row] = RowAddress.of(group.get(i).id(), (int) (numbers[row] - starts[i]));
            }
            return addresses;
        }
        long[] ids = Arrays.stream(numbers).mapToLong(this::idOf).toArray();
        for (int i = 0; i < group.size(); i++) {
            TableFragment fragment = group.get(i);
            RoaringBitmap gone = deleted.get(i);
            snapshot.find(fragment, ids, (position, offset) -> {
                if (!gone.contains(offset)) {
                    addresses[position] = RowAddress.of(fragment.id(), offset);
                }
            });
        }
        return addresses;
    }
}
