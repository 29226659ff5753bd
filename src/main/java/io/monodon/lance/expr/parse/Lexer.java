package io.monodon.lance.expr.parse;

import io.monodon.base.MonodonException;
import java.util.List;
import java.util.Locale;

/// Cuts SQL text into tokens, one at a time. Backticks quote a name, and double quotes a name or a string.
public final class Lexer {
    public enum Token {
        WORD,
        QUOTED_NAME,
        STRING,
        HEX,
        NUMBER,
        SYMBOL,
        END
    }

    private static final List<String> LONG_SYMBOLS =
            List.of("!~*", "<=", ">=", "<>", "!=", "==", "||", "::", "!~", "~*");

    private final String sql;
    private int next;
    private int start;
    private int tokens;
    private Token token = Token.END;
    private String text = "";
    private String key = "";

    public Lexer(String sql) {
        if (sql.length() > SqlLimits.MAX_LENGTH) {
            throw SqlLimits.exceeded(SqlLimits.MAX_LENGTH, "characters");
        }
        this.sql = sql;
        advance();
    }

    public Token token() {
        return token;
    }

    /// The current token in lower case if it is a word or a symbol, and otherwise empty.
    String key() {
        return key;
    }

    public boolean isDoubleQuoted() {
        return at(start) == '"';
    }

    public int position() {
        return start;
    }

    public int end() {
        return next;
    }

    /// Returns the current token's text, without quotes, and moves on.
    public String take() {
        String taken = text;
        advance();
        return taken;
    }

    String take(Token expected, String description) {
        if (token != expected) {
            throw unexpected(description);
        }
        return take();
    }

    /// A word, or a name in any kind of quotes.
    String takeName(String description) {
        return token == Token.QUOTED_NAME || token == Token.STRING ? take() : take(Token.WORD, description);
    }

    boolean accept(String wanted) {
        boolean found = key.equals(wanted);
        if (found) {
            advance();
        }
        return found;
    }

    void expect(String wanted) {
        if (!accept(wanted)) {
            throw unexpected("'" + wanted.toUpperCase(Locale.ROOT) + "'");
        }
    }

    /// Goes back to a position seen before.
    void rewind(int position) {
        next = position;
        advance();
    }

    MonodonException unexpected(String expected) {
        String found = token == Token.END ? "the end" : "'" + sql.substring(start, Math.min(next, start + 40)) + "'";
        return Syntax.invalid("Expected " + expected + " but found " + found, start);
    }

    private void advance() {
        if (++tokens > SqlLimits.MAX_TOKENS) {
            throw SqlLimits.exceeded(SqlLimits.MAX_TOKENS, "tokens");
        }
        skipBlanks();
        start = next;
        char first = at(next);
        if (next == sql.length()) {
            set(Token.END, "");
        } else if (first == '\'' || first == '"' || first == '`') {
            set(first == '`' ? Token.QUOTED_NAME : Token.STRING, quoted());
        } else if ((first == 'x' || first == 'X') && at(next + 1) == '\'') {
            next++;
            set(Token.HEX, quoted());
        } else if (isDigit(next) || (first == '.' && isDigit(next + 1))) {
            set(Token.NUMBER, number());
        } else if (Character.isLetter(first) || first == '_') {
            while (Character.isLetterOrDigit(at(next)) || "_$#@".indexOf(at(next)) >= 0) {
                next++;
            }
            set(Token.WORD, sql.substring(start, next));
        } else {
            set(Token.SYMBOL, symbol());
        }
    }

    private void set(Token found, String content) {
        token = found;
        text = content;
        key = found == Token.WORD || found == Token.SYMBOL ? content.toLowerCase(Locale.ROOT) : "";
    }

    private void skipBlanks() {
        while (true) {
            if (Character.isWhitespace(at(next))) {
                next++;
            } else if (sql.startsWith("--", next)) {
                int end = sql.indexOf('\n', next);
                next = end < 0 ? sql.length() : end;
            } else if (sql.startsWith("/*", next)) {
                int end = sql.indexOf("*/", next + 2);
                if (end < 0) {
                    throw Syntax.invalid("A comment is never closed", next);
                }
                next = end + 2;
            } else {
                return;
            }
        }
    }

    private String symbol() {
        if (at(next) == ',') {
            next++;
            return ",";
        }
        String symbol = LONG_SYMBOLS.stream()
                .filter(candidate -> sql.startsWith(candidate, start))
                .findFirst()
                .orElse(sql.substring(start, start + 1));
        next += symbol.length();
        return symbol;
    }

    private String quoted() {
        char quote = at(next);
        var content = new StringBuilder();
        while (true) {
            int end = sql.indexOf(quote, next + 1);
            if (end < 0) {
                throw Syntax.invalid("A quote is never closed", start);
            }
            content.append(sql, next + 1, end);
            next = end + 1;
            if (at(next) != quote) {
                return content.toString();
            }
            content.append(quote);
        }
    }

    private String number() {
        skipDigits();
        if (at(next) == '.') {
            next++;
            skipDigits();
        }
        int exponent = at(next + 1) == '+' || at(next + 1) == '-' ? next + 2 : next + 1;
        if ((at(next) == 'e' || at(next) == 'E') && isDigit(exponent)) {
            next = exponent;
            skipDigits();
        }
        return sql.substring(start, next);
    }

    private void skipDigits() {
        while (isDigit(next)) {
            next++;
        }
    }

    private boolean isDigit(int index) {
        return at(index) >= '0' && at(index) <= '9';
    }

    private char at(int index) {
        return index < sql.length() ? sql.charAt(index) : '\0';
    }
}
