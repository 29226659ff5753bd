package io.monodon.transfer.csv;

import io.monodon.arrow.value.Types;
import io.monodon.transfer.csv.CsvOptions.Decimal;
import java.math.BigDecimal;
import org.apache.arrow.vector.types.pojo.Field;
import org.jspecify.annotations.Nullable;

/// The narrowest type that holds all of a column's numbers exactly, as they read with one decimal sign.
final class NumberGuess {
    private static final int MOST_DIGITS = 38;

    private final Decimal decimal;
    private boolean possible = true;
    private boolean fractional;
    private boolean unbounded;
    private boolean negative;
    private boolean fitsDouble = true;
    private int bits;
    private int wholeDigits;
    private int scale;

    NumberGuess(Decimal decimal) {
        this.decimal = decimal;
    }

    boolean isPossible() {
        return possible;
    }

    boolean isFractional() {
        return fractional;
    }

    void addSmallWhole(String text) {
        negative |= text.startsWith("-");
        wholeDigits = Math.max(wholeDigits, text.length());
        fitsDouble = fitsDouble && Numeral.fitsDouble(text);
    }

    void addUnbounded() {
        unbounded = true;
    }

    /// Returns the plain number, or null if this text or an earlier one was none.
    @Nullable
    String add(String text) {
        String plain = possible ? Numeral.plain(text, decimal) : null;
        possible = plain != null;
        if (plain == null) {
            return null;
        }
        negative |= plain.startsWith("-");
        fitsDouble = fitsDouble && Numeral.fitsDouble(plain);
        int point = Numeral.pointIn(plain);
        if (point >= 0) {
            fractional = true;
            wholeDigits = Math.max(wholeDigits, point);
            scale = Math.max(scale, plain.length() - point - 1);
            return plain;
        }
        var number = new BigDecimal(plain);
        wholeDigits = Math.max(wholeDigits, number.precision() - number.scale());
        scale = Math.max(scale, number.scale());
        if (plain.matches("-?\\d+")) {
            bits = Math.max(bits, number.toBigInteger().bitLength());
        } else {
            fractional = true;
        }
        return plain;
    }

    /// Null if no type of number holds them all.
    @Nullable
    Field type() {
        if (!possible) {
            return null;
        }
        if (!fractional && !unbounded && bits <= (negative ? Long.SIZE - 1 : Long.SIZE)) {
            return bits < Long.SIZE ? Types.BIGINT : Types.UNSIGNED_BIGINT;
        }
        if (fitsDouble && (fractional || unbounded)) {
            return Types.DOUBLE;
        }
        return !unbounded && wholeDigits + scale <= MOST_DIGITS ? Types.decimal(MOST_DIGITS, scale) : null;
    }
}
