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
final class Take extends RowSource {
    private static final Set<String> KEYS =
            Set.of(SystemColumns.ROW_ID, SystemColumns.ROW_ADDRESS, SystemColumns.ROW_OFFSET);

    private final Snapshot snapshot;
    private final String key;
    private final long[] values;
    private boolean done;

    private Take(Snapshot snapshot, String key, List<Object> values) {
        super(List.of());
        this.snapshot = snapshot;
        this.key = key;
        this.values = Lookup.distinctSorted(
                values.stream().mapToLong(Long.class::cast).toArray());
    }

    /// Null when the term is not such a list.
    static @Nullable Take of(Expr term, Snapshot snapshot) {
        if (term.arguments().isEmpty()
                || !(term.arguments().getFirst() instanceof Expr.Column column)
                || !KEYS.contains(column.path().getFirst())) {
            return null;
        }
        return switch (term) {
            case Expr.In in ->
                new Take(snapshot, column.path().getFirst(), in.constants().values());
            case Expr.Comparison(Operator operator, Expr _, Expr.Constant(Long value, Field _), Field _)
            when operator == Operator.EQUAL -> new Take(snapshot, column.path().getFirst(), List.of(value));
            default -> null;
        };
    }

    @Override
    @Nullable
    Hits produce() {
        if (done) {
            return null;
        }
        done = true;
        return Hits.of(
                switch (key) {
                    case SystemColumns.ROW_OFFSET -> new RowOffsets(snapshot).addresses(values);
                    case SystemColumns.ROW_ID ->
                        Arrays.stream(snapshot.addressesOf(values))
                                .filter(address -> address != RowAddress.NONE)
                                .sorted()
                                .toArray();
                    default -> Arrays.stream(values).filter(this::isLive).toArray();
                });
    }

    private boolean isLive(long address) {
        TableFragment fragment = snapshot.manifest().findFragment(RowAddress.fragmentId(address));
        int offset = RowAddress.offset(address);
        return fragment != null
                && offset >= 0
                && offset < fragment.physicalRows()
                && !snapshot.deletions(fragment).contains(offset);
    }

    @Override
    String describe() {
        return "Take: by=" + key + ", values=" + values.length;
    }
}
