package io.monodon.lance.query;

import io.monodon.base.ErrorCode;
import io.monodon.base.Execution;
import io.monodon.base.Workers;
import io.monodon.lance.index.Coverage;
import io.monodon.lance.index.IndexedColumn;
import io.monodon.lance.index.Segment;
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
    private @Nullable Iterator<Hits> results;

    VectorSearch(Snapshot snapshot, Nearest nearest, long offset, @Nullable RowSource prefilter, Execution execution) {
        super(Stream.ofNullable(prefilter).toList());
        this.nearest = nearest;
        this.prefilter = prefilter;
        this.execution = execution;
        column = VectorColumn.find(
                snapshot.schema().toArrow(), nearest.column(), nearest.vectors().getFirst().length);
        Metric usual = column.metricOf(nearest);
        long wanted = Math.min(Limit.end(offset, nearest.k()), Math.max(1, snapshot.rowCount()));
        if (wanted > Nearest.MAX_RESULTS / queryCount()) {
            throw ErrorCode.LIMIT_EXCEEDED.error(
                    "k and the offset, over all query vectors, pass the limit of " + Nearest.MAX_RESULTS + " rows");
        }
        int fieldId = IndexedColumn.at(column.column().path(), snapshot.schema())
                .orElseThrow()
                .field()
                .id();
        Metric metric =
                nearest.metric() == null ? indexedMetric(snapshot, fieldId).orElse(usual) : usual;
        Optional<Coverage> coverage = nearest.options().bypass()
                ? Optional.empty()
                : Coverage.best(snapshot, fieldId, segment -> metricOf(segment).equals(Optional.of(metric)));
        exact = new ExactSearch(
                new Reading(List.of(column.column()), snapshot, execution), column, metric, nearest, (int) wanted);
        if (coverage.isEmpty()) {
            scanned.addAll(snapshot.fragments());
            return;
        }
        coverage.get()
                .segments()
                .forEach(segment ->
                        segments.add(new SegmentSearch(segment, exact.k(), column.multi(), nearest.options())));
        if (!nearest.options().indexedOnly()) {
            scanned.addAll(coverage.get().uncovered());
        }
        // An index finds the nearest rows, and a lower bound may exclude every one of them.
        Float lowest = nearest.lowerBound();
        boolean bounded = lowest != null && (lowest > 0 || metric == Metric.DOT);
        scanInstead(search -> bounded
                || search.isUnreliable()
                || search.isTooDeep(nearest.vectors().size()));
    }

    /// A search that names no metric takes that of the column's index, even if that is bypassed, covers no row or
    /// cannot be read here.
    private static Optional<Metric> indexedMetric(Snapshot snapshot, int fieldId) {
        return Segment.all(snapshot).stream()
                .filter(segment -> segment.stored().getFieldIdsList().equals(List.of(fieldId)))
                .flatMap(segment -> VectorIndexBuilder.metricOf(segment).stream())
                .findFirst();
    }

    private Optional<Metric> metricOf(Segment segment) {
        return SegmentSearch.metricOf(segment, column.dimension());
    }

    private void scanInstead(Predicate<SegmentSearch> which) {
        List<SegmentSearch> unused = segments.stream().filter(which).toList();
        unused.forEach(search -> scanned.addAll(search.segment().fragments()));
        segments.removeAll(unused);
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
            Workers.forEach(found.length, query -> {
                Nearest one = column.multi() ? nearest : nearest.only(query);
                long[] candidates =
                        segment.candidates(one.vectors(), allowed == null ? null : allowed::test, execution);
                found[query].offerAll(exact.refine(one, candidates));
            });
        }
        return IntStream.range(0, found.length)
                .mapToObj(query -> {
                    TopK.Ranked ranked = found[query].drain();
                    return new Hits(ranked.addresses(), ranked.distances(), query);
                })
                .toList();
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
