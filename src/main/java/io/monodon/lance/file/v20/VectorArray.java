package io.monodon.lance.file.v20;

import io.monodon.lance.encoding.Values;
import io.monodon.lance.encoding.VectorValues;
import io.monodon.lance.file.page.Fetch;
import java.lang.foreign.MemorySegment;

/// Fixed-size lists in a version 2.0 page, as their items.
record VectorArray(int dimension, ArrayDecoder items) implements ArrayDecoder {
    @Override
    public boolean plan(Fetch fetch, long from, long to) {
        return items.plan(fetch, from * dimension, to * dimension);
    }

    @Override
    public void decode(Fetch fetch, long from, long to, Values out) {
        Values target = VectorValues.itemsOf(out, dimension);
        items.decode(fetch, from * dimension, to * dimension, target);
        target.fillValidity();
    }

    @Override
    public long plainWidth() {
        return items.plainWidth() < 0 ? -1 : items.plainWidth() * dimension;
    }

    @Override
    public MemorySegment plain(Fetch fetch, long from, long to) {
        return items.plain(fetch, from * dimension, to * dimension);
    }
}
