package io.monodon.lance.expr.functions;

import io.monodon.arrow.value.Types;
import io.monodon.base.ErrorCode;
import io.monodon.lance.expr.eval.Expr;
import io.monodon.lance.expr.eval.Scratch;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.arrow.vector.types.pojo.Field;

/// `chunk(text, size[, overlap])` cuts a text into pieces of at most `size` characters. A piece ends at the best break
/// in its second half: a paragraph, a line, a sentence or a word. The next repeats up to `overlap` characters, from
/// the start of a word.
final class ChunkFunction {
    private static final List<Pattern> BREAKS = Stream.of("\\R\\s*\\R", "\\R", "[.!?][\"')]?\\s|[。！？]", "\\s")
            .map(Pattern::compile)
            .toList();

    private ChunkFunction() {}

    static void define(Functions functions) {
        functions.define("chunk", 2, 3, arguments -> {
            List<Expr> typed = Functions.conform(arguments, List.of(Types.TEXT, Types.BIGINT, Types.BIGINT));
            long size = constant(typed.get(1));
            long overlap = typed.size() > 2 ? constant(typed.get(2)) : 0;
            if (size < 1 || size > Integer.MAX_VALUE || overlap < 0 || overlap > size / 2) {
                throw ErrorCode.INVALID_INPUT.error(
                        "A chunk's size must be positive, and its overlap at most half of that");
            }
            return RowCalls.of("chunk", typed, Types.list(Types.TEXT), row -> {
                String text = row.text(0);
                // A piece is seldom shorter than half of its size.
                row.checkSize(text.length() + text.length() / Math.ceilDiv(size, 2) * Scratch.OBJECT_BYTES);
                return cut(text, (int) size, (int) overlap);
            });
        });
    }

    private static long constant(Expr argument) {
        if (argument instanceof Expr.Constant(Long number, Field _)) {
            return number;
        }
        throw Functions.wrongType(argument, "an integer literal");
    }

    static List<String> cut(String text, int size, int overlap) {
        var pieces = new ArrayList<String>();
        int start = skipBlanks(text, 0);
        for (int covered = start; covered < text.length(); ) {
            int end = end(text, start, covered, size);
            pieces.add(text.substring(start, end).strip());
            covered = skipBlanks(text, end);
            start = restart(text, start, covered, overlap);
        }
        return pieces;
    }

    /// Where a piece ends, which is past what earlier ones have `covered`.
    private static int end(String text, int start, int covered, int size) {
        int limit = advance(text, start, size);
        if (limit == text.length()) {
            return limit;
        }
        int earliest = Math.max(covered + 1, advance(text, start, size / 2));
        for (Pattern kind : BREAKS) {
            int end = 0;
            for (Matcher found = kind.matcher(text).region(Math.min(earliest, limit), limit); found.find(); ) {
                end = found.end();
            }
            if (end > 0) {
                return end;
            }
        }
        return limit;
    }

    /// The first start of a word in the `overlap` before `next`, or else `next`.
    private static int restart(String text, int previous, int next, int overlap) {
        for (int at = Math.max(previous + 1, next - overlap); at < next; at++) {
            if (Character.isWhitespace(text.charAt(at - 1)) && !Character.isWhitespace(text.charAt(at))) {
                return at;
            }
        }
        return next;
    }

    private static int advance(String text, int from, int characters) {
        int at = from;
        for (int i = 0; i < characters && at < text.length(); i++) {
            at += Character.charCount(text.codePointAt(at));
        }
        return at;
    }

    private static int skipBlanks(String text, int from) {
        int at = from;
        while (at < text.length() && Character.isWhitespace(text.charAt(at))) {
            at++;
        }
        return at;
    }
}
