package io.monodon.derive.merge;

import io.monodon.arrow.BatchStream;
import io.monodon.arrow.Batches;
import io.monodon.base.Execution;
import io.monodon.derive.diff.Digester;
import io.monodon.derive.diff.Places;
import io.monodon.derive.diff.RowChanges;
import io.monodon.derive.diff.VersionDiff;
import io.monodon.derive.diff.VersionRows;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.PrimitiveIterator;
import java.util.function.ObjLongConsumer;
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

    public RowMerge(Side main, Side branch, MergeOptions.@Nullable Side winner, Execution execution) {
        onMain = main;
        onBranch = branch;
        this.winner = winner;
        this.execution = execution;
        theirs = new SideChanges(branch.diff, branch.columns, _ -> false, execution);
        ours = new SideChanges(main.diff, main.columns, base -> theirs.editOf(base) != null, execution);
        theirs.matching.gone().addresses().forEach(this::takeDelete);
        updates = AddressPairs.of(update -> {
            long[] bases = theirs.updates.keys();
            for (int i = 0; i < bases.length; i++) {
                takeUpdate(bases[i], theirs.updates.values()[i], update);
            }
            takeInserts(update);
        });
    }

    private void takeDelete(long base) {
        MergeReport.Edit mine = ours.editOf(base);
        if (mine == MergeReport.Edit.DELETE) {
            // Without ids, an update is a delete and an insert.
            if (!(onMain.diff.tellsUpdates() && onBranch.diff.tellsUpdates())
                    && !(ours.matching.added().isEmpty()
                            && theirs.matching.added().isEmpty())) {
                untraceable = true;
                var _ = branchWins(mine, MergeReport.Edit.DELETE, base);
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

    /// Two new rows with one key are one row that both sides have changed.
    private void takeInserts(RowChanges.Update update) {
        if (onMain.keys.isEmpty()
                || ours.matching.added().isEmpty()
                || theirs.matching.added().isEmpty()) {
            theirs.matching.added().addresses().forEach(inserts::add);
            return;
        }
        var taken = new HashMap<Digester.Digest, Long>();
        forEachNewKey(ours, onMain.keys, taken::put);
        forEachNewKey(theirs, onBranch.keys, (key, row) -> {
            Long mine = taken.remove(key);
            if (mine == null) {
                inserts.add(row);
            } else if (branchWins(MergeReport.Edit.INSERT, MergeReport.Edit.INSERT, row)) {
                update.accept(mine, row);
            }
        });
    }

    private void forEachNewKey(SideChanges side, List<String> keys, ObjLongConsumer<Digester.Digest> action) {
        PrimitiveIterator.OfLong addresses = side.matching.added().addresses().iterator();
        try (BatchStream rows = side.matching.after().read(side.matching.added(), keys, execution)) {
            Batches.forEach(rows, batch -> {
                var digester = new Digester(batch, keys);
                for (int row = 0; row < batch.rowCount(); row++) {
                    action.accept(digester.of(row), addresses.nextLong());
                }
            });
        }
    }

    /// Notes a conflict.
    private boolean branchWins(MergeReport.Edit mine, MergeReport.Edit other, long address) {
        if (conflictCount++ < LISTED_CONFLICTS) {
            conflicts.add(new ConflictRows.Found(mine, other, address));
        }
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
