package io.monodon.lance.expr.rules;

import static java.util.Objects.requireNonNull;

import io.monodon.lance.expr.eval.Expr;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// A restricted caller's filter in two parts. Whether an index or a statistic is worth using depends on the hidden
/// rows too, so an error must not show which way was taken. Only the terms that cannot fail choose the way, and the
/// others then meet exactly the rows that those keep.
///
/// @param safe null if there are none
/// @param others null if there are none
public record Terms(@Nullable Expr safe, @Nullable Expr others) {
    private static final Set<String> NEVER_FAIL =
            Set.of("not", "is null", "is true", "array_has", "array_has_any", "array_has_all");

    public static Terms of(@Nullable Expr filter) {
        Map<Boolean, List<Expr>> terms = each(filter).collect(Collectors.partitioningBy(Terms::isSafe));
        return new Terms(join(true, requireNonNull(terms.get(true))), join(true, requireNonNull(terms.get(false))));
    }

    /// The terms that must all hold.
    public static Stream<Expr> each(@Nullable Expr filter) {
        return filter instanceof Expr.Junction junction && junction.all()
                ? junction.arguments().stream().flatMap(Terms::each)
                : Stream.ofNullable(filter);
    }

    private static boolean isSafe(Expr term) {
        return (!(term instanceof Expr.Call call) || NEVER_FAIL.contains(call.name()))
                && term.arguments().stream().allMatch(Terms::isSafe);
    }

    /// Null if there are no terms.
    public static @Nullable Expr join(boolean all, List<Expr> terms) {
        return terms.size() > 1 ? new Expr.Junction(all, terms) : terms.isEmpty() ? null : terms.getFirst();
    }
}
