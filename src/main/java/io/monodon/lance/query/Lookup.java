package io.monodon.lance.query;

import io.monodon.arrow.Picks;
import io.monodon.arrow.Vectors;
import io.monodon.base.Workers;
import io.monodon.lance.expr.eval.Input;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.function.IntFunction;
import java.util.function.LongFunction;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.FieldVector;
import org.jspecify.annotations.Nullable;

/// The columns of one batch of rows. Each fragment is read once a column, in ascending order.
public final class Lookup implements AutoCloseable {
    private static final int REMOTE_READS_AT_ONCE = 8;

    private final Hits hits;
    private final Reading reading;
    private final LongFunction<FragmentColumns> fragments;
    private final BufferAllocator allocator;
    private final LazyColumns columns;
    private final List<AddressedRows.Part> parts;
    /// How the rows of the parts make up the batch, or null when the only part is the batch.
    private final @Nullable Picks picks;

    Lookup(Hits hits, LongFunction<FragmentColumns> fragments, Reading reading) {
        this.reading = reading;
        this.hits = hits;
        this.fragments = fragments;
        allocator = reading.execution().allocator();
        columns = new LazyColumns(hits.size(), this::read, reading.execution());
        var rows = new AddressedRows(reading.snapshot(), hits.addresses());
        parts = rows.parts();
        picks = rows.isInOrder() ? null : rows.picks(new BitSet());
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
                .apply(parts.get(i).fragment().id())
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
