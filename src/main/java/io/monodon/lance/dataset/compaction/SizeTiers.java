package io.monodon.lance.dataset.compaction;

import io.monodon.lance.dataset.Fragments;
import io.monodon.lance.index.Segment;
import io.monodon.lance.table.DictionaryKeys;
import io.monodon.lance.table.FragmentWriter;
import io.monodon.lance.table.Snapshot;
import io.monodon.lance.table.TableFragment;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/// Chooses small fragments to merge. Unasked, a merge must put each row into a fragment several times the size of the
/// one that it left, so a row is rewritten a logarithmic number of times, and a table keeps a few fragments of each
/// size.
public final class SizeTiers {
    /// Eight fragments of about one size are enough.
    private static final int GROWTH = 7;

    private static final long LIGHT_BYTES = 32 << 20;

    /// So many fragments make a manifest large enough that a table under writes should not wait.
    private static final int TOO_MANY = 24;

    /// Up to this many, only neighbours are merged, which keeps the rows in their order.
    private static final int MOST_IN_ORDER = 40;

    private final Snapshot snapshot;
    private final int targetRows;
    private final CompactionPlan.Effort effort;
    private final List<Segment> segments;

    SizeTiers(Snapshot snapshot, int targetRows, CompactionPlan.Effort effort) {
        this.snapshot = snapshot;
        this.targetRows = targetRows;
        this.effort = effort;
        segments = Segment.all(snapshot);
    }

    /// Whether a table has so many fragments that a light merge could take that one should run at once.
    public static boolean isUrgent(Snapshot snapshot) {
        return snapshot.fragments().stream()
                        .filter(fragment -> fragment.byteSize() <= LIGHT_BYTES / GROWTH)
                        .count()
                >= TOO_MANY;
    }

    /// Fragments are merged only if the same index segments cover them, so that the coverage can follow the rows.
    ///
    /// @param moved whether a segment has old entries for its rows, which would keep new rows out of the index too
    private record Kind(List<Boolean> covered, boolean moved) {}

    private boolean mergesAll() {
        return effort == CompactionPlan.Effort.QUIET || effort == CompactionPlan.Effort.FULL;
    }

    private Kind kindOf(TableFragment fragment) {
        return new Kind(
                segments.stream().map(segment -> segment.covers(fragment)).toList(),
                !mergesAll()
                        && segments.stream()
                                .anyMatch(segment -> !segment.covers(fragment) && segment.mayHoldRowsOf(fragment)));
    }

    List<List<TableFragment>> among(Predicate<TableFragment> movable) {
        if (mergesAll()) {
            return all(movable);
        }
        List<TableFragment> small = snapshot.fragments().stream()
                .filter(movable)
                .filter(fragment -> isSmall(fragment) && size(fragment) <= mostBytes() / 2)
                .toList();
        var groups = new ArrayList<List<TableFragment>>();
        small.stream()
                .collect(Collectors.groupingBy(this::kindOf, LinkedHashMap::new, Collectors.toList()))
                .forEach((kind, alike) -> {
                    if (effort != CompactionPlan.Effort.UNINDEXED) {
                        groups.addAll(tiers(alike, small.size() > MOST_IN_ORDER));
                    } else if (!kind.moved && !kind.covered.contains(true)) {
                        groups.addAll(packed(alike));
                    }
                });
        return groups;
    }

    private List<List<TableFragment>> tiers(List<TableFragment> alike, boolean bySize) {
        var rest = new ArrayList<>(alike);
        if (bySize) {
            rest.sort(Comparator.comparingLong(this::size).reversed());
        }
        var groups = new ArrayList<List<TableFragment>>();
        for (int count = worthMerging(rest.reversed()); count > 0; count = worthMerging(rest.reversed())) {
            List<TableFragment> last = rest.subList(rest.size() - count, rest.size());
            groups.add(last.stream()
                    .sorted(Comparator.comparingLong(TableFragment::id))
                    .toList());
            last.clear();
        }
        return groups;
    }

    /// The most of the first fragments that fit one and grow enough by it.
    private int worthMerging(List<TableFragment> fragments) {
        var bin = new Bin();
        long largest = 0;
        long total = 0;
        int best = 0;
        for (TableFragment fragment : fragments) {
            if (!bin.tryAdd(fragment)) {
                break;
            }
            largest = Math.max(largest, size(fragment));
            total += size(fragment);
            // A fragment that is over half full is never merged again, so less growth is enough for that.
            boolean last = bin.rows > targetRows / 2 || bin.bytes > FragmentWriter.FULL_BYTES / 2;
            if (2 * total >= (last ? 3 : 2 * GROWTH) * largest) {
                best = bin.fragments.size();
            }
        }
        return best;
    }

    private long size(TableFragment fragment) {
        return Math.max(1, Fragments.bytes(snapshot, fragment));
    }

    /// Every run of neighbours that are small or have deleted rows to drop.
    private List<List<TableFragment>> all(Predicate<TableFragment> movable) {
        var runs = new ArrayList<List<TableFragment>>();
        var open = new HashMap<Kind, List<TableFragment>>();
        for (TableFragment fragment : snapshot.fragments()) {
            if (movable.test(fragment) && (isSmall(fragment) || hasRowsToDrop(fragment))) {
                open.computeIfAbsent(kindOf(fragment), _ -> {
                            runs.add(new ArrayList<>());
                            return runs.getLast();
                        })
                        .add(fragment);
            } else {
                open.clear();
            }
        }
        return runs.stream().flatMap(run -> packed(run).stream()).toList();
    }

    /// The fragments in as few groups as keep their order.
    private List<List<TableFragment>> packed(List<TableFragment> fragments) {
        var bins = new ArrayList<Bin>();
        for (TableFragment fragment : fragments) {
            if (bins.isEmpty() || !bins.getLast().tryAdd(fragment)) {
                bins.add(new Bin());
                bins.getLast().tryAdd(fragment);
            }
        }
        return bins.stream()
                .map(bin -> bin.fragments)
                .filter(group -> group.size() > 1 || (mergesAll() && hasRowsToDrop(group.getFirst())))
                .toList();
    }

    /// Whether over a tenth of its rows were deleted since it was written.
    private boolean hasRowsToDrop(TableFragment fragment) {
        return fragment.physicalRows() - rowsOf(fragment) > fragment.physicalRows() / 10;
    }

    private boolean isSmall(TableFragment fragment) {
        int full = snapshot.blankRows(fragment) > 0 ? Math.min(targetRows, RowLayout.ROWS_WITH_BLANKS) : targetRows;
        return rowsOf(fragment) <= full / 2 && size(fragment) <= FragmentWriter.FULL_BYTES / 2;
    }

    private long rowsOf(TableFragment fragment) {
        return (long) fragment.liveRows() + snapshot.blankRows(fragment);
    }

    private long mostBytes() {
        return effort == CompactionPlan.Effort.LIGHT || effort == CompactionPlan.Effort.UNINDEXED
                ? LIGHT_BYTES
                : FragmentWriter.FULL_BYTES;
    }

    /// Fragments that fit one.
    private final class Bin {
        private final List<TableFragment> fragments = new ArrayList<>();
        private final DictionaryKeys keys = new DictionaryKeys(snapshot.schema());
        private long rows;
        private long bytes;

        boolean tryAdd(TableFragment fragment) {
            boolean fits = rows + rowsOf(fragment) <= targetRows
                    && bytes + size(fragment) <= mostBytes()
                    && keys.add(DictionaryKeys.of(snapshot, fragment));
            if (!fits && !fragments.isEmpty()) {
                return false;
            }
            fragments.add(fragment);
            rows += rowsOf(fragment);
            bytes += size(fragment);
            return true;
        }
    }
}
