package io.monodon.lance.index;

import io.monodon.lance.table.Snapshot;
import io.monodon.lance.table.TableFragment;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/// The segments of one index that a query can use, and the fragments that it must scan besides.
///
/// @param segments those that answer for at least one fragment, no two for the same
public record Coverage(List<Segment> segments, List<TableFragment> uncovered) {
    /// A segment has files of its own, some with a copy of the index's model. Fewer rows than this cost less to scan.
    private static final int SHORT_ROWS = 1_024;

    private static final long SHORT_BYTES = 16 << 20;

    /// Whether some fragments are so little to scan that the server leaves them out of an index.
    public static boolean isShort(List<TableFragment> fragments) {
        return fragments.stream().mapToLong(TableFragment::liveRows).sum() < SHORT_ROWS
                && fragments.stream()
                                .mapToDouble(fragment -> (double) fragment.byteSize()
                                        * fragment.liveRows()
                                        / Math.max(1, fragment.physicalRows()))
                                .sum()
                        < SHORT_BYTES;
    }

    /// Of the indexes on a field whose segments the caller can read, the one that leaves the fewest rows to scan.
    public static Optional<Coverage> best(Snapshot snapshot, int fieldId, Predicate<Segment> readable) {
        return Segment.all(snapshot).stream()
                .filter(segment -> segment.isOn(fieldId)
                        && snapshot.fragments().stream().anyMatch(segment::covers)
                        && readable.test(segment))
                .collect(Collectors.groupingBy(Segment::name, TreeMap::new, Collectors.toList()))
                .values()
                .stream()
                .map(segments -> of(snapshot, segments))
                .min(Comparator.comparingLong(Coverage::uncoveredRows));
    }

    /// A segment that overlaps an earlier one is left out, so that no row is found twice.
    public static Coverage of(Snapshot snapshot, List<Segment> candidates) {
        var uncovered = new LinkedHashSet<>(snapshot.fragments());
        var segments = new ArrayList<Segment>();
        for (Segment segment : candidates) {
            List<TableFragment> fragments = segment.fragments();
            if (!fragments.isEmpty() && uncovered.containsAll(fragments)) {
                fragments.forEach(uncovered::remove);
                segments.add(segment);
            }
        }
        return new Coverage(segments, List.copyOf(uncovered));
    }

    public long uncoveredRows() {
        return uncovered.stream().mapToLong(TableFragment::liveRows).sum();
    }
}
