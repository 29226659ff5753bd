package io.monodon.sql.dialect;

import static io.monodon.sql.dialect.Untranslatable.refuseIf;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/// Splits a view's text into tokens, by its dialect's rules for quotes, escapes and comments.
final class Lexer {
    private static final String SHARED = "(?<blank>\\s++|--[^\\r\\n]*+|/\\*.*?\\*/)|(?<word>[a-zA-Z_]\\w*+)"
            + "|(?<number>(?:\\d++\\.?+\\d*+|\\.\\d++)(?:[eE][-+]?\\d++)?+\\w*+)";
    private static final String SYMBOL = "|(?<symbol><=>|<>|<=|>=|!=|==|\\|\\||->|::|.)";
    private static final Pattern SPARK = Pattern.compile(
            SHARED + "|(?<name>`(?:[^`]++|``)*+`)|(?<text>'(?:[^'\\\\]++|\\\\.)*+'|\"(?:[^\"\\\\]++|\\\\.)*+\")"
                    + SYMBOL,
            Pattern.DOTALL);
    private static final Pattern TRINO = Pattern.compile(
            SHARED + "|(?<name>\"(?:[^\"]++|\"\")*+\")|(?<text>'(?:[^']++|'')*+')" + SYMBOL, Pattern.DOTALL);
    private static final Pattern ESCAPE = Pattern.compile("\\\\(.)", Pattern.DOTALL);

    enum Kind {
        WORD,
        /// A name in quotes.
        NAME,
        TEXT,
        NUMBER,
        SYMBOL,
        END
    }

    /// @param value without quotes or escapes
    record Token(Kind kind, String value) {
        /// A keyword in capitals, or a symbol. It is empty for any other token.
        String key() {
            return kind == Kind.WORD || kind == Kind.SYMBOL ? value.toUpperCase(Locale.ROOT) : "";
        }
    }

    private Lexer() {}

    static List<Token> split(Dialect dialect, String sql) {
        boolean spark = dialect == Dialect.SPARK;
        refuseIf(spark && sql.contains("${"), "a variable, as in ${name}");
        var tokens = new ArrayList<Token>();
        for (Matcher match = (spark ? SPARK : TRINO).matcher(sql); match.find(); ) {
            String text = match.group();
            if (match.group("blank") != null) {
                refuseIf(spark && text.startsWith("/*") && text.indexOf("/*", 2) > 0, "a comment within a comment");
                refuseIf(spark && text.endsWith("\\"), "a comment that ends in a backslash");
            } else if (match.group("name") != null) {
                tokens.add(new Token(Kind.NAME, unquote(text)));
            } else if (match.group("text") != null) {
                tokens.add(new Token(Kind.TEXT, spark ? unescape(text) : unquote(text)));
            } else {
                Kind other = match.group("number") != null ? Kind.NUMBER : Kind.SYMBOL;
                tokens.add(new Token(match.group("word") != null ? Kind.WORD : other, text));
            }
        }
        return tokens;
    }

    private static String unquote(String text) {
        String quote = text.substring(0, 1);
        return text.substring(1, text.length() - 1).replace(quote + quote, quote);
    }

    private static String unescape(String text) {
        return ESCAPE.matcher(text.substring(1, text.length() - 1))
                .replaceAll(escape -> Matcher.quoteReplacement(
                        switch (escape.group(1)) {
                            case "n" -> "\n";
                            case "r" -> "\r";
                            case "t" -> "\t";
                            case "'", "\"", "\\" -> escape.group(1);
                            // These stay for LIKE.
                            case "%", "_" -> escape.group();
                            default -> throw new Untranslatable("the escape " + escape.group() + " in a string");
                        }));
    }
}
