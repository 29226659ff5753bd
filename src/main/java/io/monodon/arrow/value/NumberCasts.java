package io.monodon.arrow.value;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.Locale;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;

/// Casts to numbers and booleans, from numbers, booleans, strings and the counts behind dates and times.
public final class NumberCasts {
    private static final Pattern INTEGER = Pattern.compile("[-+]?\\d{1,100}");

    private NumberCasts() {}

    public static UnaryOperator<Object> between(Field from, Field to) {
        int bits = Types.bits(to);
        boolean unsigned = Types.isUnsignedLong(from);
        return switch (Kind.of(to)) {
            case BOOLEAN ->
                value -> value instanceof Double real
                        ? real != 0
                        : exact(value, unsigned).signum() != 0;
            case REAL ->
                value -> switch (value) {
                    case Double real -> Types.round(real, bits);
                    case Long whole when !unsigned -> toReal(whole, bits);
                    case String text -> parseReal(text, bits);
                    default -> Types.round(exact(value, unsigned).doubleValue(), bits);
                };
            case DECIMAL -> {
                var decimal = (ArrowType.Decimal) to.getType();
                // Upstream scales a float as a float, so that 1.005 becomes 1.00.
                double scale = Math.pow(10, decimal.getScale());
                yield value -> fit(
                        value instanceof Double real
                                ? exact(real * scale, false).scaleByPowerOfTen(-decimal.getScale())
                                : exact(value, unsigned),
                        decimal,
                        RoundingMode.HALF_UP);
            }
            default ->
                value -> {
                    if (value instanceof Long whole) {
                        checkFits(fits(whole, from, to));
                        return whole;
                    }
                    Conversions.require(!(value instanceof String text)
                            || INTEGER.matcher(text).matches());
                    BigInteger whole = exact(value, unsigned).toBigInteger();
                    checkFits(
                            Types.isUnsigned(to)
                                    ? whole.signum() >= 0 && whole.bitLength() <= bits
                                    : whole.bitLength() < bits);
                    return whole.longValue();
                };
        };
    }

    /// A number that its type cannot hold.
    public static final class Overflow extends ArithmeticException {
        private static final long serialVersionUID = 1;

        Overflow() {
            super("the result overflows its type");
        }
    }

    private static void checkFits(boolean fits) {
        if (!fits) {
            throw new Overflow();
        }
    }

    public static boolean fits(long value, Field from, Field to) {
        boolean unsigned = Types.isUnsigned(to);
        return Types.wrap(value, Types.bits(to), unsigned) == value
                && (value >= 0 || Types.isUnsigned(from) == unsigned);
    }

    /// Rounds once, straight to the float type.
    public static double toReal(long value, int bits) {
        return bits == Double.SIZE ? (double) value : Types.round((float) value, bits);
    }

    public static BigDecimal fit(BigDecimal value, ArrowType.Decimal type, RoundingMode rounding) {
        BigDecimal scaled = value.setScale(type.getScale(), rounding);
        checkFits(scaled.precision() <= type.getPrecision());
        return scaled;
    }

    private static BigDecimal exact(Object value, boolean unsigned) {
        return switch (value) {
            case Boolean flag -> flag ? BigDecimal.ONE : BigDecimal.ZERO;
            case Long whole ->
                unsigned && whole < 0 ? new BigDecimal(Long.toUnsignedString(whole)) : BigDecimal.valueOf(whole);
            case Double real -> new BigDecimal(real);
            case String text -> {
                Conversions.require(FloatText.isNumber(text));
                yield new BigDecimal(text);
            }
            default -> (BigDecimal) value;
        };
    }

    private static double parseReal(String text, int bits) {
        return switch (text.toLowerCase(Locale.ROOT)) {
            case "nan" -> Double.NaN;
            case "inf", "+inf", "infinity", "+infinity" -> Double.POSITIVE_INFINITY;
            case "-inf", "-infinity" -> Double.NEGATIVE_INFINITY;
            default -> {
                Conversions.require(FloatText.isNumber(text));
                yield bits == Double.SIZE ? Double.parseDouble(text) : Types.round(Float.parseFloat(text), bits);
            }
        };
    }
}
