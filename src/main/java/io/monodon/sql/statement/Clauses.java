package io.monodon.sql.statement;

import io.monodon.sql.text.Token;
import io.monodon.sql.text.Tokens;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/// Reads the small parts of the statements that DuckDB does not parse.
final class Clauses {
    private Clauses() {}

    static String text(Tokens tokens, int position) {
        if (tokens.get(position).type() != Token.Type.STRING) {
            throw tokens.mistake("A text in single quotes is expected", position);
        }
        return tokens.get(position).value();
    }

    static long number(Tokens tokens, int position) {
        Token token = tokens.get(position);
        if (token.type() != Token.Type.NUMBER || !token.value().matches("\\d{1,18}")) {
            throw tokens.mistake("A whole number is expected", position);
        }
        return Long.parseLong(token.value());
    }

    static void checkEnd(Tokens tokens, int position) {
        if (position < tokens.size()) {
            throw tokens.mistake("The statement should end here", position);
        }
    }

    /// @param end the position after the clause
    record Options(Map<String, Long> values, int end) {}

    /// `WITH (name = number, …)`, if it stands at a position.
    static Options options(Tokens tokens, int position, String... known) {
        if (!tokens.are(position, "WITH", "(")) {
            return new Options(Map.of(), position);
        }
        var values = new HashMap<String, Long>();
        for (Tokens.Range option : tokens.split(tokens.inside(position + 1))) {
            String name = tokens.get(option.from()).value().toLowerCase(Locale.ROOT);
            if (option.size() != 3
                    || !tokens.are(option.from() + 1, "=")
                    || !List.of(known).contains(name)) {
                throw tokens.mistake(
                        "An option is a name, '=' and a number, and the names are " + String.join(", ", known),
                        option.from());
            }
            values.put(name, number(tokens, option.from() + 2));
        }
        return new Options(values, tokens.partner(position + 1) + 1);
    }
}
