package io.monodon.lance.query;

import io.monodon.lance.index.scalar.IndexMatch;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// The rows that scalar indexes found while the query was planned.
final class IndexLookup extends RowSource {
    private final IndexMatch match;
    private boolean done;

    IndexLookup(IndexMatch match) {
        super(List.of());
        this.match = match;
    }

    @Override
    @Nullable
    Hits produce() {
        Hits hits = done ? null : Hits.of(match.addresses());
        done = true;
        return hits;
    }

    @Override
    String describe() {
        return "IndexLookup: indexes=" + match.indexes() + ", found=" + match.addresses().length;
    }
}
