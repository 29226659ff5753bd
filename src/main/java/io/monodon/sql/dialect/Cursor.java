package io.monodon.sql.dialect;

import static io.monodon.sql.dialect.Untranslatable.refuseIf;

import io.monodon.sql.dialect.Lexer.Kind;
import io.monodon.sql.dialect.Lexer.Token;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// A parser's place among a view's tokens.
final class Cursor {
    private static final int DEEPEST = 100;
    private static final Token END = new Token(Kind.END, "");

    /// Words that go on with a query, and so are no alias unless `AS` comes first.
    private static final Set<String> CLAUSES = Set.of("""
            ANTI ASOF CLUSTER COLLATE CROSS DISTRIBUTE EXCEPT FETCH FOR FROM FULL GROUP HAVING INNER INTERSECT JOIN
            LATERAL LEFT LIMIT MATCH_RECOGNIZE MINUS NATURAL OFFSET ON ORDER PIVOT QUALIFY REGEXP RIGHT RLIKE ILIKE
            SELECT SEMI SORT TABLESAMPLE UNION UNPIVOT USING WHERE WINDOW WITH IGNORE RESPECT WITHIN""".split("\\s+"));

    private final List<Token> tokens;
    private int at;
    private int depth;

    Cursor(List<Token> tokens) {
        this.tokens = tokens;
    }

    int position() {
        return at;
    }

    void moveTo(int position) {
        at = position;
    }

    Token peek(int ahead) {
        return at + ahead < tokens.size() ? tokens.get(at + ahead) : END;
    }

    Token next() {
        Token token = peek(0);
        at++;
        return token;
    }

    /// Whether these keywords or symbols come next.
    boolean sees(String... keys) {
        for (int i = 0; i < keys.length; i++) {
            if (!peek(i).key().equals(keys[i])) {
                return false;
            }
        }
        return true;
    }

    boolean take(String... keys) {
        boolean seen = sees(keys);
        at += seen ? keys.length : 0;
        return seen;
    }

    /// Takes the first of the choices that comes next, each being keywords between spaces. It is empty if none does.
    String takeAny(String... choices) {
        for (String choice : choices) {
            if (take(choice.split(" "))) {
                return choice;
            }
        }
        return "";
    }

    void expect(String... keys) {
        if (!take(keys)) {
            throw unexpected();
        }
    }

    boolean seesName() {
        return peek(0).kind() == Kind.WORD || peek(0).kind() == Kind.NAME;
    }

    String name() {
        if (!seesName()) {
            throw unexpected();
        }
        return next().value();
    }

    /// Names joined by dots, up to any `.*`.
    List<String> path() {
        var parts = new ArrayList<>(List.of(name()));
        while (!sees(".", "*") && take(".")) {
            parts.add(name());
        }
        return parts;
    }

    @Nullable
    String alias() {
        return take("AS") || (seesName() && !CLAUSES.contains(peek(0).key())) ? name() : null;
    }

    String wholeNumber() {
        if (peek(0).kind() != Kind.NUMBER || !peek(0).value().matches("\\d{1,9}")) {
            throw unexpected();
        }
        return next().value();
    }

    /// Items between commas.
    <T> List<T> list(Supplier<T> item) {
        var items = new ArrayList<T>();
        do {
            items.add(item.get());
        } while (take(","));
        return items;
    }

    <T> T inParentheses(Supplier<T> inside) {
        expect("(");
        T result = nested(inside);
        expect(")");
        return result;
    }

    /// Every recursion of the parser passes through here.
    <T> T nested(Supplier<T> inside) {
        refuseIf(++depth > DEEPEST, "more than " + DEEPEST + " levels of nesting");
        T result = inside.get();
        depth--;
        return result;
    }

    /// Whether the parenthesis that comes next holds a query, rather than a term or a join.
    boolean seesSubquery() {
        int opened = 0;
        while (opened < DEEPEST && peek(opened).key().equals("(")) {
            opened++;
        }
        if (opened == 0 || !Set.of("SELECT", "WITH").contains(peek(opened).key())) {
            return false;
        }
        // Each inner parenthesis must be followed by what can follow a query.
        Set<String> followers = Set.of(")", "UNION", "INTERSECT", "EXCEPT", "MINUS", "ORDER", "LIMIT", "OFFSET");
        for (int i = opened, open = opened; opened > 1 && peek(i).kind() != Kind.END; i++) {
            open += nesting(peek(i));
            if (open < opened) {
                opened = open;
                if (!followers.contains(peek(i + 1).key())) {
                    return false;
                }
            }
        }
        return true;
    }

    /// Moves past the `FROM` of the select list that begins here, if it has one.
    boolean skipToFrom() {
        for (int i = 0, open = 0; open >= 0 && peek(i).kind() != Kind.END; i++) {
            String before = i == 0 ? "" : peek(i - 1).key();
            if (open == 0 && !Set.of(".", "AS", "DISTINCT").contains(before)) {
                if (peek(i).key().equals("SELECT")) {
                    return false;
                }
                if (peek(i).key().equals("FROM")) {
                    at += i + 1;
                    return true;
                }
            }
            open += nesting(peek(i));
        }
        return false;
    }

    private static int nesting(Token token) {
        return token.key().equals("(") ? 1 : token.key().equals(")") ? -1 : 0;
    }

    Untranslatable unexpected() {
        List<String> near =
                tokens.subList(Math.clamp(at - 2, 0, tokens.size()), Math.min(at + 3, tokens.size())).stream()
                        .map(token -> token.kind() == Kind.TEXT ? "'%.20s'".formatted(token.value()) : token.value())
                        .toList();
        return new Untranslatable("the syntax of \"" + String.join(" ", near) + "\"");
    }
}
