package io.monodon.lance.expr.functions;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.monodon.arrow.value.Types;
import io.monodon.arrow.value.Values;
import io.monodon.base.ErrorCode;
import io.monodon.lance.expr.eval.Expr;
import io.monodon.lance.expr.eval.Input;
import io.monodon.lance.expr.eval.Kernel;
import io.monodon.lance.expr.parse.SqlLimits;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.arrow.vector.types.pojo.Field;
import org.jspecify.annotations.Nullable;

/// A `LIKE` pattern, matched against UTF-8 bytes. Both are held as Latin-1 strings, one character a byte, so that the
/// search for a literal part is the JDK's vectorized one. It never backtracks past a `%`.
///
/// @param parts those between the `%` signs
public record Like(List<String> parts) {
    /// Stands for `_`, and is no byte.
    private static final char ANY = 0x100;

    private static final int MAX_WILDCARDS = 20_000;

    private static final int MAX_REPEATED = 100_000_000;

    private static Like parse(String pattern, String escape) {
        if (pattern.length() > MAX_WILDCARDS
                && pattern.chars().filter(next -> next == '%' || next == '_').count() > MAX_WILDCARDS) {
            throw SqlLimits.exceeded(MAX_WILDCARDS, "wildcards in a pattern");
        }
        var parts = new ArrayList<String>();
        var part = new StringBuilder();
        for (int at = 0; at < pattern.length(); ) {
            boolean escaped = pattern.startsWith(escape, at) && at + escape.length() < pattern.length();
            at += escaped ? escape.length() : 0;
            int next = pattern.codePointAt(at);
            at += Character.charCount(next);
            if (next == '%' && !escaped) {
                parts.add(part.toString());
                part.setLength(0);
            } else {
                part.append(next == '_' && !escaped ? String.valueOf(ANY) : asBytes(Character.toString(next)));
            }
        }
        parts.add(part.toString());
        return new Like(parts);
    }

    static void define(Functions table) {
        literal(table, "contains", part -> List.of("", part, ""));
        literal(table, "starts_with", part -> List.of(part, ""));
        literal(table, "ends_with", part -> List.of("", part));
        table.define("like", 3, 3, arguments -> bind(arguments.get(0), arguments.get(1), arguments.get(2)));
        table.define(
                "ilike",
                3,
                3,
                arguments -> bind(fold(arguments.get(0)), fold(arguments.get(1)), fold(arguments.get(2))));
    }

    /// A search for a text without wildcards, as the pattern that has these parts.
    private static void literal(Functions table, String name, Function<String, List<String>> parts) {
        table.define(name, 2, 2, arguments -> bind(name, arguments, text -> new Like(parts.apply(asBytes(text)))));
    }

    /// Folds case a character at a time, so that `_` still matches one.
    private static Expr fold(Expr argument) {
        Function<String, Object> fold = text ->
                StringFunctions.text(text.codePoints().map(c -> Character.toLowerCase(Character.toUpperCase(c))));
        return Functions.fold(AsciiText.call(
                "lower", argument, Arithmetic.like(Types.TEXT, List.of(argument)), fold, AsciiText::lower));
    }

    private static Expr bind(Expr subject, Expr pattern, Expr escapeArgument) {
        String escape = Functions.constantText(escapeArgument);
        if (escape.codePointCount(0, escape.length()) != 1) {
            throw ErrorCode.INVALID_INPUT.error("The escape of LIKE must be one character");
        }
        return bind("like", List.of(subject, pattern), text -> parse(text, escape));
    }

    private static Expr bind(String name, List<Expr> given, Function<String, Like> compile) {
        List<Expr> arguments = Functions.conform(given, List.of(Types.TEXT, Types.TEXT));
        Field type = Arithmetic.like(Types.BOOLEAN, arguments);
        if (!(arguments.getLast() instanceof Expr.Constant(String constant, Field _))) {
            return RowCalls.of(name, arguments, type, row -> {
                String text = asBytes(row.text(0));
                return compile.apply(row.text(1)).matches(text, 0, text.length());
            });
        }
        return new Expr.Call(name, arguments, type, new Matching(compile.apply(constant), arguments.getFirst()));
    }

    private record Matching(Like like, Expr subject) implements Kernel {
        @Override
        public Values apply(Input input) {
            return like.match((Values.Bytes) input.values(subject), input);
        }
    }

    /// What a column's text must hold to match a pattern.
    ///
    /// @param prefix whether to start with the first part is all that it takes
    public record Literals(Expr.Column column, List<String> parts, boolean prefix) {}

    /// Null unless the term matches a column with a constant pattern.
    public static @Nullable Literals literalsOf(Expr term) {
        if (!(term instanceof Expr.Call call && call.kernel() instanceof Matching(Like like, Expr.Column column))) {
            return null;
        }
        List<String> parts = like.literals()
                .map(bytes -> new String(bytes.getBytes(StandardCharsets.ISO_8859_1), UTF_8))
                .toList();
        return new Literals(
                column,
                parts,
                like.parts.size() == 2 && parts.size() == 2 && parts.getLast().isEmpty());
    }

    private Stream<String> literals() {
        return parts.stream().flatMap(part -> Stream.of(part.split(String.valueOf(ANY), -1)));
    }

    /// One search runs through the whole batch for the longest literal, and only rows that hold it are matched.
    private Values match(Values.Bytes texts, Input input) {
        String all = new String(texts.data(), StandardCharsets.ISO_8859_1);
        String literal = literals().max(Comparator.comparingInt(String::length)).orElse("");
        BitSet nulls = input.nullsOf(texts);
        var found = new BitSet(input.count());
        int next = TextSearches.indexOf(all, literal, 0);
        for (int row = 0; row < input.count() && next >= 0; row++) {
            int start = texts.starts()[row];
            int end = texts.ends()[row];
            next = next < start && !nulls.get(row) ? TextSearches.indexOf(all, literal, start) : next;
            if (next >= start && next + literal.length() <= end && !nulls.get(row) && matches(all, start, end)) {
                found.set(row);
            }
        }
        return new Values.Flags(found, nulls);
    }

    private static String asBytes(String text) {
        return new String(text.getBytes(UTF_8), StandardCharsets.ISO_8859_1);
    }

    private boolean matches(String text, int start, int end) {
        int at = matchAt(parts.getFirst(), text, start, end);
        for (int i = 1; i < parts.size() - 1 && at >= 0; i++) {
            at = find(parts.get(i), text, at, end);
        }
        if (parts.size() == 1 || at < 0) {
            return at == end;
        }
        String last = parts.getLast();
        int from = end;
        for (int i = last.length() - 1; i >= 0 && from >= at; i--) {
            // Each `_` takes one to four bytes.
            do {
                from--;
            } while (last.charAt(i) == ANY && from >= at && continues(text.charAt(from)));
        }
        return from >= at && matchAt(last, text, from, end) == end;
    }

    /// The end of the first match of a part, or -1.
    private static int find(String part, String text, int start, int end) {
        if (part.indexOf(ANY) < 0) {
            int found = TextSearches.indexOf(text, part, start, end);
            return found < 0 ? -1 : found + part.length();
        }
        long repeated = 0;
        for (int from = start; from < end; from++) {
            int matched = matchAt(part, text, from, end);
            if (matched >= 0) {
                return matched;
            }
            repeated += ~matched;
            if (repeated > MAX_REPEATED) {
                throw SqlLimits.exceeded(MAX_REPEATED, "bytes of partial matches of a pattern with '_'");
            }
        }
        return -1;
    }

    /// The end of a match that begins exactly at `start`, or else the complement of how much of the part matched.
    private static int matchAt(String part, String text, int start, int end) {
        int at = start;
        for (int i = 0; i < part.length(); i++) {
            char wanted = part.charAt(i);
            if (at == end || (wanted == ANY ? continues(text.charAt(at)) : wanted != text.charAt(at))) {
                return ~i;
            }
            do {
                at++;
            } while (wanted == ANY && at < end && continues(text.charAt(at)));
        }
        return at;
    }

    private static boolean continues(char utf8Byte) {
        return (utf8Byte & 0xC0) == 0x80;
    }
}
