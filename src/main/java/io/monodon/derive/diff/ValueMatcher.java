package io.monodon.derive.diff;

import io.monodon.arrow.Batch;
import io.monodon.arrow.BatchStream;
import io.monodon.arrow.Batches;
import io.monodon.arrow.Slots;
import io.monodon.arrow.Vectors;
import io.monodon.arrow.sort.BatchSorter;
import io.monodon.base.Execution;
import io.monodon.lance.table.rowids.RowAddress;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.function.LongPredicate;
import java.util.stream.Stream;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.IntIterator;
import org.roaringbitmap.RoaringBitmap;

/// Matches rows by reading them. Their digests are sorted, on disk if need be. Equal rows have only moved, and of the
/// others, two with one identity are an update.
final class ValueMatcher {
    /// A row's identity, the two halves of its digest, its address, and 1 if it is of the version after.
    private static final Schema ENTRY = new Schema(Stream.of("identity", "high", "low", "address", "after")
            .map(name -> Field.notNullable(name, new ArrowType.Int(Long.SIZE, true)))
            .toList());

    private static final int SORTED_BY = 3;

    private final Selection selection;
    private final List<String> identity;
    private final List<String> read;
    private final @Nullable LongPredicate followed;
    private final Execution execution;

    private final Places gone = new Places();
    private final Places added = new Places();
    private final List<Match> matches = new ArrayList<>();
    private long moved;

    /// The rows before that have the current digest, and the unmatched rows that have the current identity.
    private final Deque<Long> waiting = new ArrayDeque<>();

    private final Deque<Long> before = new ArrayDeque<>();
    private final Deque<Long> after = new ArrayDeque<>();

    /// @param identity the columns that tell which rows are the same, if any do
    /// @param followed see [VersionDiff#match]
    ValueMatcher(Selection selection, List<String> identity, @Nullable LongPredicate followed, Execution execution) {
        this.selection = selection;
        this.identity = identity;
        this.followed = followed;
        this.execution = execution;
        read = selection.read();
    }

    /// Matches the rows that are still unmatched.
    Matching match(Matching open) {
        if (open.gone().isEmpty() || open.added().isEmpty()) {
            return open;
        }
        List<BatchSorter.Key> keys = ENTRY.getFields().subList(0, SORTED_BY).stream()
                .map(field -> new BatchSorter.Key(field, true, true))
                .toList();
        try (var sorter = new BatchSorter(ENTRY, keys, Long.MAX_VALUE, BatchSorter.MEMORY_BYTES, execution)) {
            // The sort is stable, so the rows before come first.
            digest(open.before(), open.gone(), 0, sorter);
            digest(open.after(), open.added(), 1, sorter);
            var last = new long[SORTED_BY];
            Batches.forEach(Batches.stream(ENTRY, sorter::next, () -> {}), entries -> take(entries, last));
        }
        endIdentity();
        matches.addAll(open.matches());
        return new Matching(open.before(), open.after(), gone, matches, added, moved);
    }

    private void digest(VersionRows rows, Places places, int side, BatchSorter sorter) {
        List<String> columns =
                Stream.concat(read.stream(), identity.stream()).distinct().toList();
        Iterator<Long> parts = places.byPart().keySet().iterator();
        for (RoaringBitmap positions : places.byPart().values()) {
            long part = parts.next();
            IntIterator position = positions.getIntIterator();
            try (BatchStream batches = rows.read(part, columns, positions, execution)) {
                Batches.forEach(batches, batch -> {
                    execution.cancellation().check();
                    var addresses = new long[batch.rowCount()];
                    Arrays.setAll(addresses, _ -> RowAddress.of(part, position.next()));
                    int[] kept = selection.kept(batch, execution).stream().toArray();
                    if (kept.length > 0) {
                        sorter.add(entries(batch, kept, addresses, side));
                    }
                });
            }
        }
    }

    private Batch entries(Batch batch, int[] rows, long[] addresses, int side) {
        var values = new Digester(batch, selection.columns());
        var keys = new Digester(batch, identity);
        var entries = new long[ENTRY.getFields().size()][rows.length];
        for (int i = 0; i < rows.length; i++) {
            Digester.Digest digest = values.of(rows[i]);
            entries[0][i] =
                    identity.isEmpty() ? digest.high() : keys.of(rows[i]).high();
            entries[1][i] = digest.high();
            entries[2][i] = digest.low();
            entries[3][i] = addresses[rows[i]];
            entries[4][i] = side;
        }
        return Batches.build(
                entries.length,
                rows.length,
                column -> Vectors.integers(
                        ENTRY.getFields().get(column), rows.length, i -> entries[column][i], execution.allocator()));
    }

    private void take(Batch entries, long[] last) {
        execution.cancellation().check();
        List<Slots> columns = entries.slots();
        var key = new long[SORTED_BY];
        for (int row = 0; row < entries.rowCount(); row++) {
            for (int i = 0; i < SORTED_BY; i++) {
                key[i] = columns.get(i).integer(row);
            }
            if (key[0] != last[0]) {
                endIdentity();
            } else if (!Arrays.equals(key, last)) {
                endDigest();
            }
            System.arraycopy(key, 0, last, 0, SORTED_BY);
            long address = columns.get(3).integer(row);
            if (columns.get(4).integer(row) == 0) {
                waiting.add(address);
            } else if (waiting.isEmpty()) {
                after.add(address);
            } else {
                move(waiting.remove(), address);
            }
        }
    }

    private void move(long from, long to) {
        moved++;
        if (followed != null && followed.test(from)) {
            matches.add(new Match(from, to, 1, List.of()));
        }
    }

    private void endDigest() {
        before.addAll(waiting);
        waiting.clear();
    }

    private void endIdentity() {
        endDigest();
        while (!identity.isEmpty() && !before.isEmpty() && !after.isEmpty()) {
            matches.add(new Match(before.remove(), after.remove(), 1, read));
        }
        while (!before.isEmpty()) {
            gone.add(before.remove());
        }
        while (!after.isEmpty()) {
            added.add(after.remove());
        }
    }
}
