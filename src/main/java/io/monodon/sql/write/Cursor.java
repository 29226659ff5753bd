package io.monodon.sql.write;

import io.monodon.base.MonodonException;
import io.monodon.model.Name;
import io.monodon.sql.text.SqlText;
import io.monodon.sql.text.Token;
import io.monodon.sql.text.Tokens;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/// Reads a range of a statement's tokens from left to right. Expressions stay text, for DuckDB to parse.
final class Cursor {
    /// These would end the FROM clause of the query that is composed, and begin another clause.
    private static final String[] AFTER_FROM = {
        "SELECT",
        "WHERE",
        "GROUP",
        "HAVING",
        "QUALIFY",
        "WINDOW",
        "ORDER",
        "LIMIT",
        "OFFSET",
        "FETCH",
        "UNION",
        "EXCEPT",
        "INTERSECT"
    };

    private final Tokens tokens;
    private final int end;
    private int at;

    Cursor(Tokens tokens, Tokens.Range range) {
        this.tokens = tokens;
        at = range.from();
        end = range.to();
    }

    Cursor copy() {
        return until(end, false);
    }

    int size() {
        return end - at;
    }

    boolean isEmpty() {
        return at >= end;
    }

    Token peek() {
        return tokens.get(isEmpty() ? -1 : at);
    }

    boolean isAt(String... words) {
        return words.length <= size() && tokens.are(at, words);
    }

    /// Whether these words are all that is left.
    boolean is(String... words) {
        return words.length == size() && isAt(words);
    }

    /// Those that are left, in brackets too.
    Stream<Token> tokens() {
        return IntStream.range(at, end).mapToObj(tokens::get);
    }

    /// Whether a name of several parts stands before a column's anywhere.
    boolean qualifiesWith(Name table) {
        return table.parts().size() > 1
                && IntStream.range(at, end)
                        .anyMatch(start -> IntStream.range(0, table.parts().size())
                                .allMatch(i -> tokens.get(start + 2 * i)
                                                .value()
                                                .equals(table.parts().get(i))
                                        && tokens.get(start + 2 * i + 1).is(".")));
    }

    boolean accept(String... words) {
        boolean found = isAt(words);
        at += found ? words.length : 0;
        return found;
    }

    void expect(String... words) {
        if (!accept(words)) {
            throw mistake(String.join(" ", words) + " is expected here");
        }
    }

    void expectEnd() {
        if (!isEmpty()) {
            throw mistake("'" + peek().value() + "' is not supported here");
        }
    }

    MonodonException mistake(String message) {
        return tokens.mistake(message, at);
    }

    Name name() {
        Tokens.Named named = tokens.name(at);
        if (named.end() > end) {
            throw mistake("A name is expected here");
        }
        at = named.end();
        return named.name();
    }

    /// A name of one part.
    String identifier() {
        if (!peek().isName()) {
            throw mistake("A name is expected here");
        }
        return tokens.get(at++).value();
    }

    /// What stands in the next pair of round brackets.
    Cursor brackets() {
        expect("(");
        var inside = new Cursor(tokens, tokens.inside(at - 1));
        at = inside.end + 1;
        return inside;
    }

    /// The names in the next pair of brackets; none if something else comes next, such as a subquery.
    List<String> names() {
        if (!isAt("(")
                || !copy().brackets().split().stream()
                        .allMatch(each -> each.size() == 1 && each.peek().isName())) {
            return List.of();
        }
        return brackets().split().stream().map(Cursor::identifier).toList();
    }

    /// The options of a `WITH (name = value, …)`, by their names in lower case.
    Map<String, String> options(String... known) {
        var options = new HashMap<String, String>();
        if (isAt("WITH", "(") && accept("WITH")) {
            for (Cursor option : brackets().split()) {
                if (Stream.of(known).noneMatch(option.peek().value()::equalsIgnoreCase)) {
                    throw option.mistake("The options here are " + String.join(" and ", known));
                }
                String name = option.identifier().toLowerCase(Locale.ROOT);
                option.expect("=");
                if (option.size() != 1
                        || options.put(name, option.peek().value().toLowerCase(Locale.ROOT)) != null) {
                    throw option.mistake("The option " + name + " takes one value");
                }
            }
        }
        return options;
    }

    /// Takes all that is left, as the parts between its commas.
    List<Cursor> split() {
        List<Cursor> parts = tokens.split(new Tokens.Range(at, end)).stream()
                .map(part -> new Cursor(tokens, part))
                .toList();
        at = end;
        return parts;
    }

    /// Takes all up to the first of these keywords that begins a clause, or else up to the end.
    Cursor before(String... keywords) {
        return until(find(at, keywords), true);
    }

    /// As [#before], up to the last of them.
    Cursor beforeLast(String... keywords) {
        int last = find(at, keywords);
        for (int next = last; next < end; next = find(next + 1, keywords)) {
            last = next;
        }
        return until(last, true);
    }

    /// Takes all but these closing words, if it ends in them.
    Cursor beforeClosing(String... words) {
        return until(size() > words.length && tokens.are(end - words.length, words) ? end - words.length : end, true);
    }

    /// Takes what a copy has read.
    Cursor upTo(Cursor copy) {
        return until(copy.at, true);
    }

    private Cursor until(int position, boolean take) {
        var part = new Cursor(tokens, new Tokens.Range(at, position));
        at = take ? position : at;
        return part;
    }

    /// A keyword is none in brackets, in a CASE, after a dot, or in `IS DISTINCT FROM`.
    private int find(int from, String... keywords) {
        int cases = 0;
        for (int i = from; i < end; i = Math.max(i, tokens.partner(i)) + 1) {
            Token token = tokens.get(i);
            if (tokens.get(i - 1).is(".") || tokens.are(i - 1, "DISTINCT", "FROM")) {
                continue;
            }
            if (cases == 0 && Stream.of(keywords).anyMatch(token::is)) {
                return i;
            }
            cases += token.is("CASE") ? 1 : token.is("END") && cases > 0 ? -1 : 0;
        }
        return end;
    }

    /// Fails if a clause begins with these words.
    void refuse(String message, String... words) {
        int found = tokens.find(new Tokens.Range(at, end), words);
        if (found < end && !tokens.get(found - 1).is(".")) {
            throw tokens.mistake(message, found);
        }
    }

    /// What is left, which may be nothing.
    SqlText text() {
        return tokens.text(new Tokens.Range(at, end));
    }

    /// What is left as an expression or a query, in brackets that keep it from reaching into what is joined to it.
    SqlText enclosed() {
        if (isEmpty()) {
            throw mistake("An expression or a query is expected here");
        }
        return SqlText.join("(", text(), ")");
    }

    /// As [#enclosed], for an expression that must give one value for one row.
    SqlText ofOneRow() {
        for (int i = at; i < end; i++) {
            if (tokens.are(i, "(", "SELECT") || tokens.are(i, "(", "FROM") || tokens.are(i, "(", "WITH")) {
                i = tokens.partner(i);
            } else if (tokens.are(i, ")", "OVER")
                    || tokens.are(i, "unnest", "(")
                    || tokens.are(i, "unlist", "(")
                    || tokens.are(i, "COLUMNS", "(")
                    || tokens.are(i, "generate_subscripts", "(")
                    || tokens.are(i, "regexp_split_to_table", "(")) {
                throw tokens.mistake("A window function, unnest or COLUMNS can stand only in a subquery here", i);
            }
        }
        return enclosed();
    }

    /// What is left as the tables of a FROM clause.
    SqlText tables() {
        Cursor rest = copy();
        if (rest.before(AFTER_FROM).isEmpty()) {
            throw mistake("A table is expected here");
        }
        rest.expectEnd();
        return text();
    }

    /// What is left as a query that is stored, and so can have no parameter.
    String definition() {
        var _ = enclosed();
        if (tokens().anyMatch(token -> token.type() == Token.Type.PARAMETER)) {
            throw mistake("A view's query cannot have parameters");
        }
        return text().asWritten();
    }

    static SqlText list(Stream<?> items) {
        return SqlText.join(items.flatMap(item -> Stream.of(", ", item)).skip(1).toArray());
    }
}
