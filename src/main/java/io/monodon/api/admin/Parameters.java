package io.monodon.api.admin;

import io.monodon.base.ErrorCode;
import java.time.DateTimeException;
import java.time.Instant;
import java.util.EnumSet;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/// Reads values that the framework would misread: it takes any word for false, and milliseconds for seconds.
final class Parameters {
    private Parameters() {}

    static @Nullable Instant time(String name, @Nullable String text) {
        if (text == null) {
            return null;
        }
        try {
            // A sign stands before a year that the database cannot hold.
            if (!text.startsWith("+") && !text.startsWith("-")) {
                return Instant.parse(text);
            }
        } catch (DateTimeException _) {
            // Refused below.
        }
        throw ErrorCode.INVALID_INPUT.error(
                "'%s' must be a time such as 2027-01-31T12:00:00Z, not '%s'".formatted(name, text));
    }

    static <E extends Enum<E>> @Nullable E choice(String name, @Nullable String text, Class<E> choices) {
        return text == null
                ? null
                : EnumSet.allOf(choices).stream()
                        .filter(choice -> choice.name().equalsIgnoreCase(text))
                        .findFirst()
                        .orElseThrow(() -> ErrorCode.INVALID_INPUT.error("'%s' must be one of %s, not '%s'"
                                .formatted(
                                        name, EnumSet.allOf(choices).toString().toLowerCase(Locale.ROOT), text)));
    }

    static @Nullable Boolean flag(String name, @Nullable String text) {
        if (text != null && !text.equalsIgnoreCase("true") && !text.equalsIgnoreCase("false")) {
            throw ErrorCode.INVALID_INPUT.error("'%s' must be true or false, not '%s'".formatted(name, text));
        }
        return text == null ? null : Boolean.valueOf(text);
    }
}
