package io.monodon.lance.query;

import io.monodon.lance.table.rowids.RowAddress;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/// An operator that gives rows by address, pulled by one thread.
public abstract class RowSource extends Step implements AutoCloseable {
    private final List<RowSource> inputs;

    RowSource(List<RowSource> inputs) {
        this.inputs = inputs;
    }

    /// The next rows, which may be none, or null after the last.
    abstract @Nullable Hits produce();

    /// At least one row, or null after the last.
    public final @Nullable Hits next() {
        long started = System.nanoTime();
        Hits hits;
        do {
            hits = produce();
        } while (hits != null && hits.size() == 0);
        record(started, hits == null ? 0 : hits.size());
        return hits;
    }

    /// The offsets of all the remaining rows, by the ids of their fragments.
    SortedMap<Long, RoaringBitmap> offsetsByFragment() {
        var offsets = new TreeMap<Long, RoaringBitmap>();
        var current = new RoaringBitmap();
        long fragmentId = RowAddress.NONE;
        for (Hits hits = next(); hits != null; hits = next()) {
            for (long address : hits.addresses()) {
                if (RowAddress.fragmentId(address) != fragmentId) {
                    fragmentId = RowAddress.fragmentId(address);
                    current = offsets.computeIfAbsent(fragmentId, _ -> new RoaringBitmap());
                }
                current.add(RowAddress.offset(address));
            }
        }
        return offsets;
    }

    @Override
    List<? extends Step> inputs() {
        return inputs;
    }

    @Override
    public void close() {
        inputs.forEach(RowSource::close);
    }
}
