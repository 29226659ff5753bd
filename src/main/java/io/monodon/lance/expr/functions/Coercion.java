package io.monodon.lance.expr.functions;

import io.monodon.arrow.Fields;
import io.monodon.arrow.value.Kind;
import io.monodon.arrow.value.NumberCasts;
import io.monodon.arrow.value.Types;
import io.monodon.base.ErrorCode;
import io.monodon.lance.expr.eval.Expr;
import java.util.List;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;

/// Finds the type in which values of different types meet.
public final class Coercion {
    private Coercion() {}

    /// A numeric literal in a column's type, if that holds it. A float column holds any, rounded.
    public static Expr.Constant narrow(Expr.Constant literal, Field type) {
        Field from = literal.valueType();
        Object value = literal.value();
        if (value instanceof Long whole && Kind.of(from) == Kind.INTEGER && Kind.of(type) == Kind.INTEGER) {
            return NumberCasts.fits(whole, from, type) ? new Expr.Constant(value, type) : literal;
        }
        if (value instanceof Long && Kind.of(from) == Kind.INTEGER && Kind.of(type) == Kind.DECIMAL) {
            var exact = (Expr.Constant) Casts.cast(literal, type, true);
            return exact.value() == null ? literal : exact;
        }
        if (value != null && Kind.of(from).isNumber() && Kind.of(type) == Kind.REAL) {
            var rounded = (Double) NumberCasts.between(from, type).apply(value);
            return Double.isFinite(rounded) ? new Expr.Constant(rounded, type) : literal;
        }
        return literal;
    }

    /// Casts all the values to their common type. A string constant takes the type of the others.
    static List<Expr> unify(List<Expr> values) {
        Field type = commonType(values);
        return values.stream().map(value -> Casts.cast(value, type, false)).toList();
    }

    static Field commonType(List<Expr> values) {
        Field common = Types.NULL;
        Field previous = null;
        boolean text = false;
        for (Expr value : values) {
            Field type = value instanceof Expr.Constant constant ? constant.valueType() : value.type();
            if (value instanceof Expr.Constant && Kind.of(type) == Kind.TEXT) {
                text = true;
            } else if (!type.equals(previous)) {
                common = common(common, type);
                previous = type;
            }
        }
        return text && Kind.of(common) == Kind.NULL ? Types.TEXT : common;
    }

    static Field common(Field left, Field right) {
        Kind a = Kind.of(left);
        Kind b = Kind.of(right);
        if (a == Kind.NULL || b == Kind.NULL || Types.same(left, right)) {
            return Types.plain(a == Kind.NULL ? right : left);
        }
        if (a.isNumber() && b.isNumber()) {
            return number(left, right);
        }
        long unit = Math.min(Types.nanosPerUnit(left), Types.nanosPerUnit(right));
        if (a.isInstant() && b.isInstant() && (a == Kind.TIMESTAMP || b == Kind.TIMESTAMP)) {
            return Types.timestamp(unit, Types.zone(left) == null ? Types.zone(right) : Types.zone(left));
        }
        if (a == b && a.isTemporal()) {
            return Types.plain(Types.nanosPerUnit(left) == unit ? left : right);
        }
        if (a == Kind.TEXT && b == Kind.TEXT) {
            return Types.LARGE_TEXT;
        }
        if ((a == Kind.TEXT || a == Kind.BINARY) && (b == Kind.TEXT || b == Kind.BINARY)) {
            return Types.BINARY;
        }
        if (a == Kind.LIST && b == Kind.LIST) {
            return Types.list(common(Types.item(left), Types.item(right)));
        }
        throw ErrorCode.INVALID_INPUT.error(
                "Values of type " + Fields.describe(left) + " and " + Fields.describe(right) + " cannot be combined");
    }

    private static Field number(Field left, Field right) {
        Kind a = Kind.of(left);
        Kind b = Kind.of(right);
        if (a == Kind.REAL || b == Kind.REAL) {
            return Types.plain(
                    b != Kind.REAL || (a == Kind.REAL && Types.bits(left) > Types.bits(right)) ? left : right);
        }
        if (a == Kind.INTEGER && b == Kind.INTEGER) {
            boolean signed = !Types.isUnsigned(left) || !Types.isUnsigned(right);
            int bits = Math.max(bitsNeeded(left, signed), bitsNeeded(right, signed));
            return bits > Long.SIZE ? Types.decimal(20, 0) : Types.integer(bits, signed);
        }
        ArrowType.Decimal x = asDecimal(left);
        ArrowType.Decimal y = asDecimal(right);
        int scale = Math.max(x.getScale(), y.getScale());
        int whole = Math.max(x.getPrecision() - x.getScale(), y.getPrecision() - y.getScale());
        return Types.decimal(Math.min(whole + scale, maxPrecision(x, y)), scale);
    }

    private static int bitsNeeded(Field integer, boolean signed) {
        return Types.bits(integer) * (signed && Types.isUnsigned(integer) ? 2 : 1);
    }

    static int maxPrecision(ArrowType.Decimal left, ArrowType.Decimal right) {
        return Math.max(left.getBitWidth(), right.getBitWidth()) == 128 ? 38 : 76;
    }

    /// The decimal type that holds every value of an integer or decimal type.
    static ArrowType.Decimal asDecimal(Field type) {
        if (type.getType() instanceof ArrowType.Decimal decimal) {
            return decimal;
        }
        int digits = switch (Types.bits(type)) {
            case 8 -> 3;
            case 16 -> 5;
            case 32 -> 10;
            default -> 20;
        };
        return new ArrowType.Decimal(digits, 0, 128);
    }
}
