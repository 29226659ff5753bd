package io.monodon.lance.query;

import io.monodon.base.ErrorCode;
import io.monodon.base.Execution;
import io.monodon.base.Workers;
import io.monodon.lance.kernel.Metric;
import io.monodon.lance.table.RowAddress;
import io.monodon.lance.table.Snapshot;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Measures every allowed row, on all cores and once for all queries. It gives one [Hits] for each query that finds
/// any.
final class ExactSearch extends RowSource {
    /// Large enough to stream from memory, and small enough for the cores to finish together.
    private static final int SPAN_BYTES = 2 << 20;
    /// Several queries share spans that stay in the processor's cache.
    private static final int SHARED_SPAN_BYTES = 256 << 10;
    /// Below this much arithmetic, waking other threads costs more than it saves.
    private static final int PARALLEL_BYTES = 1 << 20;

    private final Snapshot snapshot;
    private final Nearest nearest;
    private final @Nullable RowSource prefilter;
    private final Execution execution;
    private final VectorColumn column;
    private final Metric metric;
    private final int k;
    private @Nullable Iterator<Hits> results;

    ExactSearch(Snapshot snapshot, Nearest nearest, long offset, @Nullable RowSource prefilter, Execution execution) {
        super(Stream.ofNullable(prefilter).toList());
        this.snapshot = snapshot;
        this.nearest = nearest;
        this.prefilter = prefilter;
        this.execution = execution;
        column = VectorColumn.find(
                snapshot.schema().toArrow(), nearest.column(), nearest.vectors().getFirst().length);
        metric = column.metricOf(nearest);
        long wanted = Math.min(Limit.end(offset, nearest.k()), Math.max(1, snapshot.rowCount()));
        if (wanted > Nearest.MAX_RESULTS / queryCount()) {
            throw ErrorCode.LIMIT_EXCEEDED.error(
                    "k and the offset, over all query vectors, pass the limit of " + Nearest.MAX_RESULTS + " rows");
        }
        k = (int) wanted;
    }

    int queryCount() {
        return column.multi() ? 1 : nearest.vectors().size();
    }

    @Override
    @Nullable
    Hits produce() {
        if (results == null) {
            results = search().iterator();
        }
        return results.hasNext() ? results.next() : null;
    }

    private List<Hits> search() {
        Function<Span, BitSet> allowed = prefilter == null ? span -> span.live(snapshot) : collect(prefilter);
        int vectors = nearest.vectors().size();
        int spanBytes = vectors == 1 && !column.multi() ? SPAN_BYTES : SHARED_SPAN_BYTES;
        int spanRows = Math.clamp(spanBytes / column.vectorBytes(), 1, Lookups.BATCH_ROWS);
        Iterator<Span> spans = Span.cover(snapshot, spanRows);
        Supplier<@Nullable Span> nextSpan = () -> {
            synchronized (spans) {
                return spans.hasNext() ? spans.next() : null;
            }
        };
        // Every thread keeps its own nearest rows, so a very large k gets fewer threads.
        int threads = Math.clamp(4L * Nearest.MAX_RESULTS / ((long) k * queryCount()), 1, Workers.COUNT);
        var found = new TopK[snapshot.rowCount() * column.vectorBytes() < PARALLEL_BYTES / vectors ? 1 : threads][];
        var reading = new Reading(List.of(column.column()), snapshot, execution);
        Workers.forEach(found.length, thread -> {
            try (var searcher = new SpanSearcher(reading, column, metric, nearest, k, spanRows)) {
                for (Span span = nextSpan.get(); span != null; span = nextSpan.get()) {
                    searcher.search(span, allowed.apply(span));
                }
                found[thread] = searcher.found();
            }
        });
        return IntStream.range(0, queryCount())
                .mapToObj(query -> {
                    Arrays.stream(found).skip(1).forEach(other -> found[0][query].offerAll(other[query]));
                    return found[0][query].drain(query);
                })
                .toList();
    }

    private static Function<Span, BitSet> collect(RowSource rows) {
        var byFragment = new HashMap<Long, BitSet>();
        var current = new BitSet();
        long fragmentId = -1;
        for (Hits hits = rows.next(); hits != null; hits = rows.next()) {
            for (long address : hits.addresses()) {
                if (RowAddress.fragmentId(address) != fragmentId) {
                    fragmentId = RowAddress.fragmentId(address);
                    current = byFragment.computeIfAbsent(fragmentId, _ -> new BitSet());
                }
                current.set(RowAddress.offset(address));
            }
        }
        return span ->
                byFragment.getOrDefault(span.fragment().id(), new BitSet()).get(span.start(), span.end());
    }

    @Override
    String describe() {
        return "ExactSearch: column=%s, metric=%s, k=%d, queries=%d"
                .formatted(column.name(), metric.label(), k, queryCount());
    }
}
