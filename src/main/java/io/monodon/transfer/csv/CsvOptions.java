package io.monodon.transfer.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.monodon.base.ErrorCode;
import java.nio.charset.Charset;
import java.util.Locale;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// What settles a file that could be read in two ways. Whatever is null is found from the file.
///
/// @param separator one character, or `tab`
/// @param header the number of the line with the columns' names, or 0 if there is none
/// @param encoding that of a file without a byte order mark
/// @param nulls the texts, beside an empty field, that stand for null
public record CsvOptions(
        @Nullable String separator,
        @Nullable Integer header,
        @Nullable String encoding,
        @Nullable Decimal decimal,
        @Nullable DateOrder dates,
        Set<String> nulls) {
    public static final CsvOptions NONE = new CsvOptions(null, null, null, null, null, Set.of());

    /// The sign before a number's fraction.
    public enum Decimal {
        POINT,
        COMMA;

        public static Decimal fromString(String text) {
            return choice(values(), "decimal", text);
        }
    }

    /// Which comes first in a date such as `03/04/2026`.
    public enum DateOrder {
        DAY_FIRST,
        MONTH_FIRST;

        public static DateOrder fromString(String text) {
            return choice(values(), "dates", text);
        }
    }

    public CsvOptions {
        separator = "tab".equals(separator) || "\\t".equals(separator) ? "\t" : separator;
        if (separator != null && !separator.matches("[^\"\r\n]")) {
            throw ErrorCode.INVALID_INPUT.error("The option 'separator' is one character, or 'tab'");
        }
        if (header != null && header < 0) {
            throw ErrorCode.INVALID_INPUT.error("The option 'header' is the number of a line, or 0 for none");
        }
    }

    Charset charset() {
        try {
            return encoding == null ? UTF_8 : Charset.forName(encoding);
        } catch (IllegalArgumentException e) {
            throw ErrorCode.INVALID_INPUT.error("There is no encoding '" + encoding + "'", e);
        }
    }

    private static <E extends Enum<E>> E choice(E[] all, String option, String text) {
        Function<E, String> spelled =
                each -> each.name().toLowerCase(Locale.ROOT).replace('_', '-');
        return Stream.of(all)
                .filter(each -> spelled.apply(each).equalsIgnoreCase(text))
                .findFirst()
                .orElseThrow(() -> ErrorCode.INVALID_INPUT.error("The option '%s' is one of %s, not '%s'"
                        .formatted(option, Stream.of(all).map(spelled).toList(), text)));
    }
}
