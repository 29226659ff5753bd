package io.monodon.transfer.csv;

import io.monodon.transfer.csv.CsvOptions.DateOrder;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.Month;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoField;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// A date as people write one, perhaps with a time.
///
/// @param time null for a date alone
/// @param offset null for a time without a zone
record Moment(
        LocalDate date, @Nullable LocalTime time, @Nullable ZoneOffset offset) {
    private static final int LONGEST = 60;

    private static final String TIME =
            "(?:(?:T|,? )(?<hour>\\d\\d?):(?<minute>\\d\\d)(?::(?<second>\\d\\d)(?:[.,](?<fraction>\\d{1,9}))?)?"
                    + "(?:\\h?(?<half>[AP]M))? ?(?<offset>Z|UTC|[-+]\\d\\d(?::?\\d\\d)?)?)?";

    /// A year of two digits could be of any century, so it stays text.
    private static final List<Pattern> FORMS = Stream.of(
                    "(?<year>\\d{4})([-/])(?<month>\\d\\d?)\\2(?<day>\\d\\d?)",
                    "(?<first>\\d\\d?)([-/])(?<next>\\d\\d?)\\2(?<year>\\d{4})",
                    "(?<day>\\d\\d?)\\.(?<month>\\d\\d?)\\.(?<year>\\d{4})",
                    "(?<day>\\d\\d?)[ -](?<month>[a-z]{3,9})[ -](?<year>\\d{4})",
                    "(?<month>[a-z]{3,9}) (?<day>\\d\\d?), (?<year>\\d{4})")
            .map(date -> Pattern.compile(date + TIME, Pattern.CASE_INSENSITIVE))
            .toList();

    static boolean isOne(String text) {
        return parse(text, DateOrder.DAY_FIRST) != null || parse(text, DateOrder.MONTH_FIRST) != null;
    }

    /// Whether the text begins with its year, and so is the same in any order.
    static boolean isYearFirst(String text) {
        return text.length() > 4
                && (text.charAt(4) == '-' || text.charAt(4) == '/')
                && Character.isDigit(text.charAt(2))
                && Character.isDigit(text.charAt(1));
    }

    /// Null if the text is none.
    static @Nullable Moment parse(String text, DateOrder order) {
        for (int form = 0; text.length() <= LONGEST && form < FORMS.size(); form++) {
            Matcher parts = FORMS.get(form).matcher(text);
            if (parts.matches()) {
                try {
                    return of(parts, order);
                } catch (DateTimeException _) {
                    return null;
                }
            }
        }
        return null;
    }

    private static Moment of(Matcher parts, DateOrder order) {
        boolean open = parts.namedGroups().containsKey("first");
        String day = parts.group(!open ? "day" : order == DateOrder.DAY_FIRST ? "first" : "next");
        String month = parts.group(!open ? "month" : order == DateOrder.DAY_FIRST ? "next" : "first");
        LocalDate date = LocalDate.of(Integer.parseInt(parts.group("year")), monthOf(month), Integer.parseInt(day));
        if (parts.group("hour") == null) {
            return new Moment(date, null, null);
        }
        int hour = Integer.parseInt(parts.group("hour"));
        String half = parts.group("half");
        if (half != null) {
            hour = ChronoField.CLOCK_HOUR_OF_AMPM.checkValidIntValue(hour) % 12
                    + (half.equalsIgnoreCase("PM") ? 12 : 0);
        }
        String fraction = Objects.requireNonNullElse(parts.group("fraction"), "");
        String offset = parts.group("offset");
        return new Moment(
                date,
                LocalTime.of(
                        hour,
                        Integer.parseInt(parts.group("minute")),
                        Integer.parseInt(Objects.requireNonNullElse(parts.group("second"), "0")),
                        Integer.parseInt(fraction + "0".repeat(9 - fraction.length()))),
                offset == null ? null : Character.isLetter(offset.charAt(0)) ? ZoneOffset.UTC : ZoneOffset.of(offset));
    }

    private static Month monthOf(String text) {
        if (Character.isDigit(text.charAt(0))) {
            return Month.of(Integer.parseInt(text));
        }
        String name = text.toUpperCase(Locale.ROOT);
        return Stream.of(Month.values())
                .filter(month -> month.name().startsWith(name))
                .findFirst()
                .orElseThrow(() -> new DateTimeException(text));
    }

    /// In ISO 8601.
    @Override
    public String toString() {
        return time == null
                ? date.toString()
                : date + "T" + DateTimeFormatter.ISO_LOCAL_TIME.format(time) + Objects.toString(offset, "");
    }
}
