package io.monodon.lance.index.scalar;

import io.monodon.base.Bisection;
import io.monodon.lance.expr.eval.Operator;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/// A set of values, in the order that filters use. It is held as the cuts at which membership changes.
///
/// @param fromLeast whether the values below the first cut belong
/// @param nulls whether null belongs
record KeyRanges(Comparator<Object> order, boolean fromLeast, List<Cut> cuts, boolean nulls) {
    /// The place just before a value, or just after it.
    record Cut(Object value, boolean after) {}

    static KeyRanges compared(Comparator<Object> order, Operator operator, Object value) {
        var before = new Cut(value, false);
        var after = new Cut(value, true);
        return switch (operator) {
            case LESS -> new KeyRanges(order, true, List.of(before), false);
            case LESS_OR_EQUAL -> new KeyRanges(order, true, List.of(after), false);
            case GREATER -> new KeyRanges(order, false, List.of(after), false);
            case GREATER_OR_EQUAL -> new KeyRanges(order, false, List.of(before), false);
            case EQUAL -> new KeyRanges(order, false, List.of(before, after), false);
            case NOT_EQUAL -> new KeyRanges(order, true, List.of(before, after), false);
        };
    }

    static KeyRanges anyOf(Comparator<Object> order, Collection<?> values) {
        var distinct = new TreeSet<>(order);
        distinct.addAll(values);
        var cuts = new ArrayList<Cut>(2 * distinct.size());
        distinct.forEach(value -> Collections.addAll(cuts, new Cut(value, false), new Cut(value, true)));
        return new KeyRanges(order, false, cuts, false);
    }

    static KeyRanges startingWith(Comparator<Object> order, String prefix) {
        var cuts = new ArrayList<>(List.of(new Cut(prefix, false)));
        int[] letters = prefix.codePoints().toArray();
        for (int last = letters.length - 1; last >= 0 && cuts.size() == 1; last--) {
            if (letters[last] < Character.MAX_CODE_POINT) {
                letters[last] =
                        letters[last] + 1 == Character.MIN_SURROGATE ? Character.MAX_SURROGATE + 1 : letters[last] + 1;
                cuts.add(new Cut(new String(letters, 0, last + 1), false));
            }
        }
        return new KeyRanges(order, false, cuts, false);
    }

    static KeyRanges onlyNull(Comparator<Object> order) {
        return new KeyRanges(order, false, List.of(), true);
    }

    /// The other values, without null.
    KeyRanges others() {
        return new KeyRanges(order, !fromLeast, cuts, false);
    }

    KeyRanges and(KeyRanges other) {
        var merged = new ArrayList<Cut>();
        boolean inside = fromLeast && other.fromLeast;
        for (int i = 0, j = 0; i < cuts.size() || j < other.cuts.size(); ) {
            int first = i == cuts.size() ? 1 : j == other.cuts.size() ? -1 : compare(cuts.get(i), other.cuts.get(j));
            Cut cut = first <= 0 ? cuts.get(i) : other.cuts.get(j);
            i += first <= 0 ? 1 : 0;
            j += first >= 0 ? 1 : 0;
            if (inside != (holdsAfter(i) && other.holdsAfter(j))) {
                inside = !inside;
                merged.add(cut);
            }
        }
        return new KeyRanges(order, fromLeast && other.fromLeast, merged, nulls && other.nulls);
    }

    private int compare(Cut one, Cut other) {
        int values = order.compare(one.value(), other.value());
        return values != 0 ? values : Boolean.compare(one.after(), other.after());
    }

    /// Whether the values that have exactly this many cuts below them belong.
    boolean holdsAfter(int cutCount) {
        return fromLeast == (cutCount % 2 == 0);
    }

    boolean isBelow(int cut, Object value) {
        int values = order.compare(cuts.get(cut).value(), value);
        return values < 0 || (values == 0 && !cuts.get(cut).after());
    }

    int cutsBelow(Object value) {
        return Bisection.firstWhere(0, cuts.size(), cut -> !isBelow(cut, value));
    }

    /// Whether any value between two may belong. A null bound is no bound.
    boolean meets(@Nullable Object least, @Nullable Object greatest) {
        int below = least == null ? 0 : cutsBelow(least);
        return holdsAfter(below) || below != (greatest == null ? cuts.size() : cutsBelow(greatest));
    }

    /// The values that belong, or null unless they are single ones.
    @Nullable
    List<Object> points() {
        if (fromLeast || cuts.size() % 2 != 0) {
            return null;
        }
        var points = new ArrayList<Object>();
        for (int i = 0; i < cuts.size(); i += 2) {
            if (order.compare(cuts.get(i).value(), cuts.get(i + 1).value()) != 0) {
                return null;
            }
            points.add(cuts.get(i).value());
        }
        return points;
    }
}
