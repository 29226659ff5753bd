package io.monodon.lance.query;

import io.monodon.base.Workers;
import io.monodon.lance.index.vector.SegmentSearch;
import io.monodon.lance.kernel.Metric;
import io.monodon.lance.kernel.TopK;
import io.monodon.lance.table.TableFragment;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Measures rows by their stored vectors.
record ExactSearch(Reading reading, VectorColumn column, Metric metric, Nearest nearest, int k) {
    /// Large enough to stream from memory, and small enough for the cores to finish together.
    private static final int SPAN_BYTES = 2 << 20;
    /// Several queries share spans that stay in the processor's cache.
    private static final int SHARED_SPAN_BYTES = 256 << 10;
    /// Below this much arithmetic, waking other threads costs more than it saves.
    private static final int PARALLEL_BYTES = 1 << 20;

    /// Measures every allowed row of some fragments, on all cores and once for all queries.
    TopK[] scan(List<TableFragment> fragments, @Nullable AllowedRows allowed) {
        int vectors = nearest.vectors().size();
        int queries = column.multi() ? 1 : vectors;
        if (fragments.isEmpty()) {
            return Stream.generate(() -> new TopK(k)).limit(queries).toArray(TopK[]::new);
        }
        int spanBytes = vectors == 1 && !column.multi() ? SPAN_BYTES : SHARED_SPAN_BYTES;
        int spanRows = Math.clamp(spanBytes / column.vectorBytes(), 1, Lookups.BATCH_ROWS);
        List<Span> spans = Span.cover(fragments, spanRows).toList();
        // Every thread keeps its own nearest rows, so a very large k gets fewer threads.
        int threads = Math.clamp(4L * Nearest.MAX_RESULTS / ((long) k * queries), 1, Workers.COUNT);
        long rows = fragments.stream().mapToLong(TableFragment::liveRows).sum();
        List<SpanSearcher> searchers = Stream.generate(
                        () -> new SpanSearcher(reading, column, metric, nearest, k, spanRows))
                .limit(rows * column.vectorBytes() < PARALLEL_BYTES / vectors ? 1 : threads)
                .toList();
        try {
            Workers.forEach(spans.size(), searchers, (searcher, i) -> {
                Span span = spans.get(i);
                searcher.search(span, allowed == null ? span.live(reading.snapshot()) : allowed.in(span));
            });
        } finally {
            searchers.forEach(SpanSearcher::close);
        }
        TopK[] found = searchers.getFirst().found();
        for (SpanSearcher other : searchers.subList(1, searchers.size())) {
            for (int query = 0; query < queries; query++) {
                found[query].offerAll(other.found()[query]);
            }
        }
        return found;
    }

    /// This search for one of its queries.
    ExactSearch only(int query) {
        return column.multi() ? this : new ExactSearch(reading, column, metric, nearest.only(query), k);
    }

    /// Measures an index's candidates for a search of one query.
    final class Refiner implements SegmentSearch.Measure {
        private final TopK found = new TopK(k);
        private final float bar;

        Refiner(float bar) {
            this.bar = Math.min(bar, nearest.highest());
        }

        @Override
        public TopK.Ranked measure(long[] addresses) {
            int step = Math.clamp(Math.min(addresses.length, SPAN_BYTES / column.vectorBytes()), 1, Lookups.BATCH_ROWS);
            try (var searcher =
                    new SpanSearcher(reading, column, metric, nearest.unbounded(), addresses.length, step)) {
                searcher.search(addresses);
                TopK all = searcher.found()[0];
                found.offerWithin(all, nearest.lowest(), nearest.highest());
                return all.drain();
            }
        }

        @Override
        public float bar() {
            return Math.min(bar, found.bar());
        }

        TopK found() {
            return found;
        }
    }
}
