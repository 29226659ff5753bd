package io.monodon.lance.expr.functions;

import io.monodon.arrow.Fields;
import io.monodon.arrow.value.Boxing;
import io.monodon.arrow.value.Kind;
import io.monodon.arrow.value.Ordering;
import io.monodon.arrow.value.Types;
import io.monodon.arrow.value.Values;
import io.monodon.base.ErrorCode;
import io.monodon.lance.expr.eval.Expr;
import io.monodon.lance.expr.eval.Input;
import io.monodon.lance.expr.eval.Operator;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.arrow.vector.types.pojo.Field;
import org.jspecify.annotations.Nullable;

/// Three-valued logic, tests for null, and the forms that choose among values. A row that an earlier term has
/// settled is skipped by the later ones, so `x <> 0 AND 1 / x > 0` never divides by zero.
public final class Logic {
    private static final Field NEVER_NULL = Fields.withNullability(Types.BOOLEAN, false);

    private Logic() {}

    static void define(Functions table) {
        table.define("and", 2, Functions.MANY, terms -> junction(true, terms));
        table.define("or", 2, Functions.MANY, terms -> junction(false, terms));
        table.unary("not", value -> not(condition(value)));
        table.unary("is null", Logic::isNull);
        table.unary("is_valid", value -> not(isNull(value)));
        table.unary("is true", argument -> {
            Expr value = condition(argument);
            return new Expr.Call(
                    "is true",
                    List.of(value),
                    NEVER_NULL,
                    input -> new Values.Flags(input.flags(value).truths(), new BitSet()));
        });
        table.define("case when", 3, Functions.MANY, Logic::choice);
        table.define("coalesce", 1, Functions.MANY, Logic::coalesce);
        table.define("nvl|ifnull", 2, 2, Logic::coalesce);
        table.define(
                "nvl2",
                3,
                3,
                arguments -> choice(List.of(isNull(arguments.get(0)), arguments.get(2), arguments.get(1))));
        table.define("nullif", 2, 2, arguments -> {
            List<Expr> values = Coercion.unify(arguments);
            Comparator<Object> order = Ordering.of(values.getFirst().type());
            return RowCalls.withNulls(
                    "nullif",
                    values,
                    Types.plain(values.getFirst().type()),
                    row -> order.compare(row.get(0), row.get(1)) == 0 ? null : row.get(0));
        });
        table.define("greatest", 1, Functions.MANY, arguments -> extreme("greatest", arguments, true));
        table.define("least", 1, Functions.MANY, arguments -> extreme("least", arguments, false));
    }

    /// Where a boolean is needed, `NULL` is one, and `regexp_match` stands for whether it matched.
    public static Expr asCondition(Expr expr) {
        if (expr instanceof Expr.Call call && call.name().equals("regexp_match")) {
            return not(isNull(expr));
        }
        return Kind.of(expr.type()) == Kind.NULL ? new Expr.Constant(null, Types.BOOLEAN) : expr;
    }

    private static Expr condition(Expr expr) {
        Expr condition = asCondition(expr);
        if (Kind.of(condition.type()) != Kind.BOOLEAN) {
            throw ErrorCode.INVALID_INPUT.error("A boolean is needed, not " + Fields.describe(expr.type()));
        }
        return condition;
    }

    /// Flattens nested terms of the same kind, and turns `a = 1 OR a = 2` into `a IN (1, 2)`.
    private static Expr junction(boolean all, List<Expr> arguments) {
        var terms = new ArrayList<Expr>();
        var equalities = new LinkedHashMap<Expr, List<Expr>>();
        for (Expr argument : arguments) {
            if (argument instanceof Expr.Junction inner && inner.all() == all) {
                terms.addAll(inner.arguments());
            } else if (!all
                    && argument
                            instanceof
                            Expr.Comparison(Operator operator, Expr.Column column, Expr.Constant value, Field _)
                    && operator == Operator.EQUAL) {
                equalities.computeIfAbsent(column, _ -> new ArrayList<>()).add(value);
            } else {
                terms.add(condition(argument));
            }
        }
        terms.addAll(
                0,
                equalities.entrySet().stream()
                        .map(group -> Comparisons.in(group.getKey(), group.getValue()))
                        .toList());
        return terms.size() == 1 ? terms.getFirst() : new Expr.Junction(all, terms);
    }

    static Expr not(Expr value) {
        List<Expr> arguments = List.of(value);
        return new Expr.Call("not", arguments, Arithmetic.like(Types.BOOLEAN, arguments), input -> {
            Values.Flags flags = input.flags(value);
            return new Values.Flags(input.falses(flags), flags.nulls());
        });
    }

    static Expr isNull(Expr value) {
        return new Expr.Call(
                "is null",
                List.of(value),
                NEVER_NULL,
                input -> new Values.Flags(input.values(value).nulls(), new BitSet()));
    }

    /// The arguments are conditions and results in turn, and then the result for no match.
    private static Expr choice(List<Expr> arguments) {
        int branches = arguments.size() / 2;
        List<Expr> conditions = IntStream.range(0, branches)
                .mapToObj(i -> condition(arguments.get(2 * i)))
                .toList();
        List<Expr> results = Coercion.unify(IntStream.rangeClosed(0, branches)
                .mapToObj(i -> arguments.get(Math.min(2 * i + 1, 2 * branches)))
                .toList());
        Field type = Arithmetic.like(results.getFirst().type(), results);
        List<Expr> all = Stream.concat(conditions.stream(), results.stream()).toList();
        return new Expr.Call("case", all, type, input -> {
            var chosen = new @Nullable Object[input.count()];
            Input open = input;
            for (int i = 0; i <= branches && !open.skipsAll(); i++) {
                BitSet rows = i == branches ? open.complement(open.nullsOf()) : open.matches(conditions.get(i));
                Values values = input.skipping(input.complement(rows)).briefly(results.get(i));
                rows.stream().forEach(row -> chosen[row] = input.scratch().hold(values.get(row)));
                open = open.skipping(rows);
            }
            return Boxing.collect(type, chosen.length, row -> chosen[row]);
        });
    }

    private static Expr coalesce(List<Expr> arguments) {
        List<Expr> options = Coercion.unify(arguments);
        Field type = Fields.withNullability(
                Types.plain(options.getFirst().type()),
                options.stream().allMatch(option -> option.type().isNullable()));
        return new Expr.Call("coalesce", options, type, input -> {
            var chosen = new @Nullable Object[input.count()];
            Input open = input;
            for (int i = 0; i < options.size() && !open.skipsAll(); i++) {
                Values values = open.briefly(options.get(i));
                BitSet rows = open.complement(open.nullsOf(values));
                rows.stream().forEach(row -> chosen[row] = input.scratch().hold(values.at(row)));
                open = open.skipping(rows);
            }
            return Boxing.collect(type, chosen.length, row -> chosen[row]);
        });
    }

    private static Expr extreme(String name, List<Expr> arguments, boolean greatest) {
        List<Expr> values = Coercion.unify(arguments);
        Field type = Types.plain(values.getFirst().type());
        Comparator<Object> order =
                greatest ? Ordering.of(type) : Ordering.of(type).reversed();
        return RowCalls.withNulls(name, values, type, row -> ListFunctions.greatest(row.all(), order));
    }
}
