package io.monodon.lance.expr;

import static io.monodon.lance.expr.Types.BIGINT;
import static io.monodon.lance.expr.Types.BOOLEAN;
import static io.monodon.lance.expr.Types.INT;
import static io.monodon.lance.expr.Types.TEXT;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.arrow.vector.types.pojo.Field;

/// Functions of strings. Lengths and positions count code points, and positions begin at 1.
final class StringFunctions {
    private static final List<Field> ONE = List.of(TEXT);
    private static final List<Field> TWO = List.of(TEXT, TEXT);
    private static final List<Field> THREE = List.of(TEXT, TEXT, TEXT);
    private static final List<Field> COUNTED = List.of(TEXT, BIGINT);
    private static final Pattern BETWEEN_TOKENS = Pattern.compile("[^\\p{IsAlphabetic}\\p{N}]+");

    private StringFunctions() {}

    static void define(Functions table) {
        withAscii(table, "length|char_length|character_length", INT, StringFunctions::length, AsciiText::lengths);
        withAscii(table, "upper", TEXT, text -> text.toUpperCase(Locale.ROOT), AsciiText::upper);
        withAscii(table, "lower", TEXT, text -> text.toLowerCase(Locale.ROOT), AsciiText::lower);
        table.define("initcap", TEXT, ONE, row -> capitalize(row.text(0)));
        table.define(
                "reverse",
                TEXT,
                ONE,
                row -> new StringBuilder(row.text(0)).reverse().toString());
        table.define(
                "ascii",
                INT,
                ONE,
                row -> row.text(0).isEmpty() ? 0 : row.text(0).codePointAt(0));
        table.define("chr", TEXT, List.of(BIGINT), row -> Character.toString(Math.toIntExact(row.integer(0))));
        table.define("btrim", TEXT, TWO, 1, row -> trim(row, true, true));
        table.define("ltrim", TEXT, TWO, 1, row -> trim(row, true, false));
        table.define("rtrim", TEXT, TWO, 1, row -> trim(row, false, true));
        table.define("lpad", TEXT, List.of(TEXT, BIGINT, TEXT), 2, row -> pad(row, true));
        table.define("rpad", TEXT, List.of(TEXT, BIGINT, TEXT), 2, row -> pad(row, false));
        table.define("substr|substring", TEXT, List.of(TEXT, BIGINT, BIGINT), 2, StringFunctions::substring);
        table.define(
                "left",
                TEXT,
                COUNTED,
                row -> slice(row.text(0), 0, row.integer(1) + (row.integer(1) < 0 ? length(row.text(0)) : 0)));
        table.define(
                "right",
                TEXT,
                COUNTED,
                row -> slice(
                        row.text(0), (row.integer(1) < 0 ? 0 : length(row.text(0))) - row.integer(1), Long.MAX_VALUE));
        table.define("repeat", TEXT, COUNTED, row -> repeat(row.text(0), row.integer(1)));
        table.define("contains_tokens", BOOLEAN, TWO, row -> tokens(row.text(0)).containsAll(tokens(row.text(1))));
        table.define("strpos|instr", INT, TWO, row -> position(row.text(0), row.text(1)));
        table.define("replace", TEXT, THREE, row -> replace(row.text(0), row.text(1), row.text(2)));
        table.define("translate", TEXT, THREE, row -> translate(row.text(0), row.text(1), row.text(2)));
        table.define(
                "split_part",
                TEXT,
                List.of(TEXT, TEXT, BIGINT),
                row -> part(split(row.text(0), row.text(1)), row.integer(2)));
        table.define("string_to_array|string_to_list", Types.list(TEXT), TWO, row -> split(row.text(0), row.text(1)));
        table.define(
                "levenshtein",
                INT,
                TWO,
                row -> edits(
                        row.text(0).codePoints().toArray(),
                        row.text(1).codePoints().toArray()));
        table.define(
                "||",
                2,
                2,
                arguments -> Concatenation.call(
                        "||", asTexts(arguments), Arithmetic.like(Types.sizedFor(TEXT, arguments), arguments), true));
        table.define(
                "concat",
                1,
                Functions.MANY,
                arguments -> Concatenation.call("concat", asTexts(arguments), TEXT, false));
        table.define(
                "concat_ws",
                2,
                Functions.MANY,
                arguments -> RowCalls.withNulls(
                        "concat_ws",
                        asTexts(arguments),
                        TEXT,
                        row -> row.get(0) == null
                                ? null
                                : join(row.text(0), row.all().subList(1, row.size()))));
    }

    private static void withAscii(
            Functions table,
            String names,
            Field type,
            Function<String, Object> any,
            Function<Values.Bytes, Values> ascii) {
        table.define(
                names,
                1,
                1,
                arguments -> AsciiText.call(
                        names.split("\\|")[0], arguments.getFirst(), Types.sizedFor(type, arguments), any, ascii));
    }

    private static List<Expr> asTexts(List<Expr> arguments) {
        return arguments.stream()
                .map(argument -> Casts.cast(argument, TEXT, false))
                .toList();
    }

    /// Joins the strings that are not null.
    static String join(String separator, List<?> texts) {
        var joined = new StringJoiner(separator);
        for (Object text : texts) {
            if (text != null) {
                Boxing.checkSize(joined.add((String) text).length());
            }
        }
        return joined.toString();
    }

    static String text(IntStream codePoints) {
        int[] all = codePoints.toArray();
        return new String(all, 0, all.length);
    }

    private static int length(String text) {
        return text.codePointCount(0, text.length());
    }

    /// The code points from `from` up to `to`, counted from 0, as far as the text has them.
    static String slice(String text, long from, long to) {
        int length = length(text);
        int first = Math.clamp(from, 0, length);
        int start = text.offsetByCodePoints(0, first);
        return text.substring(start, text.offsetByCodePoints(start, Math.clamp(to, first, length) - first));
    }

    private static Object substring(RowCalls.Row row) {
        long from = Math.subtractExact(row.integer(1), 1);
        long count = row.integer(2, Long.MAX_VALUE);
        if (count < 0) {
            throw new IllegalArgumentException("the length is negative");
        }
        return slice(row.text(0), from, from > 0 && count > Integer.MAX_VALUE ? Long.MAX_VALUE : from + count);
    }

    private static int position(String text, String part) {
        int at = text.indexOf(part);
        return at < 0 ? 0 : text.codePointCount(0, at) + 1;
    }

    private static String capitalize(String text) {
        var result = new StringBuilder();
        boolean inWord = false;
        for (int next : text.codePoints().toArray()) {
            String letter = Character.toString(next);
            result.append(inWord ? letter.toLowerCase(Locale.ROOT) : letter.toUpperCase(Locale.ROOT));
            inWord = Character.isLetterOrDigit(next);
        }
        return result.toString();
    }

    private static String trim(RowCalls.Row row, boolean leading, boolean trailing) {
        String text = row.text(0);
        String unwanted = row.text(1, " ");
        int start = 0;
        int end = text.length();
        while (leading && start < end && unwanted.indexOf(text.codePointAt(start)) >= 0) {
            start = text.offsetByCodePoints(start, 1);
        }
        while (trailing && start < end && unwanted.indexOf(text.codePointBefore(end)) >= 0) {
            end = text.offsetByCodePoints(end, -1);
        }
        return text.substring(start, end);
    }

    private static String pad(RowCalls.Row row, boolean before) {
        String text = slice(row.text(0), 0, row.integer(1));
        String fill = row.text(2, " ");
        long missing = Math.max(0, row.integer(1)) - length(text);
        String padding = fill.isEmpty() ? "" : slice(repeat(fill, Math.ceilDiv(missing, length(fill))), 0, missing);
        return before ? padding + text : text + padding;
    }

    private static String repeat(String text, long times) {
        int count = Math.clamp(times, 0, Integer.MAX_VALUE);
        Boxing.checkSize((long) text.length() * count);
        return text.repeat(count);
    }

    private static String replace(String text, String from, String to) {
        return from.isEmpty()
                ? join(
                        to,
                        Stream.of(Stream.of(""), text.codePoints().mapToObj(Character::toString), Stream.of(""))
                                .flatMap(part -> part)
                                .toList())
                : join(to, split(text, from));
    }

    private static String translate(String text, String from, String to) {
        int[] replacements = to.codePoints().toArray();
        return text(text.codePoints()
                .map(next -> {
                    int index = position(from, Character.toString(next)) - 1;
                    return index < 0 ? next : index < replacements.length ? replacements[index] : -1;
                })
                .filter(next -> next >= 0));
    }

    private static List<String> split(String text, String separator) {
        var parts = new ArrayList<String>();
        int start = 0;
        for (int at = separator.isEmpty() ? -1 : text.indexOf(separator);
                at >= 0;
                at = text.indexOf(separator, start)) {
            parts.add(text.substring(start, at));
            start = at + separator.length();
        }
        parts.add(text.substring(start));
        return parts;
    }

    private static Object part(List<String> parts, long position) {
        if (position == 0) {
            throw new IllegalArgumentException("the position is 0");
        }
        return Objects.requireNonNullElse(ListFunctions.element(parts, position), "");
    }

    private static Set<String> tokens(String text) {
        return BETWEEN_TOKENS
                .splitAsStream(text)
                .filter(token -> !token.isEmpty())
                .collect(Collectors.toSet());
    }

    private static int edits(int[] left, int[] right) {
        if ((long) left.length * right.length > 100_000_000) {
            throw Sql.overLimit(100_000_000, "for the product of the lengths in levenshtein");
        }
        int[] costs = IntStream.rangeClosed(0, right.length).toArray();
        for (int next : left) {
            int diagonal = costs[0]++;
            for (int j = 1; j <= right.length; j++) {
                int replaced = diagonal + (next == right[j - 1] ? 0 : 1);
                diagonal = costs[j];
                costs[j] = Math.min(replaced, Math.min(costs[j], costs[j - 1]) + 1);
            }
        }
        return costs[right.length];
    }
}
