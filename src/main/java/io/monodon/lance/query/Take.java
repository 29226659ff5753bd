package io.monodon.lance.query;

import io.monodon.lance.expr.eval.Expr;
import io.monodon.lance.expr.eval.Operator;
import io.monodon.lance.table.Snapshot;
import io.monodon.lance.table.TableFragment;
import io.monodon.lance.table.rowids.RowAddress;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import org.apache.arrow.vector.types.pojo.Field;
import org.jspecify.annotations.Nullable;

/// The rows that a filter lists by `_rowid`, `_rowaddr` or `_rowoffset`, found without reading any column.
record Take(Snapshot snapshot, String key, long[] values) {
    private static final Set<String> KEYS =
            Set.of(SystemColumns.ROW_ID, SystemColumns.ROW_ADDRESS, SystemColumns.ROW_OFFSET);

    /// Null when the term is not such a list.
    static @Nullable RowSource of(Expr term, Snapshot snapshot) {
        if (term.arguments().isEmpty()
                || !(term.arguments().getFirst() instanceof Expr.Column column)
                || !KEYS.contains(column.path().getFirst())) {
            return null;
        }
        return switch (term) {
            case Expr.In in ->
                of(snapshot, column.path().getFirst(), in.constants().values());
            case Expr.Comparison(Operator operator, Expr _, Expr.Constant(Long value, Field _), Field _)
            when operator == Operator.EQUAL -> of(snapshot, column.path().getFirst(), List.of(value));
            default -> null;
        };
    }

    private static RowSource of(Snapshot snapshot, String key, List<Object> listed) {
        long[] values = AddressedRows.distinctSorted(
                listed.stream().mapToLong(Long.class::cast).toArray());
        return new Listed(
                () -> "Take: by=" + key + ", values=" + values.length, new Take(snapshot, key, values)::addresses);
    }

    private long[] addresses() {
        return switch (key) {
            case SystemColumns.ROW_OFFSET -> new RowOffsets(snapshot).addresses(values);
            case SystemColumns.ROW_ID ->
                Arrays.stream(snapshot.addressesOf(values))
                        .filter(address -> address != RowAddress.NONE)
                        .sorted()
                        .toArray();
            default -> Arrays.stream(values).filter(this::isLive).toArray();
        };
    }

    private boolean isLive(long address) {
        TableFragment fragment = snapshot.manifest().findFragment(RowAddress.fragmentId(address));
        int offset = RowAddress.offset(address);
        return fragment != null
                && offset >= 0
                && offset < fragment.physicalRows()
                && !snapshot.deletions(fragment).contains(offset);
    }
}
