package io.monodon.lance.dataset.compaction;

import io.monodon.lance.dataset.Fragments;
import io.monodon.lance.table.FragmentWriter;
import io.monodon.lance.table.Snapshot;
import io.monodon.lance.table.TableFragment;
import io.monodon.lance.table.rowids.IdForms;
import java.util.List;
import java.util.Set;
import org.roaringbitmap.PeekableIntIterator;
import org.roaringbitmap.RoaringBitmap;

/// The rows that a compaction writes for a group of fragments: the live ones, and blank rows in short gaps among them.
///
/// Every gap among a fragment's stable row ids takes bytes in every later manifest. A blank row has an id from a gap,
/// and is marked as deleted from the start, so it moves that cost to the data file and the deletion file. The gaps are
/// filled from the shortest up, until the ids fit their allowance.
///
/// @param rows the numbers, in `order`, of all rows to write
/// @param idBytes about what their ids will take in the manifest
record RowLayout(RowOrder order, RoaringBitmap rows, long idBytes) {
    /// Each later delete rewrites a fragment's deletion file, which so many rows keep to 16 KiB.
    static final int ROWS_WITH_BLANKS = 1 << 17;

    static final int LARGE_DELETION_BYTES = 17 << 10;

    /// Ids may take this much, however little room the rest of the table has left.
    static final long LEAST_ID_BYTES = 512;

    /// Where gaps are longer than this, the ids of a million rows take under 32 KiB.
    private static final int SHORT_GAP = 64;

    /// A longer gap is filled while its blank rows take less than this.
    private static final long GAP_BYTES = 64 << 10;

    /// @param tableIdBytes what the ids of the whole table may take
    static RowLayout of(Snapshot snapshot, List<TableFragment> group, long tableIdBytes) {
        RowOrder order = RowOrder.of(snapshot, group);
        var best = new RowLayout(order, order.live(), idBytes(order.live()));
        long allowed = Math.max(
                LEAST_ID_BYTES,
                tableIdBytes
                        - Fragments.sum(snapshot.fragments(), TableFragment::idBytes)
                        + Fragments.sum(group, TableFragment::idBytes));
        if (!order.followsIds() || best.idBytes <= allowed || !Fragments.shareDictionaries(snapshot, group)) {
            return best;
        }
        // Updated rows must not fill the gaps between them, which are the rows that stayed where they were.
        Set<TableFragment> members = Set.copyOf(group);
        RoaringBitmap elsewhere = RoaringBitmap.andNot(
                order.numbersOfIds(snapshot.fragments().stream().filter(other -> !members.contains(other))),
                order.numbersOfIds(group.stream()));
        long longest = Math.max(
                SHORT_GAP, GAP_BYTES / Math.max(1, RowSize.of(snapshot, group).blank()));
        long most = mostRows(snapshot, group);
        for (long gap = 1; gap <= longest && best.idBytes > allowed; gap *= 4) {
            RoaringBitmap filled = filling(order.live(), gap, elsewhere);
            long bytes = idBytes(filled);
            if (filled.getLongCardinality() <= most && (bytes <= allowed || bytes < best.idBytes * 3 / 4)) {
                best = new RowLayout(order, filled, bytes);
            }
        }
        return best;
    }

    /// The most rows that the layout of a group with stable row ids can have. It reads only their ids.
    static long mostRows(Snapshot snapshot, List<TableFragment> group) {
        long rows = Fragments.sum(group, TableFragment::physicalRows);
        return Math.max(rows, Math.min(RowOrder.idSpan(snapshot, group), FragmentWriter.FULL_ROWS + SHORT_GAP * rows));
    }

    private static RoaringBitmap filling(RoaringBitmap live, long longestGap, RoaringBitmap barred) {
        RoaringBitmap filled = live.clone();
        long previous = live.first();
        for (PeekableIntIterator numbers = live.getIntIterator(); numbers.hasNext(); ) {
            int number = numbers.next();
            if (number > previous + 1
                    && number - previous - 1 <= longestGap
                    && !barred.intersects(previous + 1, number)) {
                filled.add(previous + 1, number);
            }
            previous = number;
        }
        return filled;
    }

    private static long idBytes(RoaringBitmap numbers) {
        long bytes = 0;
        for (PeekableIntIterator each = numbers.getIntIterator(); each.hasNext(); ) {
            long first = each.next();
            long last = first;
            int runs = 1;
            int ids = 1;
            for (; each.hasNext() && each.peekNext() - first < IdForms.BLOCK_IDS; ids++) {
                runs += each.peekNext() == last + 1 ? 0 : 1;
                last = each.next();
            }
            // A range that goes on from the block before is not stored again.
            boolean goesOn = runs == 1 && first > 0 && numbers.contains((int) first - 1);
            bytes += goesOn ? 0 : IdForms.bytes(runs, ids, last - first + 1);
        }
        return bytes;
    }

    long blankRows() {
        return rows.getLongCardinality() - order.live().getLongCardinality();
    }

    /// How many rows each new fragment gets.
    int fragmentRows(int targetRows) {
        RoaringBitmap blanks = RoaringBitmap.andNot(rows, order.live());
        blanks.runOptimize();
        return blanks.serializedSizeInBytes() > LARGE_DELETION_BYTES
                ? Math.min(targetRows, ROWS_WITH_BLANKS)
                : targetRows;
    }

    /// Where among all the written rows those with some numbers are.
    RoaringBitmap placesOf(RoaringBitmap numbers) {
        var places = new RoaringBitmap();
        PeekableIntIterator wanted = numbers.getIntIterator();
        PeekableIntIterator all = rows.getIntIterator();
        for (int place = 0; wanted.hasNext(); place++) {
            if (all.next() == wanted.peekNext()) {
                wanted.next();
                places.add(place);
            }
        }
        return places;
    }
}
