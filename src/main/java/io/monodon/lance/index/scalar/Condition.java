package io.monodon.lance.index.scalar;

import io.monodon.arrow.value.Ordering;
import io.monodon.lance.expr.eval.Expr;
import io.monodon.lance.expr.eval.Operator;
import io.monodon.lance.expr.functions.Like;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.arrow.vector.types.pojo.Field;
import org.jspecify.annotations.Nullable;

/// That a column, or an item of a list column, has a value in a set.
record Condition(List<String> column, KeyRanges keys) {
    /// The condition under which a term is true or, if `negated`, false. Null for a term of another form.
    static @Nullable Condition of(Expr term, boolean negated) {
        List<Expr> arguments = term instanceof Expr.Column ? List.of(term) : term.arguments();
        if (arguments.isEmpty() || !(arguments.getFirst() instanceof Expr.Column(List<String> path, Field type))) {
            return null;
        }
        Object constant = arguments.getLast() instanceof Expr.Constant given ? given.value() : null;
        if (type.getType().isComplex()) {
            return null;
        }
        Comparator<Object> order = Ordering.of(type);
        Like.Literals literals = Like.literalsOf(term);
        KeyRanges keys = switch (term) {
            case Expr.Column _ -> KeyRanges.compared(order, Operator.EQUAL, true);
            case Expr.Comparison comparison
            when constant != null -> KeyRanges.compared(order, comparison.operator(), constant);
            // A list with a null is never false.
            case Expr.In in
            when !(negated && in.constants().hasNull()) ->
                KeyRanges.anyOf(order, in.constants().values());
            case Expr.Call call when call.name().equals("is null") -> KeyRanges.onlyNull(order);
            default ->
                literals != null && literals.prefix()
                        ? KeyRanges.startingWith(order, literals.parts().getFirst())
                        : null;
        };
        return keys == null ? null : new Condition(path, negated ? keys.others() : keys);
    }

    /// As [#of], and also for a conjunction of terms on one column.
    static @Nullable Condition ofWhole(Expr filter, boolean negated) {
        if (filter instanceof Expr.Call call && call.name().equals("not")) {
            return ofWhole(call.arguments().getFirst(), !negated);
        }
        if (!(filter instanceof Expr.Junction junction && junction.all() != negated)) {
            return of(filter, negated);
        }
        Condition whole = null;
        for (Expr term : junction.arguments()) {
            Condition part = ofWhole(term, negated);
            if (part == null || (whole != null && !whole.column.equals(part.column))) {
                return null;
            }
            whole = whole == null ? part : whole.and(part);
        }
        return whole;
    }

    /// The conditions that together make a test of a list's items true. None for a term of another form.
    static List<Condition> ofLabels(Expr term) {
        if (!(term instanceof Expr.Call call
                && Set.of("array_has", "array_has_any", "array_has_all").contains(call.name())
                && call.arguments().getFirst() instanceof Expr.Column(List<String> path, Field type)
                && call.arguments().getLast() instanceof Expr.Constant given)) {
            return List.of();
        }
        List<?> labels = !call.name().equals("array_has") && given.value() instanceof List<?> several
                ? several
                : Collections.singletonList(given.value());
        if (labels.stream().anyMatch(Objects::isNull)
                || type.getChildren().getFirst().getType().isComplex()) {
            return List.of();
        }
        Comparator<Object> order = Ordering.of(type.getChildren().getFirst());
        Stream<List<?>> choices =
                call.name().equals("array_has_all") ? labels.stream().map(List::of) : Stream.of(labels);
        return choices.map(choice -> new Condition(path, KeyRanges.anyOf(order, choice)))
                .toList();
    }

    Condition and(Condition other) {
        return new Condition(column, keys.and(other.keys));
    }
}
