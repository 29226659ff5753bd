package io.monodon.lance.query;

import io.monodon.base.Execution;
import io.monodon.lance.expr.Sql;
import io.monodon.lance.expr.eval.Expr;
import io.monodon.lance.table.Snapshot;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Keeps those of its input's rows for which a filter is true.
final class Filter extends RowSource {
    private final Expr filter;
    private final Lookups lookups;

    Filter(RowSource input, Expr filter, Snapshot snapshot, Execution execution) {
        super(List.of(input));
        this.filter = filter;
        lookups = new Lookups(input::next, List.of(filter), snapshot, execution);
    }

    @Override
    @Nullable
    Hits produce() {
        try (Lookup lookup = lookups.next()) {
            return lookup == null ? null : lookup.hits().keep(lookup.input().matches(filter));
        }
    }

    @Override
    String describe() {
        return "Filter: " + Sql.describe(filter);
    }

    @Override
    public void close() {
        lookups.close();
        super.close();
    }
}
