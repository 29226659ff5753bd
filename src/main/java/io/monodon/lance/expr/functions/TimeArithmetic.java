package io.monodon.lance.expr.functions;

import io.monodon.arrow.value.Kind;
import io.monodon.arrow.value.Types;
import io.monodon.lance.expr.eval.Expr;
import java.util.List;
import org.apache.arrow.vector.types.pojo.Field;

/// Sums and differences of dates, timestamps and durations. An integer beside a date counts days.
final class TimeArithmetic {
    private TimeArithmetic() {}

    static Expr bind(char symbol, Expr left, Expr right) {
        Kind a = Kind.of(left.type());
        Kind b = Kind.of(right.type());
        if (symbol == '+' && b.isInstant() && !a.isInstant()) {
            return bind(symbol, right, left);
        }
        if (symbol != '+' && symbol != '-') {
            throw Arithmetic.undefined(symbol, left, right);
        }
        long unit = Math.min(Types.nanosPerUnit(left.type()), Types.nanosPerUnit(right.type()));
        if (a == Kind.NULL || b == Kind.NULL) {
            return new Expr.Constant(null, Types.plain((a == Kind.NULL ? right : left).type()));
        }
        if (a == Kind.DATE && b == Kind.INTEGER) {
            return sum(symbol, left, Types.DATE, right, Types.BIGINT, Types.DATE);
        }
        if (a == Kind.DATE && b == Kind.DATE && symbol == '-') {
            return sum(symbol, left, Types.DATE, right, Types.DATE, Types.BIGINT);
        }
        if (a.isInstant() && b.isInstant() && symbol == '-') {
            Field common = Coercion.common(left.type(), right.type());
            return sum(symbol, left, common, right, common, Types.duration(unit));
        }
        if ((a.isInstant() || a == Kind.DURATION) && b == Kind.DURATION) {
            Field type = a == Kind.DURATION ? Types.duration(unit) : Types.timestamp(unit, Types.zone(left.type()));
            return sum(symbol, left, type, right, Types.duration(unit), type);
        }
        throw Arithmetic.undefined(symbol, left, right);
    }

    private static Expr sum(char symbol, Expr left, Field leftType, Expr right, Field rightType, Field result) {
        List<Expr> sides = List.of(Casts.cast(left, leftType, false), Casts.cast(right, rightType, false));
        boolean narrow = Types.bits(result) == Integer.SIZE;
        return RowCalls.of(String.valueOf(symbol), sides, Arithmetic.like(result, sides), row -> {
            long sum = symbol == '+'
                    ? Math.addExact(row.integer(0), row.integer(1))
                    : Math.subtractExact(row.integer(0), row.integer(1));
            return narrow ? Math.toIntExact(sum) : sum;
        });
    }
}
