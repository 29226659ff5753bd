package io.monodon.lance.dataset.indexing;

import io.monodon.base.Execution;
import io.monodon.base.Progress;
import io.monodon.lance.dataset.Dataset;
import io.monodon.lance.dataset.Fragments;
import io.monodon.lance.index.Coverage;
import io.monodon.lance.index.IndexBuilder;
import io.monodon.lance.index.IndexRequest;
import io.monodon.lance.index.Segment;
import io.monodon.lance.table.Snapshot;
import io.monodon.lance.table.TableFragment;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;

/// Brings the rows that indexes lack into them, as one more segment each, once they are too many to scan. The new
/// segment also takes in every segment that is not at least twice its size, so an index has a logarithmic number, and a
/// row is rebuilt as many times.
///
/// Lance joins the answers of an index's segments without asking which covers a row, so no row may be in two. A row
/// that was updated or compacted therefore joins only when the segment with its old entry is rebuilt.
public final class IndexCatchUp {
    /// A segment this small costs more to search apart than to rebuild.
    private static final int SMALL_ROWS = 4_096;
    /// Segments are rebuilt unasked once one of their rows in this many has moved.
    private static final int MOVED_ONE_IN = 16;

    /// Where entries are large they wait longer, so that a moved row causes about this much to be written.
    private static final long BYTES_FOR_A_MOVE = 6 << 10;

    private IndexCatchUp() {}

    /// The fragments of a new segment, and the segments that stay beside it.
    private record Plan(IndexRequest request, List<TableFragment> fragments, List<Segment> kept) {}

    /// Whether [#run] has anything to do.
    public static boolean isDue(Snapshot snapshot, boolean everyRow) {
        return Indexes.names(snapshot).stream()
                .anyMatch(name -> plan(snapshot, name, everyRow).isPresent());
    }

    /// An index that fails does not keep the others from catching up.
    ///
    /// @param everyRow whether to build or rebuild a segment even for a few rows
    public static Snapshot run(Dataset dataset, boolean everyRow, Execution execution, Progress progress) {
        RuntimeException failure = null;
        for (String name : Indexes.names(dataset.latest())) {
            try {
                Snapshot read = dataset.latest();
                plan(read, name, everyRow).ifPresent(plan -> extend(dataset, read, plan, execution, progress));
            } catch (RuntimeException e) {
                execution.cancellation().check();
                failure = e;
            }
        }
        if (failure != null) {
            throw failure;
        }
        return dataset.latest();
    }

    /// Builds an index anew with its own settings, so that nothing learnt from earlier rows remains. Returns false for
    /// a kind that the server cannot build.
    public static boolean retrain(Dataset dataset, String name, Execution execution, Progress progress) {
        Snapshot read = dataset.latest();
        Optional<IndexRequest> request =
                Indexes.segments(read, name).stream().findFirst().flatMap(IndexBuilders::recover);
        request.ifPresent(same -> NewSegment.build(same, read, read.fragments(), List.of(), execution, progress)
                .commit(
                        dataset,
                        latest -> Optional.of(Indexes.segments(latest, name))
                                // Otherwise it was dropped or replaced meanwhile.
                                .filter(now -> !now.isEmpty()
                                        && IndexBuilders.recover(now.getFirst()).equals(request))));
        return request.isPresent();
    }

    private static Optional<Plan> plan(Snapshot snapshot, String name, boolean everyRow) {
        List<Segment> segments = Indexes.segments(snapshot, name);
        Coverage coverage = Coverage.of(snapshot, segments);
        var kept = new ArrayList<>(coverage.segments());
        long moved = coverage.uncoveredRows() - Fragments.liveRows(outside(kept, snapshot, coverage));
        List<Segment> holders = kept.stream()
                .filter(segment -> coverage.uncovered().stream().anyMatch(segment::mayHoldRowsOf))
                .toList();
        long held = holders.stream().mapToLong(Segment::liveRows).sum();
        long heldBytes = holders.stream().mapToLong(Segment::byteSize).sum();
        boolean paid = held < MOVED_ONE_IN * moved && (heldBytes < BYTES_FOR_A_MOVE * moved || held < 2 * moved);
        if (moved > 0 && (everyRow || paid || held < SMALL_ROWS)) {
            kept.removeAll(holders);
        }
        boolean outdated = kept.removeAll(IndexBuilders.outdated(kept));
        List<TableFragment> outside = outside(kept, snapshot, coverage);
        List<TableFragment> joining = outside.stream()
                .filter(Set.copyOf(coverage.uncovered())::contains)
                .toList();
        long rows = Fragments.liveRows(outside);
        if (segments.isEmpty() || rows == 0 || (!everyRow && !outdated && Coverage.isShort(joining))) {
            return Optional.empty();
        }
        kept.sort(Comparator.comparingLong(Segment::liveRows).reversed());
        while (!kept.isEmpty() && kept.getLast().liveRows() < Math.max(SMALL_ROWS, 2 * rows)) {
            rows += kept.removeLast().liveRows();
        }
        return IndexBuilders.recover(segments.getFirst())
                .map(request -> new Plan(request, outside(kept, snapshot, coverage), kept));
    }

    /// The fragments that can go into a new segment beside those that are kept.
    private static List<TableFragment> outside(List<Segment> kept, Snapshot snapshot, Coverage coverage) {
        var uncovered = new HashSet<>(coverage.uncovered());
        return snapshot.fragments().stream()
                .filter(fragment -> kept.stream()
                        .noneMatch(segment -> uncovered.contains(fragment)
                                ? segment.mayHoldRowsOf(fragment)
                                : segment.covers(fragment)))
                .toList();
    }

    private static void extend(Dataset dataset, Snapshot read, Plan plan, Execution execution, Progress progress) {
        String name = plan.request().name();
        List<UUID> before = uuids(Indexes.segments(read, name));
        List<UUID> kept = uuids(plan.kept());
        NewSegment segment;
        try {
            segment = NewSegment.build(plan.request(), read, plan.fragments(), plan.kept(), execution, progress);
        } catch (IndexBuilder.UnlikeSiblings _) {
            extend(dataset, read, new Plan(plan.request(), read.fragments(), List.of()), execution, progress);
            return;
        }
        segment.commit(dataset, latest -> {
            List<Segment> now = Indexes.segments(latest, name);
            // Otherwise it was dropped, replaced or extended meanwhile.
            boolean same = !now.isEmpty() && before.containsAll(uuids(now));
            return Optional.of(now.stream()
                            .filter(other -> !kept.contains(other.uuid()))
                            .toList())
                    .filter(_ -> same);
        });
    }

    private static List<UUID> uuids(List<Segment> segments) {
        return segments.stream().map(Segment::uuid).toList();
    }
}
