package io.monodon.lance.expr.functions;

import static io.monodon.arrow.value.Types.BIGINT;
import static io.monodon.arrow.value.Types.BOOLEAN;
import static io.monodon.arrow.value.Types.INT;
import static io.monodon.arrow.value.Types.TEXT;

import io.monodon.arrow.value.Types;
import io.monodon.arrow.value.Values;
import io.monodon.lance.expr.eval.Expr;
import io.monodon.lance.expr.eval.Scratch;
import io.monodon.lance.expr.parse.SqlLimits;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.function.IntUnaryOperator;
import java.util.regex.Pattern;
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
                        row.text(0),
                        (row.integer(1) < 0 ? 0 : length(row.text(0))) - Math.max(row.integer(1), -Long.MAX_VALUE),
                        Long.MAX_VALUE));
        table.define("repeat", TEXT, COUNTED, row -> repeat(row.text(0), row.integer(1), row));
        table.define("contains_tokens", BOOLEAN, TWO, StringFunctions::containsTokens);
        table.define("strpos|instr", INT, TWO, row -> position(row.text(0), row.text(1)));
        table.define("replace", TEXT, THREE, StringFunctions::replace);
        table.define("translate", TEXT, THREE, row -> translate(row.text(0), row.text(1), row.text(2)));
        table.define(
                "split_part", TEXT, List.of(TEXT, TEXT, BIGINT), row -> part(row.text(0), row.text(1), row.integer(2)));
        table.define("string_to_array|string_to_list", Types.list(TEXT), TWO, StringFunctions::split);
        table.define("levenshtein", INT, TWO, row -> edits(row.text(0), row.text(1)));
        table.define(
                "||",
                2,
                2,
                arguments -> Concatenation.call(
                        "||",
                        asTexts(arguments),
                        Arithmetic.like(Functions.sizedFor(TEXT, arguments), arguments),
                        true));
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
                                : join(row.text(0), row.all().subList(1, row.size()), row)));
    }

    private static void withAscii(
            Functions table,
            String names,
            Field type,
            Function<String, Object> any,
            Function<Values.Bytes, Values> ascii) {
        String name = names.split("\\|")[0];
        table.unary(names, text -> AsciiText.call(name, text, Functions.sizedFor(type, List.of(text)), any, ascii));
    }

    private static List<Expr> asTexts(List<Expr> arguments) {
        return arguments.stream()
                .map(argument -> Casts.cast(argument, TEXT, false))
                .toList();
    }

    /// Joins the strings that are not null.
    static String join(String separator, List<?> texts, RowCalls.Row row) {
        var joined = new StringJoiner(separator);
        for (Object text : texts) {
            if (text != null) {
                row.checkSize(joined.add((String) text).length());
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
        int at = TextSearches.indexOf(text, part, 0);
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
        IntUnaryOperator unwanted = TextSearches.places(row.text(1, " "));
        int start = 0;
        int end = text.length();
        while (leading && start < end && unwanted.applyAsInt(text.codePointAt(start)) >= 0) {
            start = text.offsetByCodePoints(start, 1);
        }
        while (trailing && start < end && unwanted.applyAsInt(text.codePointBefore(end)) >= 0) {
            end = text.offsetByCodePoints(end, -1);
        }
        return text.substring(start, end);
    }

    private static String pad(RowCalls.Row row, boolean before) {
        String text = slice(row.text(0), 0, row.integer(1));
        String fill = row.text(2, " ");
        long missing = Math.max(0, row.integer(1)) - length(text);
        String padding =
                fill.isEmpty() ? "" : slice(repeat(fill, Math.ceilDiv(missing, length(fill)), row), 0, missing);
        return before ? padding + text : text + padding;
    }

    private static String repeat(String text, long times, RowCalls.Row row) {
        int count = Math.clamp(times, 0, Integer.MAX_VALUE);
        row.checkSize((long) text.length() * count);
        return text.repeat(count);
    }

    private static String replace(RowCalls.Row row) {
        String text = row.text(0);
        String from = row.text(1);
        String to = row.text(2);
        long matches = from.isEmpty() ? length(text) + 1L : occurrences(text, from);
        row.checkSize(text.length() + matches * (to.length() - from.length()));
        if (!from.isEmpty()) {
            var replaced = new StringBuilder();
            int copied = 0;
            for (long i = 0; i < matches; i++) {
                int at = TextSearches.indexOf(text, from, copied);
                replaced.append(text, copied, at).append(to);
                copied = at + from.length();
            }
            return replaced.append(text, copied, text.length()).toString();
        }
        var result = new StringBuilder(to);
        text.codePoints().forEach(next -> result.appendCodePoint(next).append(to));
        return result.toString();
    }

    private static int occurrences(String text, String part) {
        int count = 0;
        for (int at = part.isEmpty() ? -1 : TextSearches.indexOf(text, part, 0);
                at >= 0;
                at = TextSearches.indexOf(text, part, at + part.length())) {
            count++;
        }
        return count;
    }

    private static String translate(String text, String from, String to) {
        int[] replacements = to.codePoints().toArray();
        IntUnaryOperator places = TextSearches.places(from);
        return text(text.codePoints()
                .map(next -> {
                    int index = places.applyAsInt(next);
                    return index < 0 ? next : index < replacements.length ? replacements[index] : -1;
                })
                .filter(next -> next >= 0));
    }

    private static List<String> split(RowCalls.Row row) {
        String text = row.text(0);
        String separator = row.text(1);
        int count = occurrences(text, separator) + 1;
        row.checkSize(text.length() + (long) count * Scratch.OBJECT_BYTES);
        return parts(text, separator).toList();
    }

    /// The parts between separators, each made when it is asked for.
    private static Stream<String> parts(String text, String separator) {
        IntUnaryOperator end = start -> {
            int at = separator.isEmpty() ? -1 : TextSearches.indexOf(text, separator, start);
            return at < 0 ? text.length() : at;
        };
        return IntStream.iterate(
                        0,
                        start -> start <= text.length(),
                        start -> end.applyAsInt(start) + Math.max(1, separator.length()))
                .mapToObj(start -> text.substring(start, end.applyAsInt(start)));
    }

    private static Object part(String text, String separator, long position) {
        if (position == 0) {
            throw new IllegalArgumentException("the position is 0");
        }
        long index = position < 0 ? occurrences(text, separator) + 1 + position : position - 1;
        return index < 0 ? "" : parts(text, separator).skip(index).findFirst().orElse("");
    }

    private static boolean containsTokens(RowCalls.Row row) {
        var wanted = new HashSet<String>();
        BETWEEN_TOKENS
                .splitAsStream(row.text(1))
                .filter(token -> !token.isEmpty())
                .forEach(token -> {
                    wanted.add(token);
                    row.checkSize(2L * Scratch.OBJECT_BYTES * wanted.size());
                });
        BETWEEN_TOKENS.splitAsStream(row.text(0)).forEach(wanted::remove);
        return wanted.isEmpty();
    }

    private static int edits(String one, String other) {
        int[] left = one.codePoints().toArray();
        int[] right = other.codePoints().toArray();
        if ((long) left.length * right.length > 100_000_000) {
            throw SqlLimits.exceeded(100_000_000, "for the product of the lengths in levenshtein");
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
