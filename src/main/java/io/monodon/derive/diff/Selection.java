package io.monodon.derive.diff;

import io.monodon.arrow.Batch;
import io.monodon.base.Execution;
import io.monodon.lance.expr.eval.Expr;
import io.monodon.lance.expr.eval.Input;
import java.util.BitSet;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// The part of a table whose changes are wanted. Names are those of the version after.
///
/// @param columns a row has changed only if it differs in one of these
/// @param filter is applied to each version by itself
public record Selection(List<String> columns, @Nullable Expr filter) {
    /// Some columns, and after them the others that the filter reads.
    List<String> withFilter(List<String> names) {
        return Stream.concat(names.stream(), Expr.columnNames(filter))
                .distinct()
                .toList();
    }

    List<String> read() {
        return withFilter(columns);
    }

    BitSet kept(Batch rows, Execution execution) {
        if (filter != null) {
            return new Input(rows.rowCount(), rows::column, execution.cancellation()).matches(filter);
        }
        var all = new BitSet();
        all.set(0, rows.rowCount());
        return all;
    }
}
