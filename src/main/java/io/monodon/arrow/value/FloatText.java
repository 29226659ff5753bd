package io.monodon.arrow.value;

import java.math.BigDecimal;
import java.util.regex.Pattern;

/// Floats as upstream prints them: the shortest digits that read back exactly, such as `2.0` and `2.5e20`.
public final class FloatText {
    private static final Pattern NUMBER =
            Pattern.compile("[-+]?(?:\\d{1,400}(?:\\.\\d{0,400})?|\\.\\d{1,400})(?:[eE][-+]?\\d{1,3})?");

    private FloatText() {}

    /// Whether text is a finite decimal number, with few enough digits to be parsed quickly.
    public static boolean isNumber(String text) {
        return NUMBER.matcher(text).matches();
    }

    public static String of(double value) {
        return format(value, Double.toString(value), -5, 16);
    }

    public static String ofFloat(float value) {
        return format(value, Float.toString(value), -6, 13);
    }

    private static String format(double value, String digits, int lowestPlain, int firstScientific) {
        if (Double.isInfinite(value)) {
            return value > 0 ? "inf" : "-inf";
        }
        if (!digits.contains("E")) {
            return digits;
        }
        int exponent = Integer.parseInt(digits.substring(digits.indexOf('E') + 1));
        if (exponent < lowestPlain || exponent >= firstScientific) {
            return digits.replace(".0E", "E").replace('E', 'e');
        }
        String plain = new BigDecimal(digits).stripTrailingZeros().toPlainString();
        return plain.contains(".") ? plain : plain + ".0";
    }
}
