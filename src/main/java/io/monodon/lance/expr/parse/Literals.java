package io.monodon.lance.expr.parse;

import com.google.protobuf.ByteString;
import io.monodon.arrow.value.Types;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.temporal.ChronoUnit;
import java.util.HexFormat;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/// The values that literals stand for.
public final class Literals {
    private static final Pattern INTERVAL_PART =
            Pattern.compile("\\G\\s*([-+]?\\d{1,18}(?:\\.\\d{1,9})?)\\s*([a-z]+)\\s*");
    private static final Map<String, ChronoUnit> INTERVAL_UNITS = Map.of(
            "microsecond", ChronoUnit.MICROS,
            "millisecond", ChronoUnit.MILLIS,
            "second", ChronoUnit.SECONDS,
            "minute", ChronoUnit.MINUTES,
            "hour", ChronoUnit.HOURS,
            "day", ChronoUnit.DAYS,
            "week", ChronoUnit.WEEKS);

    private Literals() {}

    public static Syntax text(String text, int at) {
        return new Syntax.Literal(text, Types.TEXT, at);
    }

    /// The first of `int64`, `uint64` and `double` that holds the number.
    static Syntax number(String digits, int at) {
        if (digits.length() <= 20 && digits.indexOf('.') < 0 && digits.indexOf('e') < 0 && digits.indexOf('E') < 0) {
            if (digits.length() <= 18) {
                return new Syntax.Literal(Long.parseLong(digits), Types.BIGINT, at);
            }
            var whole = new BigInteger(digits);
            if (whole.bitLength() < Long.SIZE || (whole.bitLength() == Long.SIZE && whole.signum() > 0)) {
                return new Syntax.Literal(
                        whole.longValue(), whole.bitLength() < Long.SIZE ? Types.BIGINT : Types.UNSIGNED_BIGINT, at);
            }
        }
        return new Syntax.Literal(Double.parseDouble(digits), Types.DOUBLE, at);
    }

    static Syntax hex(String digits, int at) {
        if (!digits.chars().allMatch(HexFormat::isHexDigit)) {
            throw Syntax.invalid("A binary literal must hold only hexadecimal digits", at);
        }
        return new Syntax.Literal(
                ByteString.fromHex(digits.length() % 2 == 0 ? digits : "0" + digits), Types.BINARY, at);
    }

    /// `'1 day 2 hours'` or `'1' DAY`, as a duration.
    static Syntax interval(Lexer lexer, int at) {
        String text = lexer.take().toLowerCase(Locale.ROOT);
        if (unit(lexer.key()) != null) {
            text += lexer.take().toLowerCase(Locale.ROOT);
        }
        Matcher part = INTERVAL_PART.matcher(text);
        BigDecimal micros = BigDecimal.ZERO;
        while (part.find()) {
            ChronoUnit unit = unit(part.group(2));
            if (unit == null) {
                break;
            }
            micros = micros.add(new BigDecimal(part.group(1))
                    .multiply(BigDecimal.valueOf(unit.getDuration().toNanos() / 1000)));
            if (part.end() == text.length() && micros.toBigInteger().bitLength() < Long.SIZE) {
                return new Syntax.Literal(micros.longValue(), Types.duration(1000), at);
            }
        }
        throw Syntax.invalid("An interval must be a count of microseconds to weeks, such as '30 days',", at);
    }

    private static @Nullable ChronoUnit unit(String name) {
        return INTERVAL_UNITS.get(name.endsWith("s") ? name.substring(0, name.length() - 1) : name);
    }
}
