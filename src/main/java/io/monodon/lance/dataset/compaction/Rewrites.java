package io.monodon.lance.dataset.compaction;

import io.monodon.lance.dataset.Fragments;
import io.monodon.lance.table.DictionaryKeys;
import io.monodon.lance.table.FragmentWriter;
import io.monodon.lance.table.Snapshot;
import io.monodon.lance.table.TableFragment;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.Supplier;

/// Chooses the fragments that are worth rewriting whatever their size: those whose row ids or versions swell each
/// manifest, whose deleted rows fill the disk, or whose deletion file makes each delete dear. Each choice is checked
/// against the [RowLayout] that it would give, so nothing is rewritten again for the same reason.
record Rewrites(Snapshot snapshot, CompactionPlan.Shape shape, boolean asked) {
    /// Row ids that take more than this of a manifest are gathered once the commits have paid for it.
    static final int SMALL_ID_BYTES = 8 << 10;

    /// With more than this for each million rows, they are gathered at once.
    static final int MOST_ID_BYTES = 40 << 10;

    /// Up to this size, a few commits are enough to pay.
    private static final long SMALL_BYTES = 64 << 20;

    private static final int FEW_COMMITS = 8;

    /// A rewrite is paid for when it writes at most this many times what it would have saved so far.
    private static final int PAYBACK = 4;

    /// More than [io.monodon.lance.table.RowVersions] leaves of a whole table in the manifest, or of one fragment once
    /// the table has no room.
    private static final int MOST_VERSION_BYTES = 4 << 10;

    private static final int FEW_VERSION_BYTES = 512;

    List<List<TableFragment>> among(Predicate<TableFragment> movable) {
        List<TableFragment> candidates = snapshot.fragments().stream()
                .filter(movable)
                .filter(fragment -> fragment.physicalRows() > 0 && !isSound(fragment))
                .toList();
        boolean manyVersions = Fragments.sum(snapshot.fragments(), TableFragment::versionBytes) > MOST_VERSION_BYTES;
        boolean scattered = CompactionPlan.hasScatteredIds(snapshot);
        var groups = new ArrayList<List<TableFragment>>();
        for (List<TableFragment> related : overlapping(candidates)) {
            boolean together =
                    (scattered && isWorthGathering(related)) || (related.size() > 1 && !asked && freesSpace(related));
            if (together && Fragments.shareDictionaries(snapshot, related)) {
                groups.add(related);
                continue;
            }
            for (TableFragment fragment : related) {
                if ((manyVersions && fragment.versionBytes() > FEW_VERSION_BYTES)
                        || hasDearDeletes(fragment)
                        || overflowsItsKeys(fragment)
                        || (!asked && freesSpace(List.of(fragment)))) {
                    groups.add(List.of(fragment));
                }
            }
        }
        return groups;
    }

    /// Whether a fragment is too large to take along, and no row has left it.
    private boolean isSound(TableFragment fragment) {
        return fragment.byteSize() > SMALL_BYTES / 16
                && !fragment.stored().hasDeletions()
                && snapshot.rowIds(fragment).runCount() == 1
                && fragment.versionBytes() <= FEW_VERSION_BYTES
                && !overflowsItsKeys(fragment);
    }

    /// Whether Lance cannot read it, and could once it is split.
    private boolean overflowsItsKeys(TableFragment fragment) {
        return DictionaryKeys.of(snapshot, fragment).needSplitting() && fragment.physicalRows() > 1;
    }

    /// The fragments in sets whose ids lie among each other's, as those of updated rows do among the rows they left.
    private Collection<List<TableFragment>> overlapping(List<TableFragment> fragments) {
        record Span(TableFragment fragment, long least, long greatest) {}
        List<Span> spans = fragments.stream()
                .map(fragment -> new Span(
                        fragment,
                        snapshot.rowIds(fragment).least(),
                        snapshot.rowIds(fragment).greatest()))
                .sorted(Comparator.comparingLong(Span::least))
                .toList();
        var sets = new ArrayList<List<TableFragment>>();
        long greatest = -1;
        for (Span span : spans) {
            if (span.least > greatest) {
                sets.add(new ArrayList<>());
            }
            sets.getLast().add(span.fragment);
            greatest = Math.max(greatest, span.greatest);
        }
        sets.forEach(set -> set.sort(Comparator.comparingLong(TableFragment::id)));
        return sets;
    }

    private boolean isWorthGathering(List<TableFragment> group) {
        long bytes = Fragments.sum(group, TableFragment::idBytes);
        if (bytes < 2 * RowLayout.LEAST_ID_BYTES) {
            return false;
        }
        long paid = Fragments.sum(group, fragment -> fragment.idBytes() * Fragments.age(snapshot, fragment));
        long size = Fragments.sum(group, fragment -> Fragments.bytes(snapshot, fragment));
        double millions =
                Math.max(1, Fragments.sum(group, TableFragment::physicalRows) / (double) FragmentWriter.FULL_ROWS);
        boolean due = bytes > MOST_ID_BYTES * Math.floor(millions)
                || (asked
                        ? group.size() > 1
                        : size <= SMALL_BYTES ? paid >= FEW_COMMITS * bytes : PAYBACK * paid >= size);
        return due
                && remembered("ids", group, bytes, () -> {
                    RowLayout layout = RowLayout.of(snapshot, group, shape.idBytes());
                    // Rows that are written as they lie keep their ids as scattered as they are.
                    return layout.order().followsIds() && layout.idBytes() <= bytes / 2;
                });
    }

    /// At a quarter of the rows, each deleted one causes three to be rewritten.
    private boolean freesSpace(List<TableFragment> group) {
        long rows = Fragments.sum(group, TableFragment::physicalRows);
        long blanks = Fragments.sum(group, snapshot::blankRows);
        long live = Fragments.liveRows(group);
        if (rows - blanks - live <= rows / 4) {
            return false;
        }
        return remembered("space", group, rows - blanks - live, () -> {
            RowSize size = RowSize.of(snapshot, group);
            double share = (double) size.blank() / Math.max(1, size.whole());
            long blanksAfter = RowLayout.of(snapshot, group, shape.idBytes()).blankRows();
            return live + share * blanksAfter <= 0.8 * (rows - blanks + share * blanks);
        });
    }

    /// A layout takes long to work out, and each commit asks again. So an answer stands until the measure that prompts
    /// the question, or the number of rows, has changed by about a twentieth.
    private boolean remembered(String question, List<TableFragment> group, long measure, Supplier<Boolean> answer) {
        record Key(String table, String question, CompactionPlan.Shape shape, Object first, long measure, long rows) {}
        var key = new Key(
                snapshot.files().store().location(),
                question,
                shape,
                group.getFirst().stored().getFilesList(),
                Math.round(20 * Math.log((double) measure)),
                Math.round(20 * Math.log((double) Fragments.sum(group, TableFragment::physicalRows))));
        return snapshot.files().cache().decoded(key, Boolean.class, answer, _ -> 0);
    }

    private boolean hasDearDeletes(TableFragment fragment) {
        if (fragment.physicalRows() <= RowLayout.ROWS_WITH_BLANKS
                || Short.BYTES * (long) (fragment.physicalRows() - fragment.liveRows())
                        <= RowLayout.LARGE_DELETION_BYTES
                || !snapshot.manifest().stableRowIds()) {
            return false;
        }
        long bytes = snapshot.deletions(fragment).serializedSizeInBytes();
        long commits = fragment.stored().getDeletions().getReadVersion()
                - fragment.updated().runs().greatest();
        return bytes > RowLayout.LARGE_DELETION_BYTES
                && commits > FEW_COMMITS
                && PAYBACK * commits * bytes >= Fragments.bytes(snapshot, fragment)
                && !asked;
    }
}
