package io.monodon.lance.expr.functions;

import io.monodon.arrow.Fields;
import io.monodon.arrow.value.Kind;
import io.monodon.arrow.value.NumberCasts;
import io.monodon.arrow.value.Texts;
import io.monodon.arrow.value.Types;
import io.monodon.arrow.value.Values;
import io.monodon.base.ErrorCode;
import io.monodon.base.MonodonException;
import io.monodon.lance.expr.eval.Expr;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.BitSet;
import java.util.List;
import java.util.function.Function;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;

/// `+`, `-`, `*`, `/` and `%`. An integer that overflows its type, or is divided by zero, is an error.
final class Arithmetic {
    private Arithmetic() {}

    static void define(Functions table) {
        for (char symbol : "+-*/%".toCharArray()) {
            table.binary(String.valueOf(symbol), (left, right) -> bind(symbol, left, right));
        }
        table.define("negative", 1, 1, arguments -> {
            Expr value = arguments.getFirst();
            if (Types.isUnsigned(value.type())
                    || !(Kind.of(value.type()).isNumber() || Kind.of(value.type()) == Kind.DURATION)) {
                throw ErrorCode.INVALID_INPUT.error("Type " + Fields.describe(value.type()) + " cannot be negated");
            }
            return RowCalls.of("-", arguments, like(value.type(), arguments), row -> switch (row.at(0)) {
                case Long whole -> negate(whole, value.type());
                case Double real -> -real;
                case Object decimal -> ((BigDecimal) decimal).negate();
            });
        });
    }

    /// A type that is nullable if any argument is.
    static Field like(Field type, List<Expr> arguments) {
        return Fields.withNullability(
                Types.plain(type),
                arguments.stream().anyMatch(argument -> argument.type().isNullable()));
    }

    private static Expr bind(char symbol, Expr left, Expr right) {
        if (Kind.of(left.type()).isTemporal() || Kind.of(right.type()).isTemporal()) {
            return TimeArithmetic.bind(symbol, left, right);
        }
        Field common = Coercion.common(left.type(), right.type());
        Kind kind = Kind.of(common);
        if (kind == Kind.NULL) {
            return new Expr.Constant(null, Types.BIGINT);
        }
        if (!kind.isNumber()) {
            throw undefined(symbol, left, right);
        }
        if (kind == Kind.DECIMAL) {
            boolean mixed = Kind.of(left.type()) != Kind.of(right.type()) || Kind.of(left.type()) == Kind.DECIMAL;
            return decimal(symbol, asDecimal(left, mixed, common), asDecimal(right, mixed, common));
        }
        List<Expr> sides = List.of(Casts.cast(left, common, false), Casts.cast(right, common, false));
        return new Expr.Call(String.valueOf(symbol), sides, like(common, sides), input -> {
            Values a = input.values(sides.getFirst());
            Values b = input.values(sides.getLast());
            BitSet nulls = input.nullsOf(a, b);
            return kind == Kind.REAL
                    ? new Values.Doubles(
                            reals(symbol, ((Values.Doubles) a).values(), ((Values.Doubles) b).values(), common), nulls)
                    : new Values.Longs(
                            integers(symbol, ((Values.Longs) a).values(), ((Values.Longs) b).values(), common, nulls),
                            nulls);
        });
    }

    static MonodonException undefined(char symbol, Expr left, Expr right) {
        return ErrorCode.INVALID_INPUT.error("'%s' is not defined for %s and %s"
                .formatted(symbol, Fields.describe(left.type()), Fields.describe(right.type())));
    }

    private static double[] reals(char symbol, double[] left, double[] right, Field type) {
        int bits = Types.bits(type);
        var result = new double[left.length];
        for (int row = 0; row < result.length; row++) {
            double a = left[row];
            double b = right[row];
            double exact = switch (symbol) {
                case '+' -> a + b;
                case '-' -> a - b;
                case '*' -> a * b;
                case '/' -> a / b;
                default -> a % b;
            };
            result[row] = Types.round(exact, bits);
        }
        return result;
    }

    private static long[] integers(char symbol, long[] left, long[] right, Field type, BitSet nulls) {
        int bits = Types.bits(type);
        boolean unsigned = Types.isUnsigned(type);
        var result = new long[left.length];
        for (int row = 0; row < result.length; row++) {
            long a = left[row];
            long b = right[row];
            long low = switch (symbol) {
                case '+' -> a + b;
                case '-' -> a - b;
                case '*' -> a * b;
                default -> b == 0 && nulls.get(row) ? 0 : divide(symbol, a, b, unsigned);
            };
            boolean overflows = bits < Long.SIZE
                    ? Types.wrap(low, bits, unsigned) != low
                    : overflowsLong(symbol, a, b, low, unsigned);
            if (overflows && !nulls.get(row)) {
                Function<Object, String> text = Texts.of(type);
                throw overflow(text.apply(a) + " " + symbol + " " + text.apply(b), type);
            }
            result[row] = low;
        }
        return result;
    }

    /// `low` is the low 64 bits of the result.
    private static boolean overflowsLong(char symbol, long a, long b, long low, boolean unsigned) {
        return switch (symbol) {
            case '+' -> unsigned ? Long.compareUnsigned(low, a) < 0 : ((a ^ low) & (b ^ low)) < 0;
            case '-' -> unsigned ? Long.compareUnsigned(a, b) < 0 : ((a ^ b) & (a ^ low)) < 0;
            case '*' -> unsigned ? Math.unsignedMultiplyHigh(a, b) != 0 : Math.multiplyHigh(a, b) != low >> 63;
            case '/' -> !unsigned && a == Long.MIN_VALUE && b == -1;
            default -> false;
        };
    }

    private static long divide(char symbol, long a, long b, boolean unsigned) {
        if (b == 0) {
            throw new ArithmeticException("division by zero");
        }
        if (symbol == '%') {
            return unsigned ? Long.remainderUnsigned(a, b) : a % b;
        }
        return unsigned ? Long.divideUnsigned(a, b) : a / b;
    }

    static long negate(long value, Field type) {
        if (value == -1L << (Types.bits(type) - 1)) {
            throw overflow("-(" + value + ")", type);
        }
        return -value;
    }

    static ArithmeticException overflow(String value, Field type) {
        return new ArithmeticException(value + " overflows " + Fields.describe(type));
    }

    private static Expr asDecimal(Expr value, boolean ownPrecision, Field common) {
        boolean own = ownPrecision && Kind.of(value.type()) != Kind.NULL;
        return Casts.cast(value, own ? Types.of(Coercion.asDecimal(value.type())) : common, false);
    }

    private static Expr decimal(char symbol, Expr left, Expr right) {
        var a = (ArrowType.Decimal) left.type().getType();
        var b = (ArrowType.Decimal) right.type().getType();
        int wholeA = a.getPrecision() - a.getScale();
        int wholeB = b.getPrecision() - b.getScale();
        int limit = Coercion.maxPrecision(a, b);
        int scale = Math.min(
                limit,
                switch (symbol) {
                    case '*' -> a.getScale() + b.getScale();
                    case '/' -> a.getScale() + 4;
                    default -> Math.max(a.getScale(), b.getScale());
                });
        int whole = switch (symbol) {
            case '*' -> wholeA + wholeB + 1;
            case '/' -> wholeA + b.getScale();
            case '%' -> Math.min(wholeA, wholeB);
            default -> Math.max(wholeA, wholeB) + 1;
        };
        var type = new ArrowType.Decimal(
                Math.min(limit, whole + scale), scale, Math.max(a.getBitWidth(), b.getBitWidth()));
        List<Expr> sides = List.of(left, right);
        return RowCalls.of(String.valueOf(symbol), sides, like(Types.of(type), sides), row -> {
            var x = (BigDecimal) row.at(0);
            var y = (BigDecimal) row.at(1);
            BigDecimal exact = switch (symbol) {
                case '+' -> x.add(y);
                case '-' -> x.subtract(y);
                case '*' -> x.multiply(y);
                case '/' -> x.divide(y, scale, RoundingMode.DOWN);
                default -> x.remainder(y);
            };
            return NumberCasts.fit(exact, type, RoundingMode.DOWN);
        });
    }
}
