package io.monodon.lance.query;

import io.monodon.arrow.RowRanges;
import io.monodon.arrow.Slots;
import io.monodon.base.Execution;
import io.monodon.lance.file.page.PlainRows;
import io.monodon.lance.kernel.Metric;
import io.monodon.lance.kernel.Rows;
import io.monodon.lance.kernel.Scorer;
import io.monodon.lance.kernel.TopK;
import io.monodon.lance.table.TableFragment;
import io.monodon.lance.table.rowids.RowAddress;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.arrow.vector.FieldVector;
import org.jspecify.annotations.Nullable;

/// One thread's share of an exact search. It scores vectors where they lie in the file when it can. Null vectors and
/// distances that are NaN are left out.
final class SpanSearcher implements AutoCloseable {
    private final Reading reading;
    private final VectorColumn column;
    private final List<Scorer> scorers;
    private final TopK[] found;
    private final float lowest;
    private final float highest;
    /// For each row being scored, its place in the memory that holds it and its offset in the fragment.
    private final int[] picks;
    private final int[] offsets;
    private final float[] distances;
    private @Nullable FragmentColumns open;

    SpanSearcher(Reading reading, VectorColumn column, Metric metric, Nearest nearest, int k, int spanRows) {
        this.reading = reading;
        this.column = column;
        scorers = nearest.vectors().stream()
                .map(vector -> Scorer.of(metric, column.element(), vector))
                .toList();
        found = new TopK[column.multi() ? 1 : scorers.size()];
        Arrays.setAll(found, _ -> new TopK(k));
        lowest = nearest.lowest();
        highest = nearest.highest();
        picks = new int[spanRows];
        offsets = new int[spanRows];
        distances = new float[spanRows];
    }

    TopK[] found() {
        return found;
    }

    /// Scores the allowed rows, which are counted from the span's start.
    void search(Span span, BitSet allowed) {
        if (allowed.isEmpty()) {
            return;
        }
        FragmentColumns columns = columnsOf(span.fragment());
        List<String> path = column.column().path();
        Optional<List<PlainRows>> runs = column.multi() || path.size() > 1
                ? Optional.empty()
                : columns.column(path.getFirst()).inPlace(span.start(), span.end());
        if (runs.isPresent()) {
            runs.get().forEach(run -> scoreInPlace(span, allowed, run));
            return;
        }
        long step = Math.max(1, Lookups.BATCH_BYTES / columns.bytesPerRow());
        for (int row = allowed.nextSetBit(0); row >= 0; ) {
            var rows = new RowRanges.Builder();
            for (int count = 0; row >= 0 && count < step; row = allowed.nextSetBit(row + 1)) {
                offsets[count++] = span.start() + row;
                rows.add(span.start() + row);
            }
            scoreCopies(columns, rows.build());
        }
    }

    /// Scores the rows at ascending addresses.
    void search(long[] addresses) {
        for (int next = 0; next < addresses.length; ) {
            long fragmentId = RowAddress.fragmentId(addresses[next]);
            var rows = new RowRanges.Builder();
            for (int count = 0;
                    count < offsets.length
                            && next < addresses.length
                            && RowAddress.fragmentId(addresses[next]) == fragmentId;
                    next++) {
                // An index may list a row twice.
                if (next == 0 || addresses[next] != addresses[next - 1]) {
                    offsets[count++] = RowAddress.offset(addresses[next]);
                    rows.add(RowAddress.offset(addresses[next]));
                }
            }
            scoreCopies(columnsOf(reading.snapshot().fragment(fragmentId)), rows.build());
        }
    }

    private FragmentColumns columnsOf(TableFragment fragment) {
        if (open == null || open.fragment().id() != fragment.id()) {
            close();
            open = new FragmentColumns(reading, fragment);
        }
        return open;
    }

    private void scoreInPlace(Span span, BitSet allowed, PlainRows run) {
        int first = (int) run.firstRow() - span.start();
        int count = 0;
        int last = first + run.rowCount();
        for (int row = allowed.nextSetBit(first); row >= 0 && row < last; row = allowed.nextSetBit(row)) {
            for (int end = Math.min(last, allowed.nextClearBit(row)); row < end; row++) {
                picks[count] = row - first;
                offsets[count++] = span.start() + row;
            }
        }
        score(span.fragment(), new Rows(run.values(), run.stride(), picks, count));
    }

    private void scoreCopies(FragmentColumns fragment, RowRanges rows) {
        Execution execution = reading.execution();
        try (var columns = new LazyColumns(rows.rowCount(), name -> fragment.read(name, rows), execution);
                FieldVector vector =
                        columns.input().vector(column.column(), column.column().type(), execution.allocator())) {
            var values = new Slots(vector);
            int count = 0;
            for (int row = 0; row < rows.rowCount(); row++) {
                if (!values.isNull(row)) {
                    picks[count] = row;
                    offsets[count++] = offsets[row];
                }
            }
            if (column.multi()) {
                for (int i = 0; i < count; i++) {
                    distances[i] = sumOfNearest(values, picks[i]);
                }
                offer(found[0], fragment.fragment(), count);
            } else {
                score(
                        fragment.fragment(),
                        new Rows(values.children().getFirst().data(), column.vectorBytes(), picks, count));
            }
        }
    }

    private void score(TableFragment fragment, Rows rows) {
        for (int query = 0; query < found.length; query++) {
            reading.execution().cancellation().check();
            scorers.get(query).score(rows, distances);
            offer(found[query], fragment, rows.count());
        }
    }

    /// A multivector's distance: the sum, over the query's vectors, of the distance to the nearest of its own.
    private float sumOfNearest(Slots lists, int row) {
        reading.execution().cancellation().check();
        Slots vectors = lists.children().getFirst();
        int[] present = IntStream.range((int) lists.start(row), (int) lists.start(row + 1))
                .filter(i -> !vectors.isNull(i))
                .toArray();
        var rows = new Rows(vectors.children().getFirst().data(), column.vectorBytes(), present, present.length);
        var each = new float[present.length];
        float sum = 0;
        for (Scorer scorer : scorers) {
            scorer.score(rows, each);
            float least = Float.NaN;
            for (float distance : each) {
                least = Float.isNaN(least) || distance < least ? distance : least;
            }
            sum += least;
        }
        return sum;
    }

    private void offer(TopK nearest, TableFragment fragment, int count) {
        float bar = Math.min(highest, nearest.bar());
        for (int i = 0; i < count; i++) {
            float distance = distances[i];
            if (distance <= bar && distance >= lowest) {
                nearest.offer(
                        distance,
                        reading.snapshot().rowIds(fragment).get(offsets[i]),
                        RowAddress.of(fragment.id(), offsets[i]));
                bar = Math.min(highest, nearest.bar());
            }
        }
    }

    @Override
    public void close() {
        if (open != null) {
            open.close();
            open = null;
        }
    }
}
