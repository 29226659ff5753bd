package io.monodon.iceberg;

import io.monodon.lance.expr.eval.Expr;
import io.monodon.lance.expr.eval.Operator;
import io.monodon.lance.expr.eval.ValueSet;
import org.apache.iceberg.Schema;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.Types;

/// Turns a filter into one by which Iceberg passes over manifests and files. It keeps at least the same rows.
public final class Pruning {
    private Pruning() {}

    public static Expression of(Expr filter, Schema columns) {
        return switch (filter) {
            case Expr.Junction junction ->
                junction.arguments().stream()
                        .map(term -> of(term, columns))
                        .reduce(junction.all() ? Expressions::and : Expressions::or)
                        .orElseThrow();
            case Expr.Comparison(Operator operator, Expr.Column column, Expr.Constant(Object value, var type), var _)
            when value != null && type.getType().equals(column.type().getType()) && comparesAlike(column, columns) ->
                Expressions.predicate(operation(operator), column.path().getFirst(), value);
            case Expr.In(Expr.Column column, ValueSet constants, var _)
            when comparesAlike(column, columns) -> Expressions.in(column.path().getFirst(), constants.values());
            default -> Expressions.alwaysTrue();
        };
    }

    /// Floats do not, for their NaN and zeros, nor do UUIDs, which we compare as text.
    private static boolean comparesAlike(Expr.Column column, Schema columns) {
        Types.NestedField field = columns.asStruct().field(column.path().getFirst());
        return switch (field.type().typeId()) {
            case BOOLEAN, INTEGER, LONG, DATE, TIME, TIMESTAMP, STRING -> field.equals(columns.findField(field.name()));
            default -> false;
        };
    }

    private static Expression.Operation operation(Operator operator) {
        return switch (operator) {
            case LESS -> Expression.Operation.LT;
            case LESS_OR_EQUAL -> Expression.Operation.LT_EQ;
            case EQUAL -> Expression.Operation.EQ;
            case NOT_EQUAL -> Expression.Operation.NOT_EQ;
            case GREATER_OR_EQUAL -> Expression.Operation.GT_EQ;
            case GREATER -> Expression.Operation.GT;
        };
    }
}
