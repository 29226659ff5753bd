package io.monodon.derive.diff;

import io.monodon.arrow.Batch;
import io.monodon.base.Execution;
import io.monodon.lance.expr.eval.Expr;
import io.monodon.lance.expr.eval.Input;
import io.monodon.lance.expr.rules.Restriction;
import java.util.BitSet;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// The part of a table whose changes are wanted. Names are those of the version after.
///
/// @param columns a row has changed only if it differs in one of these
/// @param filter is applied to each version by itself
/// @param rules the caller's, which leave out rows before the filter can fail on them
public record Selection(
        List<String> columns,
        @Nullable Expr filter,
        @Nullable Restriction rules) {
    boolean keepsAll() {
        return filter == null && rules == null;
    }

    /// Some columns, and after them the others that the filter reads.
    List<String> withFilter(List<String> names) {
        return Stream.of(
                        names.stream(),
                        Expr.columnNames(filter),
                        Expr.columnNames(rules == null ? null : rules.filter()))
                .flatMap(Function.identity())
                .distinct()
                .toList();
    }

    List<String> read() {
        return withFilter(columns);
    }

    BitSet kept(Batch rows, Execution execution) {
        var input = new Input(rows.rowCount(), rows::column, execution.cancellation());
        BitSet kept = rules == null ? input.complement(new BitSet()) : rules.keeps(input);
        if (filter != null) {
            kept.and(input.skipping(input.complement(kept)).matches(filter));
        }
        return kept;
    }
}
