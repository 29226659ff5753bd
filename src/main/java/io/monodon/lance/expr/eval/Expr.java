package io.monodon.lance.expr.eval;

import io.monodon.arrow.Fields;
import io.monodon.arrow.value.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.arrow.vector.types.pojo.Field;
import org.jspecify.annotations.Nullable;

/// A typed expression. The forms that a planner can answer from row ids or an index have records of their own.
public sealed interface Expr {
    Field type();

    default List<Expr> arguments() {
        return List.of();
    }

    /// Every mention of a column.
    default List<Column> columns() {
        var columns = new ArrayList<Column>();
        collect(this, columns);
        return columns;
    }

    /// The top-level column of every mention in an expression, if there is one.
    static Stream<String> columnNames(@Nullable Expr expr) {
        return expr == null
                ? Stream.empty()
                : expr.columns().stream().map(column -> column.path().getFirst());
    }

    private static void collect(Expr expr, List<Column> columns) {
        if (expr instanceof Column column) {
            columns.add(column);
        }
        expr.arguments().forEach(argument -> collect(argument, columns));
    }

    private static Field condition(List<Expr> arguments) {
        return Fields.withNullability(
                Types.BOOLEAN,
                arguments.stream().anyMatch(argument -> argument.type().isNullable()));
    }

    /// A column or, with a longer path, a member of a struct. The names are exact.
    record Column(List<String> path, Field type) implements Expr {
        public Column(Field column) {
            this(List.of(column.getName()), column);
        }
    }

    record Constant(@Nullable Object value, Field valueType) implements Expr {
        @Override
        public Field type() {
            return Fields.withNullability(valueType, value == null);
        }
    }

    /// Both sides have one type. A constant, if there is one, is on the right.
    record Comparison(Operator operator, Expr left, Expr right, Field type) implements Expr {
        public Comparison(Operator operator, Expr left, Expr right) {
            this(operator, left, right, condition(List.of(left, right)));
        }

        @Override
        public List<Expr> arguments() {
            return List.of(left, right);
        }
    }

    /// `IN` with constants, which have the type of the value.
    record In(Expr value, ValueSet constants, Field type) implements Expr {
        @Override
        public List<Expr> arguments() {
            return List.of(value);
        }
    }

    /// `AND` if it needs `all` terms, and otherwise `OR`.
    record Junction(boolean all, List<Expr> arguments, Field type) implements Expr {
        public Junction(boolean all, List<Expr> arguments) {
            this(all, arguments, condition(arguments));
        }
    }

    /// Any other operator or function.
    record Call(String name, List<Expr> arguments, Field type, Kernel kernel) implements Expr {}
}
