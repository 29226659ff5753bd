package io.monodon.lance.query;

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
    record Part(TableFragment fragment, RowRanges rows) {}

    private final Snapshot snapshot;
    private final List<Part> parts = new ArrayList<>();
    private final int size;
    private final boolean inOrder;

    /// For each address, its part and its place among the rows that are read there. Rows in order need neither.
    private final int[] partOf;

    private final int[] placeOf;

    public AddressedRows(Snapshot snapshot, long[] addresses) {
        this.snapshot = snapshot;
        size = addresses.length;
        boolean ascending = isAscending(addresses);
        long[] sorted = ascending ? addresses : distinctSorted(addresses);
        for (int start = 0; start < sorted.length; ) {
            start = addPart(sorted, start);
        }
        inOrder = ascending && parts.size() == 1;
        partOf = new int[inOrder ? 0 : size];
        placeOf = new int[partOf.length];
        var starts = new int[parts.size()];
        Arrays.setAll(
                starts, i -> i == 0 ? 0 : starts[i - 1] + parts.get(i - 1).rows.rowCount());
        for (int row = 0, rank = 0; row < partOf.length; row++) {
            if (sorted[rank] != addresses[row]) {
                boolean follows = rank + 1 < sorted.length && sorted[rank + 1] == addresses[row];
                rank = follows ? rank + 1 : Arrays.binarySearch(sorted, addresses[row]);
            }
            int found = Arrays.binarySearch(starts, rank);
            partOf[row] = found >= 0 ? found : -found - 2;
            placeOf[row] = rank - starts[partOf[row]];
        }
    }

    private static boolean isAscending(long[] addresses) {
        for (int i = 1; i < addresses.length; i++) {
            if (addresses[i] <= addresses[i - 1]) {
                return false;
            }
        }
        return true;
    }

    /// The same values in ascending order, each once.
    static long[] distinctSorted(long[] values) {
        long[] sorted = values.clone();
        Arrays.sort(sorted);
        int count = 0;
        for (long value : sorted) {
            if (count == 0 || value != sorted[count - 1]) {
                sorted[count++] = value;
            }
        }
        return Arrays.copyOf(sorted, count);
    }

    /// Returns where the next fragment's addresses begin.
    private int addPart(long[] sorted, int start) {
        long fragmentId = RowAddress.fragmentId(sorted[start]);
        var rows = new RowRanges.Builder();
        int end = start;
        while (end < sorted.length && RowAddress.fragmentId(sorted[end]) == fragmentId) {
            int first = end;
            do {
                end++;
            } while (end < sorted.length && sorted[end] == sorted[end - 1] + 1);
            rows.add(RowAddress.offset(sorted[first]), RowAddress.offset(sorted[end - 1]) + 1L);
        }
        parts.add(new Part(snapshot.fragment(fragmentId), rows.build()));
        return end;
    }

    List<Part> parts() {
        return parts;
    }

    /// Whether the only part has the rows as they were asked for.
    boolean isInOrder() {
        return inOrder;
    }

    int partOf(int row) {
        return inOrder ? 0 : partOf[row];
    }

    int placeOf(int row) {
        return inOrder ? row : placeOf[row];
    }

    /// How the rows of the parts make up those asked for, with a null instead at the rows that are set in `nulls`.
    Picks picks(BitSet nulls) {
        var picks = new Picks();
        for (int row = 0; row < size; row++) {
            picks.add(nulls.get(row) ? Picks.NULLS : partOf(row), placeOf(row), 1);
        }
        return picks;
    }

    /// Each row's id or version.
    public long[] each(Function<TableFragment, Runs> numbers) {
        long[][] read = parts.stream()
                .map(part -> numbers.apply(part.fragment).get(part.rows))
                .toArray(long[][]::new);
        var values = new long[size];
        Arrays.setAll(values, row -> read[partOf(row)][placeOf(row)]);
        return values;
    }

    /// A column's values, with a null instead at the rows that are set in `nulls`.
    public FieldVector read(LanceField field, BitSet nulls, BufferAllocator allocator) {
        if (inOrder && nulls.isEmpty()) {
            return read(parts.getFirst(), field, allocator);
        }
        try (var read = new Batch(new ArrayList<>(), 0)) {
            parts.forEach(part -> read.columns().add(read(part, field, allocator)));
            return Vectors.gather(read.column(0).getField(), read.columns(), picks(nulls), allocator);
        }
    }

    private FieldVector read(Part part, LanceField field, BufferAllocator allocator) {
        try (FragmentReader reader = snapshot.open(part.fragment)) {
            return reader.column(field).read(part.rows, allocator);
        }
    }
}
