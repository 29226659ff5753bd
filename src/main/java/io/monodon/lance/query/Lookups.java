package io.monodon.lance.query;

import static java.util.Objects.requireNonNull;

import io.monodon.base.Execution;
import io.monodon.lance.expr.Expr;
import io.monodon.lance.table.RowAddress;
import io.monodon.lance.table.Snapshot;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.SequencedMap;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// Cuts a stream of rows into batches of bounded size, in which the columns of some expressions can be read.
public final class Lookups implements AutoCloseable {
    static final int BATCH_BYTES = 4 << 20;
    static final int BATCH_ROWS = 16_384;

    private static final int OPEN_FRAGMENTS = 256;

    private final Supplier<@Nullable Hits> source;
    private final Reading reading;
    private final SequencedMap<Long, FragmentColumns> open = new LinkedHashMap<>();
    private @Nullable Hits pending = Hits.of(new long[0]);
    private int position;

    /// `source` gives null after its last rows. They may be in any order, and may repeat.
    public Lookups(
            Supplier<@Nullable Hits> source, List<? extends Expr> expressions, Snapshot snapshot, Execution execution) {
        this.source = source;
        reading = new Reading(expressions, snapshot, execution);
    }

    /// The next batch, which the caller closes, or null after the last.
    public @Nullable Lookup next() {
        reading.execution().cancellation().check();
        while (pending != null && position == pending.size()) {
            pending = source.get();
            position = 0;
        }
        if (pending == null) {
            return null;
        }
        long[] addresses = pending.addresses();
        int start = position;
        int end = Math.min(addresses.length, start + BATCH_ROWS);
        long fragmentId = -1;
        long bytesPerRow = 0;
        for (long bytes = 0; position < end && bytes < BATCH_BYTES; bytes += bytesPerRow) {
            long next = RowAddress.fragmentId(addresses[position++]);
            if (next != fragmentId) {
                fragmentId = next;
                bytesPerRow = fragment(next).bytesPerRow();
            }
        }
        return new Lookup(pending.slice(start, position), this::fragment, reading.execution());
    }

    /// Shows each remaining batch to `action`, and closes it afterwards.
    public void forEach(Consumer<Lookup> action) {
        for (Lookup next = next(); next != null; next = next()) {
            try (Lookup lookup = next) {
                action.accept(lookup);
            }
        }
    }

    private FragmentColumns fragment(long id) {
        if (open.size() == OPEN_FRAGMENTS && !open.containsKey(id)) {
            open.pollFirstEntry().getValue().close();
        }
        return open.computeIfAbsent(
                id,
                _ -> new FragmentColumns(
                        reading, requireNonNull(reading.snapshot().manifest().findFragment(id))));
    }

    @Override
    public void close() {
        open.values().forEach(FragmentColumns::close);
        open.clear();
    }
}
