package io.monodon.lance.expr.functions;

import io.monodon.arrow.Fields;
import io.monodon.arrow.value.Kind;
import io.monodon.arrow.value.Ordering;
import io.monodon.arrow.value.Types;
import io.monodon.base.ErrorCode;
import io.monodon.lance.expr.eval.Expr;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;

/// Subscripts, and the functions that build structs.
final class StructFunctions {
    private StructFunctions() {}

    static void define(Functions table) {
        table.binary("[]|get_field", StructFunctions::subscript);
        table.define(
                "struct",
                1,
                Functions.MANY,
                values -> struct(
                        IntStream.range(0, values.size()).mapToObj(i -> "c" + i).toList(), values));
        table.define("named_struct", 2, Functions.MANY, arguments -> {
            int count = arguments.size() / 2;
            List<String> names = IntStream.range(0, count)
                    .mapToObj(i -> Functions.constantText(arguments.get(2 * i)))
                    .toList();
            if (arguments.size() % 2 != 0 || Set.copyOf(names).size() < count) {
                throw ErrorCode.INVALID_INPUT.error("'named_struct' takes pairs of a distinct name and a value");
            }
            return struct(
                    names,
                    IntStream.range(0, count)
                            .mapToObj(i -> arguments.get(2 * i + 1))
                            .toList());
        });
    }

    private static Expr struct(List<String> names, List<Expr> values) {
        List<Field> members = IntStream.range(0, names.size())
                .mapToObj(i -> Fields.named(Types.plain(values.get(i).type()), names.get(i)))
                .toList();
        return RowCalls.withNulls(
                "struct", values, Fields.withChildren(Types.of(ArrowType.Struct.INSTANCE), members), RowCalls.Row::all);
    }

    private static Expr subscript(Expr parent, Expr key) {
        if (parent.type().getType() instanceof ArrowType.Map) {
            return entry(parent, key);
        }
        if (Kind.of(parent.type()) != Kind.STRUCT) {
            return Functions.bind("array_element", List.of(parent, key));
        }
        String name = Functions.constantText(key);
        if (parent instanceof Expr.Column column) {
            return ColumnNames.member(column, name);
        }
        Field member = ColumnNames.find(parent.type().getChildren(), name);
        if (member == null) {
            throw ErrorCode.INVALID_INPUT.error("The struct has no field '" + name + "'");
        }
        int index = parent.type().getChildren().indexOf(member);
        return RowCalls.of(
                "get_field",
                List.of(parent),
                Types.plain(member),
                row -> row.list(0).get(index));
    }

    private static Expr entry(Expr map, Expr key) {
        List<Field> parts = Types.item(map.type()).getChildren();
        Comparator<Object> order = Ordering.of(parts.getFirst());
        return RowCalls.of(
                "get_field",
                List.of(map, Functions.conform(key, parts.getFirst())),
                Types.plain(parts.getLast()),
                row -> {
                    for (Object entry : row.list(0)) {
                        if (entry instanceof List<?> pair && order.compare(pair.getFirst(), row.at(1)) == 0) {
                            return pair.getLast();
                        }
                    }
                    return null;
                });
    }
}
