package io.monodon.lance.dataset;

import io.monodon.lance.table.FragmentWriter;
import io.monodon.lance.table.IndexUpkeep;
import io.monodon.lance.table.Snapshot;
import io.monodon.lance.table.TableFragment;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import org.roaringbitmap.RoaringBitmap;

/// Chooses the fragments to merge. It reads only the manifest.
public final class CompactionPlan {
    /// A fragment is rewritten on its own once more than one row in this many is deleted.
    private static final int DELETED_ONE_IN = 10;

    /// What a table under writes lets pile up: fragments that a merge would remove, or deleted rows.
    private static final int MOST_SPARE_FRAGMENTS = 32;

    private static final int MOST_DEAD_ROWS = 100_000;

    private CompactionPlan() {}

    /// How much rewriting a table is worth now.
    public enum Effort {
        /// Writes go on, so only what has piled up is merged.
        BUSY(1 << 20),
        QUIET(32 << 20),
        /// Everything that can be merged is.
        FULL(Long.MAX_VALUE);

        /// A larger fragment is merged only with half its size in newer rows, so a row is rewritten a logarithmic
        /// number of times.
        private final long cheapBytes;

        Effort(long cheapBytes) {
            this.cheapBytes = cheapBytes;
        }
    }

    /// The groups of fragments that each become one of up to `targetRows`.
    public static List<List<TableFragment>> of(Snapshot snapshot, int targetRows, Effort effort) {
        List<List<TableFragment>> groups = bins(snapshot, targetRows, effort).stream()
                .map(bin -> worthMerging(bin, effort))
                .filter(group -> group.size() > 1 || group.stream().anyMatch(CompactionPlan::isHoled))
                .sorted(Comparator.comparingLong(group -> group.getFirst().id()))
                .toList();
        long spare = groups.stream().mapToLong(group -> group.size() - 1).sum();
        long dead = groups.stream()
                .flatMap(List::stream)
                .mapToLong(fragment -> fragment.physicalRows() - fragment.liveRows())
                .sum();
        return effort == Effort.BUSY && spare < MOST_SPARE_FRAGMENTS && dead < MOST_DEAD_ROWS ? List.of() : groups;
    }

    /// How many small fragments a table has.
    public enum Pile {
        SMALL,
        /// So many that a table under writes should not wait for them to stop.
        LARGE,
        /// So many that each commit spends much of its time on listing them.
        SLOWS_COMMITS
    }

    public static Pile pileOf(Snapshot snapshot) {
        long small = snapshot.fragments().stream()
                .filter(fragment -> isSmall(fragment, FragmentWriter.FULL_ROWS))
                .count();
        return small > 6 * MOST_SPARE_FRAGMENTS
                ? Pile.SLOWS_COMMITS
                : small > 2 * MOST_SPARE_FRAGMENTS ? Pile.LARGE : Pile.SMALL;
    }

    /// Fragments share a bin only when the same indexes cover them, so that the coverage can follow the rows.
    private static List<List<TableFragment>> bins(Snapshot snapshot, int targetRows, Effort effort) {
        List<RoaringBitmap> coverage = snapshot.manifest().indexes().stream()
                .map(IndexUpkeep::coverage)
                .toList();
        var bins = new ArrayList<List<TableFragment>>();
        var open = new HashMap<List<Boolean>, Bin>();
        for (TableFragment fragment : snapshot.fragments()) {
            // A clone's readers need the right to read its source, which a copy that nobody asked for would undo.
            if ((!isHoled(fragment) && !isSmall(fragment, targetRows))
                    || (effort != Effort.FULL && snapshot.isBorrowed(fragment))) {
                open.clear();
                continue;
            }
            List<Boolean> covered = coverage.stream()
                    .map(index -> index.contains((int) fragment.id()))
                    .toList();
            Bin bin = open.get(covered);
            if (bin == null
                    || bin.rows + fragment.liveRows() > targetRows
                    || bin.bytes + fragment.byteSize() > FragmentWriter.FULL_BYTES) {
                bin = new Bin();
                open.put(covered, bin);
                bins.add(bin.fragments);
            }
            bin.fragments.add(fragment);
            bin.rows += fragment.liveRows();
            bin.bytes += fragment.byteSize();
        }
        return bins;
    }

    private static List<TableFragment> worthMerging(List<TableFragment> bin, Effort effort) {
        long after = bin.stream().mapToLong(TableFragment::byteSize).sum();
        int start = 0;
        for (TableFragment fragment : bin) {
            after -= fragment.byteSize();
            if (isHoled(fragment) || fragment.byteSize() <= Math.max(effort.cheapBytes, 2 * after)) {
                break;
            }
            start++;
        }
        return bin.subList(start, bin.size());
    }

    private static boolean isSmall(TableFragment fragment, int targetRows) {
        return fragment.liveRows() <= targetRows / 2 && fragment.byteSize() <= FragmentWriter.FULL_BYTES / 2;
    }

    private static boolean isHoled(TableFragment fragment) {
        return fragment.physicalRows() - fragment.liveRows() > fragment.physicalRows() / DELETED_ONE_IN;
    }

    private static final class Bin {
        private final List<TableFragment> fragments = new ArrayList<>();
        private long rows;
        private long bytes;
    }
}
