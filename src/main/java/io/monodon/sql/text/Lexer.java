package io.monodon.sql.text;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/// Cuts DuckDB's dialect into tokens. What they mean is left to DuckDB's parser.
public final class Lexer {
    /// The spaces outside ASCII that DuckDB takes for plain ones.
    private static final Pattern WIDE_SPACE =
            Pattern.compile("[\\u00A0\\u2000-\\u200B\\u202F\\u205F\\u2060\\u3000\\uFEFF]");

    private static final Pattern NUMBER = Pattern.compile("[\\d_]*+\\.?+[\\d_]*+([eE][+-]?+\\d++)?+");
    private static final Pattern DOLLAR_QUOTE = Pattern.compile("\\$([\\p{L}_][\\p{L}\\d_]*+)?+\\$");
    private static final List<String> PAIRS = List.of("=>", ":=", "::", "<=", ">=", "<>", "!=", "==");

    private final SqlText text;
    private final String sql;
    private final Matcher number;
    private int at;

    private Lexer(SqlText text) {
        this.text = text;
        sql = text.toString();
        number = NUMBER.matcher(sql);
    }

    public static List<Token> cut(SqlText text) {
        var lexer = new Lexer(text);
        var tokens = new ArrayList<Token>();
        while (lexer.skipBlanks()) {
            tokens.add(lexer.next());
        }
        return tokens;
    }

    private char letter(int position) {
        return position < sql.length() ? sql.charAt(position) : 0;
    }

    private static boolean isBlank(char letter) {
        return letter < 0x80
                ? Character.isWhitespace(letter)
                : WIDE_SPACE.matcher(String.valueOf(letter)).matches();
    }

    private static boolean isDigit(char letter) {
        return letter >= '0' && letter <= '9';
    }

    private static boolean isInWord(char letter) {
        return letter < 0x80 ? Character.isLetterOrDigit(letter) || letter == '_' || letter == '$' : !isBlank(letter);
    }

    private boolean skipBlanks() {
        while (at < sql.length()) {
            if (isBlank(letter(at))) {
                at++;
            } else if (sql.startsWith("--", at)) {
                while (at < sql.length() && letter(at) != '\n' && letter(at) != '\r') {
                    at++;
                }
            } else if (sql.startsWith("/*", at)) {
                skipComment();
            } else {
                return true;
            }
        }
        return false;
    }

    private void skipComment() {
        int start = at;
        int depth = 0;
        do {
            if (at >= sql.length()) {
                throw text.mistake("A comment is not closed", start);
            }
            int change = sql.startsWith("/*", at) ? 1 : sql.startsWith("*/", at) ? -1 : 0;
            depth += change;
            at += change == 0 ? 1 : 2;
        } while (depth > 0);
    }

    private Token next() {
        int start = at;
        char first = letter(at);
        if (first == '\'' || first == '"') {
            String value = quoted(first, false);
            return new Token(first == '"' ? Token.Type.QUOTED_NAME : Token.Type.STRING, value, start, at);
        }
        if (letter(at + 1) == '\'' && "eExXbB".indexOf(first) >= 0) {
            at++;
            quoted('\'', first == 'e' || first == 'E');
            return token(Token.Type.CODED_STRING, start, start);
        }
        if (isDigit(first) || (first == '.' && isDigit(letter(at + 1)))) {
            var _ = number.region(at, sql.length()).lookingAt();
            at = number.end();
            return token(Token.Type.NUMBER, start, start);
        }
        if (first == '$' || first == '?') {
            return dollarQuoteOrParameter(start);
        }
        if (isInWord(first)) {
            while (isInWord(letter(at))) {
                at++;
            }
            return token(Token.Type.WORD, start, start);
        }
        at += PAIRS.contains("" + first + letter(at + 1)) ? 2 : 1;
        return token(Token.Type.SYMBOL, start, start);
    }

    private Token dollarQuoteOrParameter(int start) {
        Matcher quote = DOLLAR_QUOTE.matcher(sql).region(start, sql.length());
        if (quote.lookingAt()) {
            int end = sql.indexOf(quote.group(), quote.end());
            if (end < 0) {
                throw text.mistake("A string is not closed", start);
            }
            at = end + quote.group().length();
            return new Token(Token.Type.STRING, sql.substring(quote.end(), end), start, at);
        }
        boolean numbered = letter(at++) == '?' || isDigit(letter(at));
        while (numbered ? isDigit(letter(at)) : isInWord(letter(at))) {
            at++;
        }
        return token(Token.Type.PARAMETER, start, start + 1);
    }

    private Token token(Token.Type type, int start, int valueStart) {
        return new Token(type, sql.substring(valueStart, at), start, at);
    }

    private String quoted(char quote, boolean escapes) {
        int start = at++;
        var value = new StringBuilder();
        while (letter(at) != quote || letter(at + 1) == quote) {
            if (at >= sql.length()) {
                throw text.mistake(quote == '"' ? "A quoted name is not closed" : "A string is not closed", start);
            }
            value.append(letter(at));
            at += letter(at) == quote || (escapes && letter(at) == '\\') ? 2 : 1;
        }
        at++;
        return value.toString();
    }
}
