package io.monodon.lance.query;

import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// Rows that are found all at once, without reading any column.
final class Listed extends RowSource {
    private final Supplier<String> description;
    private final Supplier<long[]> addresses;
    private boolean done;

    Listed(Supplier<String> description, Supplier<long[]> addresses) {
        super(List.of());
        this.description = description;
        this.addresses = addresses;
    }

    @Override
    @Nullable
    Hits produce() {
        Hits hits = done ? null : Hits.of(addresses.get());
        done = true;
        return hits;
    }

    @Override
    String describe() {
        return description.get();
    }
}
