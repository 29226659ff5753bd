package io.monodon.lance.query;

import io.monodon.arrow.Picks;
import io.monodon.arrow.RowRanges;
import io.monodon.arrow.Vectors;
import io.monodon.base.Execution;
import io.monodon.base.Workers;
import io.monodon.lance.expr.eval.Input;
import io.monodon.lance.table.rowids.RowAddress;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.IntFunction;
import java.util.function.LongFunction;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.FieldVector;
import org.jspecify.annotations.Nullable;

/// The columns of one batch of rows. Each fragment is read once a column, in ascending order.
public final class Lookup implements AutoCloseable {
    private record Part(long fragmentId, RowRanges rows) {}

    private static final int REMOTE_READS_AT_ONCE = 8;

    private final Hits hits;
    private final Reading reading;
    private final LongFunction<FragmentColumns> fragments;
    private final BufferAllocator allocator;
    private final LazyColumns columns;
    private final List<Part> parts = new ArrayList<>();
    /// How the rows of the parts make up the batch, or null when the only part is the batch.
    private final @Nullable Picks picks;

    Lookup(Hits hits, LongFunction<FragmentColumns> fragments, Reading reading) {
        this.reading = reading;
        Execution execution = reading.execution();
        this.hits = hits;
        this.fragments = fragments;
        allocator = execution.allocator();
        columns = new LazyColumns(hits.size(), this::read, execution);
        long[] addresses = hits.addresses();
        boolean ascending = isAscending(addresses);
        long[] sorted = ascending ? addresses : distinctSorted(addresses);
        var partStarts = new ArrayList<Integer>();
        for (int start = 0; start < sorted.length; start = addPart(sorted, start)) {
            partStarts.add(start);
        }
        picks = ascending && parts.size() == 1
                ? null
                : picks(
                        addresses,
                        sorted,
                        partStarts.stream().mapToInt(start -> start).toArray());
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
        parts.add(new Part(fragmentId, rows.build()));
        return end;
    }

    private static Picks picks(long[] addresses, long[] sorted, int[] partStarts) {
        var picks = new Picks();
        for (int i = 0; i < addresses.length; i++) {
            int rank = i < sorted.length && sorted[i] == addresses[i] ? i : Arrays.binarySearch(sorted, addresses[i]);
            int found = Arrays.binarySearch(partStarts, rank);
            int part = found >= 0 ? found : -found - 2;
            picks.add(part, rank - partStarts[part], 1);
        }
        return picks;
    }

    public Hits hits() {
        return hits;
    }

    public int size() {
        return hits.size();
    }

    public Input input() {
        return columns.input();
    }

    /// Lends a top-level column.
    public FieldVector column(String name) {
        return columns.get(name);
    }

    /// Reads every column now, side by side, where each would otherwise wait for an object store in turn.
    void readAll() {
        List<String> names = List.copyOf(reading.fields().keySet());
        Workers.forEach(names.size(), REMOTE_READS_AT_ONCE, i -> columns.put(names.get(i), read(names.get(i))));
    }

    private FieldVector read(String name) {
        float[] distances = hits.distances();
        if (distances != null && name.equals(hits.measure().getName())) {
            return Vectors.floats(hits.measure(), distances, allocator);
        }
        IntFunction<FieldVector> part = i -> fragments
                .apply(parts.get(i).fragmentId())
                .read(name, parts.get(i).rows());
        if (picks == null) {
            return part.apply(0);
        }
        var read = new FieldVector[parts.size()];
        try {
            Workers.forEach(read.length, reading.isRemote() ? REMOTE_READS_AT_ONCE : 1, i -> read[i] = part.apply(i));
            return Vectors.gather(read[0].getField(), List.of(read), picks, allocator);
        } finally {
            Arrays.stream(read).filter(Objects::nonNull).forEach(FieldVector::close);
        }
    }

    @Override
    public void close() {
        columns.close();
    }
}
