package io.monodon.lance.query;

import static java.util.Objects.requireNonNull;

import io.monodon.base.ErrorCode;
import io.monodon.base.Execution;
import io.monodon.base.Workers;
import io.monodon.lance.index.Coverage;
import io.monodon.lance.index.IndexedColumn;
import io.monodon.lance.index.Segment;
import io.monodon.lance.index.vector.Effort;
import io.monodon.lance.index.vector.LiveRecall;
import io.monodon.lance.index.vector.SegmentSearch;
import io.monodon.lance.index.vector.VectorIndexBuilder;
import io.monodon.lance.kernel.Metric;
import io.monodon.lance.kernel.TopK;
import io.monodon.lance.table.Snapshot;
import io.monodon.lance.table.TableFragment;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Finds the nearest rows. An index proposes candidates among the rows that it covers, and those and all other rows
/// are measured exactly, so distances and ties do not depend on the index. It gives one [Hits] for each query that
/// finds any.
final class VectorSearch extends RowSource {
    private final Nearest nearest;
    private final @Nullable RowSource prefilter;
    private final Execution execution;
    private final VectorColumn column;
    private final ExactSearch exact;
    private final List<SegmentSearch> segments = new ArrayList<>();
    private final List<TableFragment> scanned = new ArrayList<>();
    private final Consumer<RecallSample> samples;
    private final Effort effort;

    /// Null unless the search leaves its effort to an index.
    private final @Nullable LiveRecall recall;

    private @Nullable Iterator<Hits> results;

    /// @param visible the version, which if it hides rows needs a `prefilter` of those that are left
    VectorSearch(
            Snapshot visible,
            Nearest nearest,
            long offset,
            @Nullable RowSource prefilter,
            Consumer<RecallSample> samples,
            Execution execution) {
        super(Stream.ofNullable(prefilter).toList());
        this.nearest = nearest;
        this.prefilter = prefilter;
        this.samples = samples;
        this.execution = execution;
        column = VectorColumn.find(
                visible.schema().toArrow(), nearest.column(), nearest.vectors().getFirst().length);
        visible.checkClear(column.column().path().getFirst());
        // An index must know how few of its rows are allowed, to search deep enough.
        Snapshot snapshot = visible.whole();
        Metric named = column.metricOf(nearest);
        long wanted = Math.min(Limit.end(offset, nearest.k()), Math.max(1, visible.rowCount()));
        if (wanted > Nearest.MAX_RESULTS / queryCount()) {
            throw ErrorCode.LIMIT_EXCEEDED.error(
                    "k and the offset, over all query vectors, pass the limit of " + Nearest.MAX_RESULTS + " rows");
        }
        int fieldId = fieldIdOf(snapshot, column);
        Metric metric = nearest.metric() == null ? usualMetric(snapshot, column) : named;
        Optional<Coverage> coverage = nearest.options().bypass()
                ? Optional.empty()
                : Coverage.best(snapshot, fieldId, segment -> metricOf(segment).equals(Optional.of(metric)));
        exact = new ExactSearch(
                Reading.of(List.of(column.column()), snapshot, execution), column, metric, nearest, (int) wanted);
        // An index finds the nearest rows, and a lower bound may exclude every one of them.
        boolean bounded = nearest.lowerBound() != null && (nearest.lowest() > 0 || metric == Metric.DOT);
        recall = coverage.filter(_ -> !bounded
                        && !nearest.options().isTuned()
                        && nearest.options().chosenEffort() == null)
                .map(found -> LiveRecall.of(found.segments()))
                .orElse(null);
        effort = recall == null ? nearest.options().effort() : recall.effort();
        if (coverage.isEmpty()) {
            scanned.addAll(snapshot.fragments());
            return;
        }
        for (Segment segment : coverage.get().segments()) {
            segments.add(new SegmentSearch(
                    segment, exact.k(), column.multi(), nearest.options().with(effort)));
        }
        // Small writes join no index for long, so even a search of the index alone must find them.
        coverage.get().uncovered().stream()
                .filter(fragment -> !nearest.options().indexedOnly() || Coverage.isShort(List.of(fragment)))
                .forEach(scanned::add);
        scanInstead(search -> bounded
                || effort.equals(Effort.EXACT)
                || search.isTooDeep(nearest.vectors().size()));
    }

    /// A search that names no metric takes that of the column's index, even if that is bypassed, covers no row or
    /// cannot be read here.
    static Metric usualMetric(Snapshot snapshot, VectorColumn column) {
        int fieldId = fieldIdOf(snapshot, column);
        return Segment.all(snapshot).stream()
                .filter(segment -> segment.isOn(fieldId))
                .flatMap(segment -> VectorIndexBuilder.metricOf(segment).stream())
                .findFirst()
                .orElse(column.plainMetric());
    }

    private static int fieldIdOf(Snapshot snapshot, VectorColumn column) {
        return IndexedColumn.at(column.column().path(), snapshot.schema())
                .orElseThrow()
                .field()
                .id();
    }

    private Optional<Metric> metricOf(Segment segment) {
        return SegmentSearch.metricOf(segment, column.dimension());
    }

    private void scanInstead(Predicate<SegmentSearch> which) {
        List<SegmentSearch> unused = segments.stream().filter(which).toList();
        unused.forEach(search -> scanned.addAll(search.segment().fragments()));
        segments.removeAll(unused);
    }

    Effort effort() {
        return effort;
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
        AllowedRows allowed = prefilter == null ? null : new AllowedRows(prefilter);
        scanInstead(search -> allowed != null
                && search.isNarrow(allowed.countIn(search.segment().fragments())));
        TopK[] found = exact.scan(scanned, allowed);
        for (SegmentSearch segment : segments) {
            Workers.forEach(
                    found.length, query -> found[query].offerAll(search(segment, query, found[query].bar(), allowed)));
        }
        List<Hits> hits = IntStream.range(0, found.length)
                .mapToObj(query -> {
                    TopK.Ranked ranked = found[query].drain();
                    return new Hits(ranked.addresses(), ranked.distances(), query, SystemColumns.DISTANCE);
                })
                .toList();
        if (recall != null && recall.isDue() && (!segments.isEmpty() || effort.equals(Effort.EXACT))) {
            Hits one = hits.get(ThreadLocalRandom.current().nextInt(hits.size()));
            var fragments = new ArrayList<>(scanned);
            segments.forEach(segment -> fragments.addAll(segment.segment().fragments()));
            samples.accept(new RecallSample(
                    recall, exact.only(one.query()), fragments, allowed, effort, requireNonNull(one.distances())));
        }
        return hits;
    }

    /// @param bar the distance that a row must beat for all that the other rows show
    private TopK search(SegmentSearch segment, int query, float bar, @Nullable AllowedRows allowed) {
        ExactSearch own = exact.only(query);
        var refiner = own.new Refiner(bar);
        return segment.search(
                        own.nearest().vectors(),
                        allowed == null ? null : allowed::test,
                        refiner,
                        segments.size(),
                        execution)
                ? refiner.found()
                : own.scan(segment.segment().fragments(), allowed)[0];
    }

    @Override
    String describe() {
        String search = "column=%s, metric=%s, k=%d, queries=%d"
                .formatted(column.name(), exact.metric().label(), exact.k(), queryCount());
        return segments.isEmpty()
                ? "ExactSearch: " + search
                : "IndexSearch: %s, segments=%s, scanned_fragments=%d"
                        .formatted(
                                search,
                                segments.stream().map(SegmentSearch::describe).toList(),
                                scanned.size());
    }
}
