package io.monodon.lance.dataset;

import static java.util.Objects.requireNonNull;

import io.monodon.arrow.Batch;
import io.monodon.arrow.Picks;
import io.monodon.arrow.RowRanges;
import io.monodon.arrow.Vectors;
import io.monodon.lance.schema.LanceField;
import io.monodon.lance.table.FragmentReader;
import io.monodon.lance.table.Snapshot;
import io.monodon.lance.table.TableFragment;
import io.monodon.lance.table.rowids.RowAddress;
import io.monodon.lance.table.rowids.Runs;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.Function;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.FieldVector;

/// The rows at some addresses, which may repeat and be in any order. Each fragment is read once, from front to back.
public final class AddressedRows {
    private record Source(TableFragment fragment, RowRanges rows) {}

    private final Snapshot snapshot;
    private final List<Source> sources = new ArrayList<>();
    /// For each address, its source and its place among the rows that are read there.
    private final int[] sourceOf;

    private final int[] placeOf;
    private final boolean inOrder;

    public AddressedRows(Snapshot snapshot, long[] addresses) {
        this.snapshot = snapshot;
        long[] sorted = addresses.clone();
        Arrays.sort(sorted);
        var sortedSource = new int[sorted.length];
        var sortedPlace = new int[sorted.length];
        for (int at = 0; at < sorted.length; ) {
            long id = RowAddress.fragmentId(sorted[at]);
            var rows = new RowRanges.Builder();
            for (int place = -1; at < sorted.length && RowAddress.fragmentId(sorted[at]) == id; at++) {
                if (place < 0 || sorted[at] != sorted[at - 1]) {
                    rows.add(RowAddress.offset(sorted[at]));
                    place++;
                }
                sortedSource[at] = sources.size();
                sortedPlace[at] = place;
            }
            sources.add(new Source(requireNonNull(snapshot.manifest().findFragment(id)), rows.build()));
        }
        inOrder = sources.size() == 1
                && sources.getFirst().rows.rowCount() == addresses.length
                && Arrays.equals(sorted, addresses);
        sourceOf = new int[addresses.length];
        placeOf = new int[addresses.length];
        for (int row = 0, at = 0; row < addresses.length; row++, at++) {
            if (at == sorted.length || sorted[at] != addresses[row]) {
                at = Arrays.binarySearch(sorted, addresses[row]);
            }
            sourceOf[row] = sortedSource[at];
            placeOf[row] = sortedPlace[at];
        }
    }

    /// Each row's id or version.
    public long[] each(Function<TableFragment, Runs> numbers) {
        long[][] read = sources.stream()
                .map(source -> numbers.apply(source.fragment).get(source.rows))
                .toArray(long[][]::new);
        var values = new long[sourceOf.length];
        Arrays.setAll(values, row -> read[sourceOf[row]][placeOf[row]]);
        return values;
    }

    /// A column's values, with a null instead at the rows that are set in `nulls`.
    public FieldVector read(LanceField field, BitSet nulls, BufferAllocator allocator) {
        if (inOrder && nulls.isEmpty()) {
            return read(sources.getFirst(), field, allocator);
        }
        var picks = new Picks();
        for (int row = 0; row < sourceOf.length; row++) {
            picks.add(nulls.get(row) ? Picks.NULLS : sourceOf[row], placeOf[row], 1);
        }
        try (var parts = new Batch(new ArrayList<>(), 0)) {
            sources.forEach(source -> parts.columns().add(read(source, field, allocator)));
            return Vectors.gather(parts.column(0).getField(), parts.columns(), picks, allocator);
        }
    }

    private FieldVector read(Source source, LanceField field, BufferAllocator allocator) {
        try (FragmentReader reader = snapshot.open(source.fragment)) {
            return reader.column(field).read(source.rows, allocator);
        }
    }
}
