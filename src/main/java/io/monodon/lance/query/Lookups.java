package io.monodon.lance.query;

import static java.util.Objects.requireNonNull;

import io.monodon.arrow.Batch;
import io.monodon.arrow.BatchStream;
import io.monodon.base.Execution;
import io.monodon.base.Workers;
import io.monodon.lance.expr.eval.Expr;
import io.monodon.lance.table.Snapshot;
import io.monodon.lance.table.rowids.RowAddress;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/// Cuts a stream of rows into batches of bounded size, in which the columns of some expressions can be read.
public final class Lookups implements AutoCloseable {
    static final int BATCH_BYTES = 4 << 20;
    static final int BATCH_ROWS = 16_384;

    private static final int OPEN_FRAGMENTS = 256;
    private static final int OPENED_AT_ONCE = 32;
    private static final int WAVE = Math.min(Workers.COUNT, 4);

    private final Supplier<@Nullable Hits> source;
    private final Reading reading;
    private final Map<Long, FragmentColumns> open = new HashMap<>();
    private @Nullable Hits pending = Hits.of(new long[0]);
    private int position;
    private boolean full;

    /// `source` gives null after its last rows. They may be in any order, and may repeat.
    public Lookups(
            Supplier<@Nullable Hits> source, List<? extends Expr> expressions, Snapshot snapshot, Execution execution) {
        this.source = source;
        reading = Reading.of(expressions, snapshot, execution);
    }

    public Lookups(Hits rows, List<? extends Expr> expressions, Snapshot snapshot, Execution execution) {
        this(() -> null, expressions, snapshot, execution);
        pending = rows;
    }

    /// The next batch, which the caller closes before asking again, or null after the last.
    public @Nullable Lookup next() {
        closeIfCrowded();
        return cut();
    }

    /// The next batches, which can be read side by side: several while they are full, and none after the last.
    /// They hold nothing until they are read.
    List<Lookup> nextWave() {
        closeIfCrowded();
        var wave = new ArrayList<Lookup>();
        for (Lookup lookup = cut(); lookup != null; lookup = full && wave.size() < WAVE ? cut() : null) {
            wave.add(lookup);
        }
        return wave;
    }

    boolean isRemote() {
        return reading.isRemote();
    }

    /// What `make` gives for each batch, which may be called on several threads. The stream closes this.
    public BatchStream map(Schema schema, Function<Lookup, Batch> make) {
        return new LookupBatches(this, schema, make);
    }

    private @Nullable Lookup cut() {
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
        long bytes = 0;
        boolean whole;
        do {
            long id = RowAddress.fragmentId(addresses[position]);
            if (!open.containsKey(id)) {
                openFrom(addresses, end);
            }
            long bytesPerRow = fragment(id).bytesPerRow();
            int next = position + 1;
            int last = (int) Math.min(end, position + Math.ceilDiv(BATCH_BYTES - bytes, bytesPerRow));
            while (next < last && RowAddress.fragmentId(addresses[next]) == id) {
                next++;
            }
            bytes += (next - position) * bytesPerRow;
            // Joining the rows of another fragment to a long run would copy it all again.
            whole = bytes >= BATCH_BYTES || (position == start && next < end && bytes >= BATCH_BYTES / 4);
            position = next;
        } while (position < end && !whole && open.size() < 2 * OPEN_FRAGMENTS);
        full = whole || position - start == BATCH_ROWS;
        return new Lookup(pending.slice(start, position), this::fragment, reading);
    }

    /// Opens the fragment of the next row. On an object store that takes a request, so those of later rows come along.
    private void openFrom(long[] addresses, int end) {
        var opened = new ArrayList<FragmentColumns>();
        int most = reading.isRemote() ? OPENED_AT_ONCE : 1;
        for (int row = position; row < end && opened.size() < most; row++) {
            long id = RowAddress.fragmentId(addresses[row]);
            if (!open.containsKey(id)) {
                opened.add(new FragmentColumns(reading, reading.snapshot().fragment(id)));
                open.put(id, opened.getLast());
            }
        }
        Workers.forEach(opened.size(), most, i -> opened.get(i).bytesPerRow());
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
        return requireNonNull(open.get(id));
    }

    private void closeIfCrowded() {
        if (open.size() >= OPEN_FRAGMENTS) {
            close();
        }
    }

    @Override
    public void close() {
        open.values().forEach(FragmentColumns::close);
        open.clear();
    }
}
