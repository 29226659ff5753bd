package io.monodon.lance.expr.functions;

import io.monodon.arrow.value.Kind;
import io.monodon.arrow.value.Ordering;
import io.monodon.arrow.value.Types;
import io.monodon.lance.expr.eval.Expr;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.apache.arrow.vector.types.pojo.Field;
import org.jspecify.annotations.Nullable;

/// Functions of lists, each named both `array_` and `list_`. Positions begin at 1, and negative ones count from the
/// end.
final class ListFunctions {
    private ListFunctions() {}

    /// The body of a function whose lists and items have been cast to one type of item.
    private interface Body {
        @Nullable
        Object apply(RowCalls.Row row, Comparator<Object> order);
    }

    static void define(Functions table) {
        table.define(
                "make_array|make_list",
                0,
                Functions.MANY,
                arguments -> arguments.isEmpty()
                        ? new Expr.Constant(List.of(), Types.list(Types.NULL))
                        : RowCalls.withNulls(
                                "make_array",
                                Coercion.unify(arguments),
                                Types.list(Coercion.commonType(arguments)),
                                RowCalls.Row::all));
        one(table, "array_length|cardinality", _ -> Types.UNSIGNED_BIGINT, (items, _) -> items.size());
        one(table, "array_empty|empty", _ -> Types.BOOLEAN, (items, _) -> items.isEmpty());
        one(table, "array_reverse", Types::list, (items, _) -> items.reversed());
        one(
                table,
                "array_sort",
                Types::list,
                (items, order) -> items.stream().sorted(order).toList());
        one(
                table,
                "array_distinct",
                Types::list,
                (items, order) ->
                        items.stream().filter(new TreeSet<>(order)::add).toList());
        one(table, "array_max", Types::plain, ListFunctions::greatest);
        one(table, "array_min", Types::plain, (items, order) -> greatest(items, order.reversed()));
        at(table, "array_element|array_extract", 1, Types::plain, (row, _) -> element(row.list(0), row.integer(1)));
        at(table, "array_slice", 2, Types::list, (row, _) -> slice(row.list(0), row.integer(1), row.integer(2)));
        withItem(table, "array_has|array_contains", true, _ -> Types.BOOLEAN, (row, order) -> indexOf(row, order) >= 0);
        withItem(table, "array_position|array_indexof", false, _ -> Types.UNSIGNED_BIGINT, (row, order) -> {
            int index = row.get(0) == null ? -1 : indexOf(row, order);
            return index < 0 ? null : index + 1;
        });
        withItem(table, "array_remove", true, Types::list, (row, order) -> {
            int index = indexOf(row, order);
            return IntStream.range(0, row.list(0).size())
                    .filter(i -> i != index)
                    .mapToObj(row.list(0)::get)
                    .toList();
        });
        withItem(
                table,
                "array_remove_all",
                true,
                Types::list,
                (row, order) -> row.list(0).stream()
                        .filter(item -> order.compare(item, row.at(1)) != 0)
                        .toList());
        withItem(
                table,
                "array_append|array_push_back",
                false,
                Types::list,
                (row, _) -> concat(Arrays.asList(row.get(0), Collections.singletonList(row.get(1)))));
        two(
                table,
                "array_has_any|arrays_overlap",
                _ -> Types.BOOLEAN,
                (row, order) -> row.list(1).stream().anyMatch(set(row.list(0), order)::contains));
        two(
                table,
                "array_has_all",
                _ -> Types.BOOLEAN,
                (row, order) -> set(row.list(0), order).containsAll(row.list(1)));
        two(table, "array_distance", _ -> Types.DOUBLE, (row, _) -> distance(row.list(0), row.list(1)));
        table.define(both("array_concat|array_cat"), 1, Functions.MANY, arguments -> {
            List<Expr> lists =
                    Coercion.unify(arguments.stream().map(ListFunctions::list).toList());
            return RowCalls.withNulls(
                    "array_concat",
                    lists,
                    Types.list(Types.item(lists.getFirst().type())),
                    row -> row.all().stream().allMatch(Objects::isNull) ? null : concat(row.all()));
        });
        table.define(
                both("array_to_string|array_join"),
                2,
                2,
                arguments -> RowCalls.of(
                        "array_to_string",
                        Functions.conform(arguments, List.of(Types.list(Types.TEXT), Types.TEXT)),
                        Types.TEXT,
                        row -> StringFunctions.join(row.text(1), row.list(0), row)));
    }

    private static String both(String names) {
        return names + "|" + names.replace("array_", "list_");
    }

    private static Expr list(Expr argument) {
        return switch (Kind.of(argument.type())) {
            case LIST -> argument;
            case NULL -> new Expr.Constant(null, Types.list(Types.NULL));
            default -> throw Functions.wrongType(argument, "a list");
        };
    }

    /// A function of a list alone. `result` gives its type from that of the items.
    private static void one(
            Functions table,
            String names,
            UnaryOperator<Field> result,
            BiFunction<List<?>, Comparator<Object>, @Nullable Object> body) {
        at(table, names, 0, result, (row, order) -> body.apply(row.list(0), order));
    }

    /// A function of a list and so many positions in it.
    private static void at(Functions table, String names, int positions, UnaryOperator<Field> result, Body body) {
        List<Field> parameters = Collections.nCopies(positions, Types.BIGINT);
        table.define(both(names), 1 + positions, 1 + positions, given -> {
            var arguments = new ArrayList<>(List.of(list(given.getFirst())));
            arguments.addAll(Functions.conform(given.subList(1, given.size()), parameters));
            return call(names, arguments, true, result, body);
        });
    }

    private static void withItem(
            Functions table, String names, boolean strict, UnaryOperator<Field> result, Body body) {
        table.binary(both(names), (given, value) -> {
            Expr list = list(given);
            Field item = Coercion.common(Types.item(list.type()), value.type());
            return call(names, List.of(withItems(list, item), Casts.cast(value, item, false)), strict, result, body);
        });
    }

    private static void two(Functions table, String names, UnaryOperator<Field> result, Body body) {
        table.binary(both(names), (first, second) -> {
            Expr left = list(first);
            Expr right = list(second);
            Field item = Coercion.common(Types.item(left.type()), Types.item(right.type()));
            return call(names, List.of(withItems(left, item), withItems(right, item)), true, result, body);
        });
    }

    private static Expr withItems(Expr list, Field item) {
        return Types.same(Types.item(list.type()), item) ? list : Casts.cast(list, Types.list(item), false);
    }

    private static Expr call(
            String names, List<Expr> arguments, boolean strict, UnaryOperator<Field> result, Body body) {
        String name = names.split("\\|")[0];
        Field item = Types.item(arguments.getFirst().type());
        Comparator<Object> order = Ordering.of(item);
        RowCalls.Body ordered = row -> body.apply(row, order);
        return strict
                ? RowCalls.of(name, arguments, result.apply(item), ordered)
                : RowCalls.withNulls(name, arguments, result.apply(item), ordered);
    }

    static @Nullable Object element(List<?> items, long position) {
        long index = position < 0 ? items.size() + position : position - 1;
        return index >= 0 && index < items.size() ? items.get((int) index) : null;
    }

    /// The first of the greatest items that are not null.
    static @Nullable Object greatest(List<?> items, Comparator<Object> order) {
        return items.stream().filter(Objects::nonNull).max(order).orElse(null);
    }

    private static List<?> slice(List<?> items, long first, long last) {
        int from = Math.clamp(first < 0 ? items.size() + first : first - 1, 0, items.size());
        return items.subList(from, Math.clamp(last < 0 ? items.size() + last + 1 : last, from, items.size()));
    }

    private static int indexOf(RowCalls.Row row, Comparator<Object> order) {
        List<?> items = row.list(0);
        Object wanted = row.get(1);
        for (int i = 0; i < items.size(); i++) {
            if (order.compare(items.get(i), wanted) == 0) {
                return i;
            }
        }
        return -1;
    }

    private static Set<Object> set(List<?> items, Comparator<Object> order) {
        var set = new TreeSet<>(order);
        set.addAll(items);
        return set;
    }

    private static List<?> concat(List<?> lists) {
        return lists.stream()
                .filter(Objects::nonNull)
                .flatMap(list -> ((List<?>) list).stream())
                .toList();
    }

    private static @Nullable Object distance(List<?> left, List<?> right) {
        if (left.size() != right.size()) {
            throw new IllegalArgumentException("the lists differ in length");
        }
        double sum = 0;
        for (int i = 0; i < left.size(); i++) {
            if (!(left.get(i) instanceof Number a && right.get(i) instanceof Number b)) {
                return null;
            }
            sum += Math.pow(a.doubleValue() - b.doubleValue(), 2);
        }
        return Math.sqrt(sum);
    }
}
