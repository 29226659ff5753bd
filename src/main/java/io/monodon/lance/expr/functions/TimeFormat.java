package io.monodon.lance.expr.functions;

import io.monodon.arrow.value.Texts;
import io.monodon.base.ErrorCode;
import io.monodon.lance.expr.parse.SqlLimits;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.IsoFields;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/// The `strftime` formats of `to_char`.
final class TimeFormat {
    private static final Pattern PIECE = Pattern.compile("%(?:\\.[369]?f|:z|-?.|$)|[^%]+");

    private static final int MAX_LENGTH = 1000;

    private TimeFormat() {}

    static Function<ZonedDateTime, String> compile(String format) {
        if (format.length() > MAX_LENGTH) {
            throw SqlLimits.exceeded(MAX_LENGTH, "characters in a time format");
        }
        List<Function<ZonedDateTime, String>> pieces = PIECE.matcher(format)
                .results()
                .map(found -> piece(found.group()))
                .toList();
        return time -> pieces.stream().map(piece -> piece.apply(time)).collect(Collectors.joining());
    }

    private static Function<ZonedDateTime, String> piece(String piece) {
        return switch (piece) {
            case "%%" -> _ -> "%";
            case "%s" -> time -> Long.toString(time.toEpochSecond());
            case "%u" -> time -> Integer.toString(time.getDayOfWeek().getValue());
            case "%w" -> time -> Integer.toString(time.getDayOfWeek().getValue() % 7);
            case "%V" -> time -> "%02d".formatted(time.get(IsoFields.WEEK_OF_WEEK_BASED_YEAR));
            case "%.f" -> time -> Texts.fraction(time.getNano());
            case String _ when !piece.startsWith("%") -> _ -> piece;
            default -> DateTimeFormatter.ofPattern(pattern(piece), Locale.ENGLISH)::format;
        };
    }

    private static String pattern(String piece) {
        return switch (piece) {
            case "%Y" -> "uuuu";
            case "%y" -> "uu";
            case "%m" -> "MM";
            case "%-m" -> "M";
            case "%b", "%h" -> "MMM";
            case "%B" -> "MMMM";
            case "%d" -> "dd";
            case "%-d" -> "d";
            case "%e" -> "ppd";
            case "%j" -> "DDD";
            case "%a" -> "EEE";
            case "%A" -> "EEEE";
            case "%H" -> "HH";
            case "%I" -> "hh";
            case "%p" -> "a";
            case "%M" -> "mm";
            case "%S" -> "ss";
            case "%f" -> "SSSSSSSSS";
            case "%.3f", "%.6f", "%.9f" -> "." + "S".repeat(piece.charAt(2) - '0');
            case "%F" -> "uuuu-MM-dd";
            case "%D" -> "MM/dd/uu";
            case "%T" -> "HH:mm:ss";
            case "%R" -> "HH:mm";
            case "%z" -> "xx";
            case "%:z" -> "xxx";
            default -> throw ErrorCode.INVALID_INPUT.error("The time format '" + piece + "' is unknown");
        };
    }
}
