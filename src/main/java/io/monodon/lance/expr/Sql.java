package io.monodon.lance.expr;

import io.monodon.arrow.Fields;
import io.monodon.arrow.Slots;
import io.monodon.arrow.value.Kind;
import io.monodon.arrow.value.Texts;
import io.monodon.arrow.value.ValueReader;
import io.monodon.base.ErrorCode;
import io.monodon.lance.expr.eval.Expr;
import io.monodon.lance.expr.functions.Casts;
import io.monodon.lance.expr.functions.ColumnNames;
import io.monodon.lance.expr.functions.Comparisons;
import io.monodon.lance.expr.functions.Logic;
import io.monodon.lance.expr.parse.Parser;
import io.monodon.lance.expr.parse.Syntax;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;

/// Parses SQL text and binds it to columns. Every mistake that the text alone shows is thrown here.
public final class Sql {
    private Sql() {}

    /// A boolean expression.
    public static Expr filter(String sql, Schema columns) {
        Expr filter = Logic.asCondition(new Binder(columns).bind(Parser.parse(sql)));
        if (Kind.of(filter.type()) != Kind.BOOLEAN) {
            throw ErrorCode.INVALID_INPUT.error(
                    "The filter must be boolean, but it has type " + Fields.describe(filter.type()));
        }
        return filter;
    }

    /// Any expression. Text that is exactly a column's name means that column, whatever its characters.
    public static Expr value(String sql, Schema columns) {
        return new Binder(columns).bind(parse(sql, columns));
    }

    private static Syntax parse(String sql, Schema columns) {
        return ColumnNames.hasExactly(columns.getFields(), sql) ? new Syntax.Name(List.of(sql), 0) : Parser.parse(sql);
    }

    /// A column or a member of one, such as `a.b`, with backticks around a part that holds a dot.
    public static Expr.Column column(String path, Schema columns) {
        return new Binder(columns).column(splitPath(path));
    }

    /// An expression cast to the type of the column that it is stored in.
    public static Expr assigned(Expr value, Field column) {
        return Casts.cast(value, column, false);
    }

    /// [#value] and [#assigned] in one, so that an instant stays that instant in a column with a time zone.
    public static Expr assigned(String sql, Schema columns, Field column) {
        return assigned(new Binder(columns).bindFor(parse(sql, columns), column), column);
    }

    /// A vector's values. Those of a list or a struct must not outlive the vector.
    public static List<Expr> constants(FieldVector vector) {
        var slots = new Slots(vector);
        Field type = vector.getField();
        return IntStream.range(0, slots.count())
                .<Expr>mapToObj(row -> new Expr.Constant(ValueReader.value(slots, row), type))
                .toList();
    }

    /// `value IN (candidates)`.
    public static Expr in(Expr value, List<Expr> candidates) {
        return Comparisons.in(value, candidates);
    }

    /// An expression as it will run, for a plan. Long lists are given by their lengths.
    public static String describe(Expr expr) {
        List<String> parts = expr.arguments().stream().map(Sql::describe).toList();
        return switch (expr) {
            case Expr.Column column -> String.join(".", column.path());
            case Expr.Constant(Object value, Field type) ->
                value == null
                        ? "NULL"
                        : Kind.of(type).isNumber() ? Texts.of(type).apply(value) : Texts.quote(type, value);
            case Expr.Comparison comparison ->
                String.join(" " + comparison.operator().symbol() + " ", parts);
            case Expr.In in ->
                parts.getFirst() + " IN (" + in.constants().values().size() + " values)";
            case Expr.Junction junction -> "(" + String.join(junction.all() ? " AND " : " OR ", parts) + ")";
            case Expr.Call call -> call.name() + "(" + String.join(", ", parts) + ")";
        };
    }

    /// A name or a path as SQL that finds it again, whatever letters it has.
    public static String quote(List<String> path) {
        return path.stream().map(name -> "`" + name.replace("`", "``") + "`").collect(Collectors.joining("."));
    }

    public static List<String> splitPath(String path) {
        var parts = new ArrayList<String>();
        var part = new StringBuilder();
        boolean quoted = false;
        for (int i = 0; i < path.length(); i++) {
            char next = path.charAt(i);
            if (next == '`' && !(quoted && path.startsWith("``", i))) {
                quoted = !quoted;
            } else if (next == '.' && !quoted) {
                parts.add(part.toString());
                part.setLength(0);
            } else {
                part.append(next);
                i += next == '`' ? 1 : 0;
            }
        }
        parts.add(part.toString());
        return parts;
    }
}
