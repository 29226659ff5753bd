package io.monodon.sql.dialect;

import static io.monodon.sql.dialect.Coercions.DATE;
import static io.monodon.sql.dialect.Coercions.DOUBLE;
import static io.monodon.sql.dialect.Coercions.INTEGER;
import static io.monodon.sql.dialect.Coercions.LONG;
import static io.monodon.sql.dialect.Untranslatable.refuseIf;

import java.math.BigDecimal;
import java.util.Locale;
import org.apache.iceberg.types.Types;

/// Values that a view spells out. Times are taken only in the spellings that every engine reads alike.
final class Literals {
    private static final String DAY = "\\d{4}-\\d\\d-\\d\\d";
    private static final String CLOCK = " \\d\\d:\\d\\d:\\d\\d(\\.\\d{1,6})?";
    private static final String ZONE = " ?(Z|UTC|[-+]\\d\\d:\\d\\d)";

    private Literals() {}

    static Term text(String value) {
        refuseIf(value.contains("\0"), "a NUL character in a string");
        return new Term("'" + value.replace("'", "''") + "'", Coercions.TEXT, value);
    }

    static Term number(String written) {
        String text = written.toUpperCase(Locale.ROOT);
        if (text.matches("\\d{1,18}")) {
            boolean small = Long.parseLong(text) <= Integer.MAX_VALUE;
            return new Term(Term.cast(small ? INTEGER : LONG, "%s", text).sql(), small ? INTEGER : LONG, text);
        }
        if (text.matches("\\d{1,18}L")) {
            return Term.cast(LONG, "%s", text.replace("L", ""));
        }
        if (text.matches("[\\d.]+(E[-+]?\\d+D?|D)")) {
            return Term.cast(DOUBLE, "'%s'", text.replace("D", ""));
        }
        refuseIf(!text.matches("\\d*\\.\\d*|[\\d.]+BD"), "the number " + written);
        return decimal(text.replace("BD", ""));
    }

    private static Term decimal(String text) {
        refuseIf(!text.matches("-?(\\d{1,38}(\\.\\d{0,38})?|\\.\\d{1,38})"), "the number " + text);
        var value = new BigDecimal(text);
        int precision = Math.max(value.precision(), value.scale());
        refuseIf(precision > Coercions.MOST_DIGITS, "the number " + text);
        return Term.cast(Types.DecimalType.of(precision, value.scale()), "'%s'", value.toPlainString());
    }

    /// As in `DATE '2027-01-02'`.
    static Term typed(Dialect dialect, String type, String value) {
        boolean local = type.equals(dialect == Dialect.SPARK ? "TIMESTAMP_NTZ" : "TIMESTAMP");
        if (type.equals("DATE") && value.matches(DAY)) {
            return Term.cast(DATE, "'%s'", value);
        }
        if (type.equals("DECIMAL")) {
            return decimal(value);
        }
        if (local && value.matches(DAY + "(" + CLOCK + ")?")) {
            return Term.cast(Coercions.TIMESTAMP, "'%s'", value);
        }
        if (type.equals("TIMESTAMP") && value.matches(DAY + CLOCK + ZONE)) {
            String offset = value.replaceFirst(" ?(Z|UTC)$", "+00:00").replaceFirst(" (?=[-+])", "");
            return Term.cast(Types.TimestampType.withZone(), "'%s'", offset);
        }
        throw new Untranslatable("the literal %s '%.40s'".formatted(type, value));
    }
}
