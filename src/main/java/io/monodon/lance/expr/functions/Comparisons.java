package io.monodon.lance.expr.functions;

import io.monodon.arrow.Fields;
import io.monodon.arrow.value.Kind;
import io.monodon.arrow.value.Ordering;
import io.monodon.arrow.value.Types;
import io.monodon.lance.expr.eval.Expr;
import io.monodon.lance.expr.eval.Operator;
import io.monodon.lance.expr.eval.ValueSet;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import org.apache.arrow.vector.types.pojo.Field;

/// `=`, `<` and their kin, and `IN`.
public final class Comparisons {
    private Comparisons() {}

    static void define(Functions table) {
        for (Operator operator : Operator.values()) {
            table.binary(operator.symbol(), (left, right) -> compare(operator, left, right));
        }
        table.define(
                "in", 1, Functions.MANY, arguments -> in(arguments.getFirst(), arguments.subList(1, arguments.size())));
        table.define("is distinct from", 2, 2, arguments -> {
            List<Expr> sides = Coercion.unify(arguments);
            Comparator<Object> order = Ordering.of(sides.getFirst().type());
            return RowCalls.withNulls(
                    "is distinct from",
                    sides,
                    Fields.withNullability(Types.BOOLEAN, false),
                    row -> order.compare(row.get(0), row.get(1)) != 0);
        });
    }

    static Expr compare(Operator operator, Expr left, Expr right) {
        if (left instanceof Expr.Constant && !(right instanceof Expr.Constant)) {
            return compare(operator.mirror(), right, left);
        }
        List<Expr> sides = Coercion.unify(List.of(left, adapt(right, left)));
        if (sides.getLast() instanceof Expr.Constant(Long count, Field type)
                && Kind.of(left.type()) == Kind.TIMESTAMP
                && Objects.equals(Types.zone(type), Types.zone(left.type()))) {
            return compareTime(operator, left, count, Types.nanosPerUnit(left.type()) / Types.nanosPerUnit(type));
        }
        return new Expr.Comparison(operator, sides.getFirst(), sides.getLast());
    }

    /// Brings a finer constant to the unit of the timestamps, which might overflow if brought to its unit.
    private static Expr compareTime(Operator operator, Expr times, long count, long perUnit) {
        var floor = new Expr.Constant(Math.floorDiv(count, perUnit), times.type());
        if (count % perUnit == 0) {
            return new Expr.Comparison(operator, times, floor);
        }
        return switch (operator) {
            case LESS, LESS_OR_EQUAL -> new Expr.Comparison(Operator.LESS_OR_EQUAL, times, floor);
            case GREATER, GREATER_OR_EQUAL -> new Expr.Comparison(Operator.GREATER, times, floor);
            case EQUAL -> new Expr.Comparison(Operator.NOT_EQUAL, times, times);
            case NOT_EQUAL -> new Expr.Comparison(Operator.EQUAL, times, times);
        };
    }

    /// A constant in the type of what it is compared with, where that changes no answer or it is a float column.
    private static Expr adapt(Expr candidate, Expr subject) {
        Kind kind = Kind.of(subject.type());
        boolean narrows = kind == Kind.INTEGER || (kind == Kind.REAL && subject instanceof Expr.Column);
        return narrows && candidate instanceof Expr.Constant constant
                ? Coercion.narrow(constant, subject.type())
                : candidate;
    }

    public static Expr in(Expr value, List<Expr> candidates) {
        if (!candidates.stream().allMatch(Expr.Constant.class::isInstance)) {
            return new Expr.Junction(
                    false,
                    candidates.stream()
                            .map(candidate -> compare(Operator.EQUAL, value, candidate))
                            .toList());
        }
        var all = new ArrayList<Expr>(candidates.size() + 1);
        all.add(value);
        candidates.forEach(candidate -> all.add(adapt(candidate, value)));
        List<Expr> unified = Coercion.unify(all);
        Expr subject = unified.getFirst();
        var set = new ValueSet(
                subject.type(),
                unified.stream()
                        .skip(1)
                        .map(constant -> ((Expr.Constant) constant).value())
                        .toList());
        return new Expr.In(
                subject,
                set,
                Fields.withNullability(Types.BOOLEAN, subject.type().isNullable() || set.hasNull()));
    }
}
