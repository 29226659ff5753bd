package io.monodon.lance.expr.functions;

import io.monodon.arrow.value.Kind;
import io.monodon.arrow.value.NumberCasts;
import io.monodon.arrow.value.Types;
import io.monodon.arrow.value.Values;
import io.monodon.lance.expr.eval.Expr;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.DoubleUnaryOperator;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;

/// Functions of numbers. Most compute in `double`, and give `float` for `float` arguments.
final class MathFunctions {
    private MathFunctions() {}

    static void define(Functions table) {
        unary(table, "sqrt", Math::sqrt);
        unary(table, "cbrt", Math::cbrt);
        unary(table, "exp", Math::exp);
        unary(table, "ln", Math::log);
        unary(table, "log2", MathFunctions::log2);
        unary(table, "log10", Math::log10);
        unary(table, "sin", Math::sin);
        unary(table, "cos", Math::cos);
        unary(table, "tan", Math::tan);
        unary(table, "cot", x -> 1 / Math.tan(x));
        unary(table, "asin", Math::asin);
        unary(table, "acos", Math::acos);
        unary(table, "atan", Math::atan);
        unary(table, "sinh", Math::sinh);
        unary(table, "cosh", Math::cosh);
        unary(table, "tanh", Math::tanh);
        unary(table, "degrees", Math::toDegrees);
        unary(table, "radians", Math::toRadians);
        unary(table, "signum", x -> Math.signum(x) + 0.0);
        rounding(table, "floor", 1, RoundingMode.FLOOR, Math::floor);
        rounding(table, "ceil", 1, RoundingMode.CEILING, Math::ceil);
        rounding(table, "trunc", 2, RoundingMode.DOWN, x -> x < 0 ? Math.ceil(x) : Math.floor(x));
        rounding(
                table,
                "round",
                2,
                RoundingMode.HALF_UP,
                x -> Math.abs(x % 1) == 0.5 ? x + Math.copySign(0.5, x) : Math.rint(x));
        table.unary("abs", MathFunctions::abs);
        reals(table, "atan2", 2, row -> Math.atan2(row.real(0), row.real(1)));
        reals(table, "nanvl", 2, row -> row.at(Double.isNaN(row.real(0)) ? 1 : 0));
        reals(
                table,
                "log",
                1,
                row -> Math.log(row.real(row.size() - 1)) / Math.log(row.size() == 1 ? 10 : row.real(0)));
        table.define(
                "power|pow",
                Types.DOUBLE,
                List.of(Types.DOUBLE, Types.DOUBLE),
                row -> row.real(0) == 1 ? 1 : Math.pow(row.real(0), row.real(1)));
        table.define("isnan", Types.BOOLEAN, List.of(Types.DOUBLE), row -> Double.isNaN(row.real(0)));
        table.define("iszero", Types.BOOLEAN, List.of(Types.DOUBLE), row -> row.real(0) == 0);
        List<Field> integers = List.of(Types.BIGINT, Types.BIGINT);
        table.define("gcd", Types.BIGINT, integers, MathFunctions::divisor);
        table.define(
                "lcm",
                Types.BIGINT,
                integers,
                row -> Math.absExact(Math.multiplyExact(row.integer(0) / Math.max(1, divisor(row)), row.integer(1))));
        table.define("pi", 0, 0, _ -> new Expr.Constant(Math.PI, Types.DOUBLE));
        table.define(
                "random",
                Types.DOUBLE,
                List.of(),
                _ -> ThreadLocalRandom.current().nextDouble());
    }

    private static double log2(double x) {
        int exponent = Math.getExponent(x);
        return x > 0 && x == Math.scalb(1.0, exponent) && Double.isFinite(x) ? exponent : Math.log(x) / Math.log(2);
    }

    private static long divisor(RowCalls.Row row) {
        BigInteger divisor = BigInteger.valueOf(row.integer(0)).gcd(BigInteger.valueOf(row.integer(1)));
        if (divisor.bitLength() == Long.SIZE) {
            throw Arithmetic.overflow(divisor.toString(), Types.BIGINT);
        }
        return divisor.longValue();
    }

    private static Field realType(List<Expr> arguments) {
        return Coercion.commonType(arguments).getType().equals(Types.FLOAT.getType()) ? Types.FLOAT : Types.DOUBLE;
    }

    /// A function of up to two numbers.
    private static void reals(Functions table, String name, int fewest, RowCalls.Body body) {
        table.define(name, fewest, 2, arguments -> {
            Field type = realType(arguments);
            return RowCalls.of(name, Functions.conform(arguments, List.of(type, type)), type, body);
        });
    }

    private static void unary(Functions table, String name, DoubleUnaryOperator function) {
        table.unary(name, value -> unary(name, value, function));
    }

    private static Expr unary(String name, Expr argument, DoubleUnaryOperator function) {
        Field type = realType(List.of(argument));
        Expr value = Functions.conform(argument, type);
        int bits = Types.bits(type);
        return new Expr.Call(name, List.of(value), type, input -> {
            var reals = (Values.Doubles) input.values(value);
            var results = new double[input.count()];
            for (int row = 0; row < results.length; row++) {
                results[row] = Types.round(function.applyAsDouble(reals.values()[row]), bits);
            }
            return new Values.Doubles(results, reals.nulls());
        });
    }

    /// The optional second argument is the number of decimal places to keep.
    private static void rounding(
            Functions table, String name, int most, RoundingMode mode, DoubleUnaryOperator toWhole) {
        table.define(name, 1, most, arguments -> {
            Expr value = arguments.getFirst();
            Expr places = arguments.size() == 1
                    ? new Expr.Constant(0L, Types.BIGINT)
                    : Functions.conform(arguments.getLast(), Types.BIGINT);
            if (value.type().getType() instanceof ArrowType.Decimal decimal
                    && places instanceof Expr.Constant(Long kept, Field _)) {
                int digits = Math.clamp(kept, -decimal.getPrecision() - 1, Math.max(0, decimal.getScale()));
                int scale =
                        name.equals("round") ? Math.min(decimal.getScale(), Math.max(0, digits)) : decimal.getScale();
                var type = new ArrowType.Decimal(decimal.getPrecision(), scale, decimal.getBitWidth());
                return RowCalls.of(
                        name,
                        List.of(value),
                        Types.of(type),
                        row -> NumberCasts.fit(((BigDecimal) row.at(0)).setScale(digits, mode), type, mode));
            }
            if (arguments.size() == 1) {
                return unary(name, value, toWhole);
            }
            Field type = realType(List.of(value));
            int bits = Types.bits(type);
            return RowCalls.of(name, List.of(Functions.conform(value, type), places), type, row -> {
                double factor = Types.round(Math.pow(10, (double) row.integer(1)), bits);
                return toWhole.applyAsDouble(Types.round(row.real(0) * factor, bits)) / factor;
            });
        });
    }

    private static Expr abs(Expr value) {
        Field type = Types.plain(value.type());
        RowCalls.Body ofInteger = row -> row.integer(0) < 0 ? Arithmetic.negate(row.integer(0), type) : row.integer(0);
        return switch (Kind.of(type)) {
            case DECIMAL -> RowCalls.of("abs", List.of(value), type, row -> ((BigDecimal) row.at(0)).abs());
            case INTEGER -> Types.isUnsigned(type) ? value : RowCalls.of("abs", List.of(value), type, ofInteger);
            default -> unary("abs", value, Math::abs);
        };
    }
}
