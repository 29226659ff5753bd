package io.monodon.querylog;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.monodon.base.MonodonException;
import io.monodon.lance.expr.parse.Lexer;
import io.monodon.lance.query.Query;
import io.monodon.model.Name;
import io.monodon.sql.text.Token;
import io.monodon.sql.text.Tokens;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/// Writes a query without its literals and comments. Each literal becomes `?`, and a list of them `?, ...`, so that
/// queries which differ only in their values are equal.
final class QueryText {
    static final int LONGEST = 1000;

    /// So that a list of a million values is not read twice.
    private static final int MOST_TOKENS = 10_000;

    private final StringBuilder text = new StringBuilder();
    private int tokens;
    private int lastEnd = -1;
    private boolean afterLiteral;

    private QueryText() {}

    static String of(Tokens statement) {
        var shape = new QueryText();
        boolean pivots = false;
        // In a PIVOT's list, a word is a value.
        int valuesEnd = -1;
        for (int i = 0; i < statement.size() && !shape.isFull(); i++) {
            Token token = statement.get(i);
            boolean isValue = i < valuesEnd;
            pivots |= statement.are(i, "PIVOT") || statement.are(i, "PIVOT_WIDER");
            if (pivots && !isValue && statement.are(i, "IN", "(")) {
                valuesEnd = statement.partner(i + 1);
            }
            String kept = switch (token.type()) {
                case SYMBOL -> token.value();
                case WORD -> isValue ? null : token.value();
                case QUOTED_NAME -> isValue ? null : Tokens.quote(token.value());
                case STRING, CODED_STRING, NUMBER, PARAMETER, END -> null;
            };
            shape.add(kept, token.start(), token.end());
        }
        return shape.finish();
    }

    /// @param isColumn tells a name in double quotes from a string in them
    static String of(Query query, boolean counts, Predicate<String> isColumn) {
        var shape = new QueryText();
        shape.text.append(counts ? "SELECT count(*)" : query.projections() == null ? "SELECT *" : "SELECT");
        String before = " ";
        for (Query.Projection projection :
                Objects.requireNonNullElse(query.projections(), List.<Query.Projection>of())) {
            shape.clause(before, Objects.requireNonNullElse(projection.sql(), projection.name()), isColumn);
            before = ", ";
        }
        if (query.filter() != null) {
            shape.clause(" WHERE ", query.filter(), isColumn);
        }
        if (query.nearest() != null) {
            shape.clause(" NEAREST ", Objects.requireNonNullElse(query.nearest().column(), "?"), isColumn);
            shape.text.append(query.nearest().options().bypass() ? " WITHOUT INDEX" : "");
        }
        if (query.text() != null) {
            shape.text.append(" MATCH ?");
        }
        before = " ORDER BY ";
        for (Query.Order order : query.orderBy()) {
            shape.clause(before, order.column(), isColumn);
            shape.text.append(order.ascending() ? "" : " DESC");
            before = ", ";
        }
        shape.text.append(query.limit() < Integer.MAX_VALUE ? " LIMIT ?" : "");
        return shape.finish();
    }

    private void clause(String keyword, String expression, Predicate<String> isColumn) {
        if (isFull()) {
            return;
        }
        text.append(keyword);
        lastEnd = -1;
        afterLiteral = false;
        try {
            for (var lexer = new Lexer(expression); lexer.token() != Lexer.Token.END && !isFull(); ) {
                int start = lexer.position();
                int end = lexer.end();
                Lexer.Token type = lexer.token();
                boolean doubleQuoted = lexer.isDoubleQuoted();
                String value = lexer.take();
                boolean kept = switch (type) {
                    case WORD, SYMBOL, QUOTED_NAME -> true;
                    case STRING -> doubleQuoted && isColumn.test(value);
                    case HEX, NUMBER, END -> false;
                };
                add(kept ? expression.substring(start, end) : null, start, end);
            }
        } catch (MonodonException _) {
            // A column's name need not be valid SQL.
            text.append('?');
        }
    }

    /// @param kept null for a literal
    private void add(@Nullable String kept, int start, int end) {
        boolean touches = lastEnd < 0 || start == lastEnd;
        lastEnd = end;
        tokens++;
        // The letters of 0xFF or 10px are part of the number.
        if (afterLiteral && touches && (kept == null || Character.isJavaIdentifierPart(kept.charAt(0)))) {
            return;
        }
        afterLiteral = kept == null || kept.equalsIgnoreCase("true") || kept.equalsIgnoreCase("false");
        if (!touches
                && !endsWith("(")
                && !endsWith("[")
                && !",".equals(kept)
                && !")".equals(kept)
                && !"]".equals(kept)) {
            text.append(' ');
        }
        if (afterLiteral) {
            addLiteral();
        } else {
            text.append(kept);
            if (")".equals(kept) || "]".equals(kept)) {
                dropRepeatedRow();
            }
        }
    }

    private void addLiteral() {
        if (endsWith("-") && (text.length() < 2 || " ([,=<>".indexOf(text.charAt(text.length() - 2)) >= 0)) {
            text.setLength(text.length() - 1);
        }
        int comma = text.length() - (endsWith(", ") ? 2 : 1);
        if (comma < 1 || text.charAt(comma) != ',') {
            text.append('?');
        } else if (text.charAt(comma - 1) == '?') {
            text.replace(comma, text.length(), ", ...");
        } else if (text.charAt(comma - 1) == '.') {
            text.setLength(comma);
        } else {
            text.append('?');
        }
    }

    /// Makes one of `(?, ...), (?, ...)`.
    private void dropRepeatedRow() {
        int open = text.lastIndexOf(endsWith(")") ? "(" : "[");
        if (open < 0 || text.indexOf("?", open) != open + 1) {
            return;
        }
        String row = text.substring(open);
        for (String comma : List.of(", ", ",")) {
            if (endsWith(row + comma + row)) {
                text.setLength(open - comma.length());
                return;
            }
        }
    }

    private boolean endsWith(String end) {
        return text.length() >= end.length() && text.indexOf(end, text.length() - end.length()) >= 0;
    }

    private boolean isFull() {
        return text.length() > LONGEST || tokens > MOST_TOKENS;
    }

    /// The database takes neither a NUL nor half a surrogate pair.
    private String finish() {
        String whole = isFull() ? text.substring(0, Math.min(LONGEST, text.length())) + " ..." : text.toString();
        return Name.isStorable(whole)
                ? whole
                : new String(whole.replace('\0', '?').getBytes(UTF_8), UTF_8);
    }
}
