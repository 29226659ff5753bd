package io.monodon.derive.merge;

import io.monodon.base.Execution;
import io.monodon.derive.diff.Match;
import io.monodon.derive.diff.Matching;
import io.monodon.derive.diff.RowChanges;
import io.monodon.derive.diff.Selection;
import io.monodon.derive.diff.VersionDiff;
import io.monodon.lance.table.rowids.RowAddress;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;

/// What one side of a merge has done to the rows of the base.
final class SideChanges {
    final Matching matching;

    /// From each updated row's address in the base to that on this side.
    final AddressPairs updates;

    private final NavigableMap<Long, Match> byAddress = new TreeMap<>();

    /// @param columns those that count
    /// @param followed the rows of the base that [#addressOf] may be asked for
    SideChanges(VersionDiff diff, List<String> columns, LongPredicate followed, Execution execution) {
        var selection = new Selection(columns, null, null);
        matching = diff.match(selection, followed, execution);
        updates = AddressPairs.of(new RowChanges(matching, selection, execution)::forEachUpdate);
        matching.matches().forEach(match -> byAddress.put(match.before(), match));
    }

    /// What it has done to a row of the base, if anything.
    MergeReport.@Nullable Edit editOf(long base) {
        return matching.gone().contains(base)
                ? MergeReport.Edit.DELETE
                : updates.get(base) == RowAddress.NONE ? null : MergeReport.Edit.UPDATE;
    }

    /// Where it has a row of the base that it has not deleted.
    long addressOf(long base) {
        Map.Entry<Long, Match> nearest = byAddress.floorEntry(base);
        return nearest == null || base - nearest.getKey() >= nearest.getValue().length()
                ? base
                : nearest.getValue().after() + base - nearest.getKey();
    }
}
