package io.monodon.lance.index.scalar;

import io.monodon.base.Execution;
import io.monodon.lance.expr.eval.Expr;
import io.monodon.lance.index.Coverage;
import io.monodon.lance.index.Segment;
import io.monodon.lance.table.Snapshot;
import io.monodon.lance.table.TableFragment;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// How many rows a filter keeps, as far as an index can tell without listing them.
///
/// @param uncovered the fragments whose rows are not counted
public record IndexCount(long rows, List<TableFragment> uncovered) {
    /// Null unless the filter is a test of one column, on which an index has no outdated entries.
    public static @Nullable IndexCount of(Snapshot snapshot, Expr filter, Execution execution) {
        Condition condition = snapshot.manifest().indexes().isEmpty() ? null : Condition.ofWhole(filter, false);
        if (condition == null) {
            return null;
        }
        for (KeyIndex kind : IndexSearch.KEYED) {
            Optional<Coverage> index = kind.on(condition.column(), snapshot);
            if (index.isPresent()) {
                return Segment.ifReadable(() -> of(kind, index.get(), condition.keys(), execution));
            }
        }
        return null;
    }

    private static @Nullable IndexCount of(KeyIndex kind, Coverage index, KeyRanges keys, Execution execution) {
        long rows = 0;
        for (Segment segment : index.segments()) {
            KeyIndex.Tally tally = kind.count(segment, keys, execution);
            // Each live row has one entry, so any more are of rows that were deleted or moved.
            if (tally == null || tally.entries() != segment.liveRows()) {
                return null;
            }
            rows += tally.wanted();
        }
        return new IndexCount(rows, index.uncovered());
    }
}
