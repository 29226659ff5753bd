package io.monodon.derive.diff;

import io.monodon.base.Execution;
import io.monodon.derive.source.IcebergVersion;
import io.monodon.derive.source.LanceVersion;
import io.monodon.derive.source.SourceVersion;
import io.monodon.lance.table.Snapshot;
import java.util.List;
import java.util.Optional;
import java.util.function.LongPredicate;
import org.apache.arrow.vector.types.pojo.Field;
import org.jspecify.annotations.Nullable;

/// Two versions of one table, of any branches and in any order.
public sealed interface VersionDiff permits LanceDiff, IcebergDiff {
    /// @param from null for a table without rows
    static VersionDiff of(@Nullable SourceVersion from, SourceVersion to) {
        return to instanceof LanceVersion(Snapshot after)
                ? from == null ? LanceDiff.fromNothing(after) : new LanceDiff(((LanceVersion) from).snapshot(), after)
                : new IcebergDiff(
                        from == null ? ((IcebergVersion) to).at(0) : (IcebergVersion) from, (IcebergVersion) to);
    }

    ColumnMatch columns();

    /// The column by which a row is the same in both versions, if they have one.
    Optional<Field> rowId();

    /// Whether an update can be told from a delete and an insert.
    boolean tellsUpdates();

    /// @param followed unless null, the addresses before whose rows get a [Match] even if they have only moved
    Matching match(Selection selection, @Nullable LongPredicate followed, Execution execution);

    /// Whether both versions have the same columns and rows, as before and after a compaction.
    default boolean isEmpty(List<String> columns, Execution execution) {
        return columns().changes().isEmpty()
                && rows(new Selection(columns, null, null), execution).count().equals(new RowChanges.Counts(0, 0, 0));
    }

    default RowChanges rows(Selection selection, Execution execution) {
        return new RowChanges(match(selection, null, execution), selection, execution);
    }
}
