package io.monodon.transfer.csv;

import io.monodon.transfer.csv.CsvOptions.Decimal;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/// Reads the ways in which people write a number.
final class Numeral {
    /// A double holds any number of so many digits.
    private static final int SURE_DIGITS = 15;

    private static final int LONGEST = 400;

    private static final Pattern WITH_POINT = form(",", "\\.");
    private static final Pattern WITH_COMMA = form("\\.", ",");
    private static final Pattern UNBOUNDED = Pattern.compile("(?i)nan|[-+]?inf(inity)?");

    private Numeral() {}

    /// No zero or plus sign may lead, since those belong to postcodes and telephone numbers.
    private static Pattern form(String group, String decimal) {
        return Pattern.compile(
                "[-−]?(?:(?:0|[1-9]\\d*+|[1-9]\\d{0,2}(?:[%s\u00a0\u202f'’]\\d{3})++)(?:%s\\d++)?|%2$s\\d++)(?:[eE][-+]?\\d{1,3})?"
                        .formatted(group, decimal));
    }

    /// Whether it is a whole number of at most 18 digits, written as a program would.
    static boolean isSmallWhole(String text) {
        int start = text.startsWith("-") ? 1 : 0;
        int digits = text.length() - start;
        return digits > 0
                && digits <= 18
                && endOfDigits(text, start) == text.length()
                && (text.charAt(start) != '0' || text.length() == 1);
    }

    /// The place of the point in a number such as `-12.5`, or else -1.
    static int pointIn(String text) {
        int start = text.startsWith("-") ? 1 : 0;
        int point = endOfDigits(text, start);
        boolean plain = point > start
                && point < text.length() - 1
                && text.charAt(point) == '.'
                && (text.charAt(start) != '0' || point == start + 1)
                && endOfDigits(text, point + 1) == text.length();
        return plain ? point : -1;
    }

    private static int endOfDigits(String text, int from) {
        int end = from;
        while (end < text.length() && text.charAt(end) >= '0' && text.charAt(end) <= '9') {
            end++;
        }
        return end;
    }

    static boolean isUnbounded(String text) {
        return UNBOUNDED.matcher(text).matches();
    }

    /// The number as Java writes one, or null if the text is none with that decimal sign.
    static @Nullable String plain(String text, Decimal decimal) {
        if (decimal == Decimal.POINT && pointIn(text) >= 0) {
            return text;
        }
        if (text.length() > LONGEST
                || !(decimal == Decimal.POINT ? WITH_POINT : WITH_COMMA)
                        .matcher(text)
                        .matches()) {
            return null;
        }
        var plain = new StringBuilder();
        for (int i = 0; i < text.length(); i++) {
            switch (text.charAt(i)) {
                case '.', ',' -> plain.append((text.charAt(i) == '.') == (decimal == Decimal.POINT) ? "." : "");
                case '−' -> plain.append('-');
                case '\u00a0', '\u202f', '\'', '’' -> {}
                default -> plain.append(text.charAt(i));
            }
        }
        return plain.toString();
    }

    /// Whether a double gives a plain number back with all its digits.
    static boolean fitsDouble(String plain) {
        if (plain.length() <= SURE_DIGITS && plain.indexOf('e') < 0 && plain.indexOf('E') < 0) {
            return true;
        }
        double value = Double.parseDouble(plain);
        if (Double.toString(value).equals(plain)) {
            return true;
        }
        var exact = new BigDecimal(plain);
        return Double.isFinite(value)
                && (BigDecimal.valueOf(value).compareTo(exact) == 0
                        || new BigDecimal(value)
                                        .round(new MathContext(exact.precision()))
                                        .compareTo(exact)
                                == 0);
    }
}
