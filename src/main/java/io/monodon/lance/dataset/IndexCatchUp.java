package io.monodon.lance.dataset;

import io.monodon.base.Execution;
import io.monodon.lance.index.Coverage;
import io.monodon.lance.index.IndexBuilders;
import io.monodon.lance.index.IndexRequest;
import io.monodon.lance.index.Segment;
import io.monodon.lance.table.Snapshot;
import io.monodon.lance.table.TableFragment;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.UUID;

/// Brings the rows that indexes lack into them, as one more segment each. The new segment also takes in every segment
/// that is not at least twice its size, so an index has a logarithmic number, and a row is rebuilt as many times.
public final class IndexCatchUp {
    /// A segment this small costs more to search apart than to rebuild.
    private static final int SMALL_ROWS = 4_096;

    private IndexCatchUp() {}

    /// Whether an index that we can build lacks rows.
    public static boolean isDue(Snapshot snapshot) {
        return Indexes.names(snapshot).stream()
                .anyMatch(name -> lagging(snapshot, name).isPresent());
    }

    /// An index that fails does not keep the others from catching up.
    public static Snapshot run(Dataset dataset, Execution execution, Indexes.Watcher watcher) {
        RuntimeException failure = null;
        for (String name : Indexes.names(dataset.latest())) {
            try {
                Snapshot read = dataset.latest();
                lagging(read, name).ifPresent(request -> extend(dataset, read, request, execution, watcher));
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

    private static Optional<IndexRequest> lagging(Snapshot snapshot, String name) {
        List<Segment> segments = Indexes.segments(snapshot, name);
        return segments.isEmpty() || Coverage.of(snapshot, segments).uncoveredRows() == 0
                ? Optional.empty()
                : IndexBuilders.recover(segments.getFirst());
    }

    private static void extend(
            Dataset dataset, Snapshot read, IndexRequest request, Execution execution, Indexes.Watcher watcher) {
        List<Segment> before = Indexes.segments(read, request.name());
        Coverage coverage = Coverage.of(read, before);
        var kept = new ArrayList<>(coverage.segments());
        kept.sort(Comparator.comparingLong(Segment::liveRows).reversed());
        var fragments = new ArrayList<>(coverage.uncovered());
        long rows = coverage.uncoveredRows();
        while (!kept.isEmpty() && kept.getLast().liveRows() < Math.max(SMALL_ROWS, 2 * rows)) {
            rows += kept.getLast().liveRows();
            fragments.addAll(kept.removeLast().fragments());
        }
        fragments.sort(Comparator.comparingLong(TableFragment::id));
        var segment = NewSegment.build(request, read, fragments, kept, execution, watcher);
        segment.commit(dataset, latest -> {
            List<Segment> now = Indexes.segments(latest, request.name());
            // Otherwise it was dropped, replaced or extended meanwhile.
            boolean same = !now.isEmpty() && uuids(before).containsAll(uuids(now));
            return Optional.of(now.stream()
                            .filter(other -> !uuids(kept).contains(other.uuid()))
                            .toList())
                    .filter(_ -> same);
        });
    }

    private static List<UUID> uuids(List<Segment> segments) {
        return segments.stream().map(Segment::uuid).toList();
    }
}
