package io.monodon.derive.merge;

import io.monodon.arrow.BatchStream;
import io.monodon.arrow.Batches;
import io.monodon.base.Execution;
import io.monodon.derive.diff.Digester;
import io.monodon.derive.diff.Places;
import io.monodon.derive.diff.RowChanges;
import io.monodon.derive.diff.VersionDiff;
import io.monodon.derive.diff.VersionRows;
import io.monodon.derive.source.SourceVersion;
import io.monodon.lance.table.rowids.RowAddress;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.PrimitiveIterator;
import java.util.TreeMap;
import java.util.function.ObjLongConsumer;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/// The edits that give main the rows that a branch has changed. Both are compared with the base, where they parted.
public final class RowMerge {
    private static final int LISTED_CONFLICTS = 100;

    /// One side's changes since the base.
    ///
    /// @param columns those that count, in the same order on both sides
    /// @param keys those of them that the table declares to be unique, likewise
    public record Side(VersionDiff diff, List<String> columns, List<String> keys) {}

    private final Side onMain;
    private final Side onBranch;
    private final SideChanges ours;
    private final SideChanges theirs;
    private final MergeOptions.@Nullable Side winner;
    private final Execution execution;

    private final Places deletes = new Places();
    private final Places inserts = new Places();
    private final AddressPairs updates;
    private final List<ConflictRows.Found> conflicts = new ArrayList<>();
    private long conflictCount;

    /// Whether some conflict is over a row whose new forms cannot be found.
    private boolean untraceable;

    public RowMerge(
            SourceVersion base, Side main, Side branch, MergeOptions.@Nullable Side winner, Execution execution) {
        onMain = main;
        onBranch = branch;
        this.winner = winner;
        this.execution = execution;
        theirs = new SideChanges(branch.diff, branch.columns, _ -> false, execution);
        ours = new SideChanges(main.diff, main.columns, row -> theirs.editOf(row) != null, execution);
        if (bothReplacedAll(base)) {
            takeOverwrite();
            updates = AddressPairs.of(_ -> {});
            return;
        }
        theirs.matching.gone().addresses().forEach(this::takeDelete);
        theirs.matching.added().addresses().forEach(inserts::add);
        AddressPairs byRow = AddressPairs.of(update -> {
            long[] bases = theirs.updates.keys();
            for (int i = 0; i < bases.length; i++) {
                takeUpdate(bases[i], theirs.updates.values()[i], update);
            }
        });
        updates = main.keys.isEmpty() ? byRow : withUniqueKeys(byRow);
    }

    private boolean bothReplacedAll(SourceVersion base) {
        long gone = ours.matching.gone().count();
        return onMain.diff.tellsUpdates()
                && onBranch.diff.tellsUpdates()
                && gone > 0
                && gone == theirs.matching.gone().count()
                && !ours.matching.added().isEmpty()
                && !theirs.matching.added().isEmpty()
                && gone
                        == base.parts(List.of()).stream()
                                .mapToLong(part -> base.live(part, execution).getLongCardinality())
                                .sum();
    }

    /// Row by row the sides agree, but each meant its new rows to be all that there are.
    private void takeOverwrite() {
        theirs.matching
                .gone()
                .addresses()
                .forEach(base -> noteConflict(MergeReport.Edit.DELETE, MergeReport.Edit.DELETE, base));
        if (winner == MergeOptions.Side.BRANCH) {
            ours.matching.added().addresses().forEach(deletes::add);
            theirs.matching.added().addresses().forEach(inserts::add);
        }
    }

    private void takeDelete(long base) {
        MergeReport.Edit mine = ours.editOf(base);
        if (mine == MergeReport.Edit.DELETE) {
            // Without ids, an update is a delete and an insert.
            if (!(onMain.diff.tellsUpdates() && onBranch.diff.tellsUpdates())
                    && !(ours.matching.added().isEmpty()
                            && theirs.matching.added().isEmpty())) {
                untraceable = true;
                noteConflict(mine, MergeReport.Edit.DELETE, base);
            }
        } else if (mine == null || branchWins(mine, MergeReport.Edit.DELETE, base)) {
            deletes.add(ours.addressOf(base));
        }
    }

    private void takeUpdate(long base, long row, RowChanges.Update update) {
        MergeReport.Edit mine = ours.editOf(base);
        if (mine == null || branchWins(mine, MergeReport.Edit.UPDATE, base)) {
            if (mine == MergeReport.Edit.DELETE) {
                untraceable |= !onMain.diff.tellsUpdates();
                inserts.add(row);
            } else {
                update.accept(ours.addressOf(base), row);
            }
        }
    }

    /// Two rows that each side has given the same key are one row that both have changed.
    private AddressPairs withUniqueKeys(AddressPairs byRow) {
        Map<Long, Long> rivals = rivals(byRow);
        rivals.keySet().forEach(row -> noteConflict(MergeReport.Edit.INSERT, MergeReport.Edit.INSERT, row));
        boolean branchWins = winner == MergeOptions.Side.BRANCH;
        return AddressPairs.of(update -> {
            for (int i = 0; i < byRow.keys().length; i++) {
                long replaced = byRow.keys()[i];
                Long rival = rivals.remove(byRow.values()[i]);
                if (rival == null || branchWins) {
                    update.accept(replaced, byRow.values()[i]);
                }
                // The branch has taken the row's old key away, whichever row gets the new one.
                if (rival != null) {
                    deletes.add(branchWins ? rival : replaced);
                }
            }
            rivals.forEach((row, rival) -> {
                inserts.remove(row, 1);
                if (branchWins) {
                    update.accept(rival, row);
                }
            });
        });
    }

    /// From each row that the branch brings to the row with its key that main has written and would keep.
    private Map<Long, Long> rivals(AddressPairs byRow) {
        var written = new Places();
        LongStream.concat(ours.matching.added().addresses(), Arrays.stream(ours.updates.values()))
                .filter(row -> !deletes.contains(row) && byRow.get(row) == RowAddress.NONE)
                .forEach(written::add);
        var brought = new Places();
        LongStream.concat(inserts.addresses(), Arrays.stream(byRow.values())).forEach(brought::add);
        var rivals = new TreeMap<Long, Long>();
        if (!written.isEmpty() && !brought.isEmpty()) {
            var taken = new HashMap<Digester.Digest, Long>();
            forEachKey(mainRows(), written, onMain.keys, taken::put);
            forEachKey(
                    branchRows(),
                    brought,
                    onBranch.keys,
                    (key, row) -> Optional.ofNullable(taken.remove(key)).ifPresent(rival -> rivals.put(row, rival)));
        }
        return rivals;
    }

    private void forEachKey(
            VersionRows version, Places places, List<String> keys, ObjLongConsumer<Digester.Digest> action) {
        PrimitiveIterator.OfLong addresses = places.addresses().iterator();
        try (BatchStream rows = version.read(places, keys, execution)) {
            Batches.forEach(rows, batch -> {
                var digester = new Digester(batch, keys);
                for (int row = 0; row < batch.rowCount(); row++) {
                    action.accept(digester.of(row), addresses.nextLong());
                }
            });
        }
    }

    private void noteConflict(MergeReport.Edit mine, MergeReport.Edit other, long address) {
        if (conflictCount++ < LISTED_CONFLICTS) {
            conflicts.add(new ConflictRows.Found(mine, other, address));
        }
    }

    /// Notes a conflict.
    private boolean branchWins(MergeReport.Edit mine, MergeReport.Edit other, long address) {
        noteConflict(mine, other, address);
        return winner == MergeOptions.Side.BRANCH;
    }

    public VersionRows mainRows() {
        return ours.matching.after();
    }

    public VersionRows branchRows() {
        return theirs.matching.after();
    }

    /// Main's rows that go.
    public Places deletes() {
        return deletes;
    }

    /// From each of main's rows that is replaced to the branch's row that replaces it.
    public AddressPairs updates() {
        return updates;
    }

    /// The branch's rows that are added.
    public Places inserts() {
        return inserts;
    }

    /// Whether a side has moved rows that have no ids.
    boolean hasMovesByValue() {
        return ours.matching.movedByValue() + theirs.matching.movedByValue() > 0;
    }

    /// Those of main's rows that it has updated itself.
    Places updatedOnMain() {
        var rows = new Places();
        Arrays.stream(ours.updates.values()).forEach(rows::add);
        return rows;
    }

    public MergeReport report(MergeReport.Versions read, List<String> addedColumns) {
        var counts = new RowChanges.Counts(inserts.count(), updates.keys().length, deletes.count());
        boolean nothing = counts.equals(new RowChanges.Counts(0, 0, 0)) && addedColumns.isEmpty();
        return new MergeReport(
                untraceable
                        ? MergeReport.Status.REFUSED
                        : conflictCount > 0 && winner == null
                                ? MergeReport.Status.CONFLICTS
                                : nothing ? MergeReport.Status.UP_TO_DATE : MergeReport.Status.READY,
                read,
                null,
                counts,
                addedColumns,
                conflictCount,
                new ConflictRows(onBranch, theirs.matching, execution).describe(conflicts),
                untraceable
                        ? List.of(
                                new MergeReport.Refusal(
                                        MergeReport.Refusal.Reason.NO_ROW_IDS,
                                        "Main and the branch have both changed some rows, and neither can win, since the table has no row ids"))
                        : List.of(),
                List.of());
    }
}
