package io.monodon.sql.query;

import com.fasterxml.jackson.databind.JsonNode;
import io.monodon.model.Name;
import io.monodon.sql.text.SqlText;
import io.monodon.sql.text.Tokens;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/// A call of one of the server's table functions, whose first argument is a table.
final class TableCall {
    final List<Tokens.Range> positional = new ArrayList<>();
    final Map<String, Tokens.Range> named = new HashMap<>();

    /// The position of the function's name.
    final int start;

    private final ParsedQuery query;
    private final Tokens tokens;

    /// @param options the names that arguments may have
    TableCall(ParsedQuery query, JsonNode node, List<String> options) {
        this.query = query;
        tokens = query.tokens;
        int first = query.start(node);
        start = first + (tokens.get(first + 1).is(":") ? 2 : tokens.get(first).is("LATERAL") ? 1 : 0);
        String function = References.functionName(node.path("function"));
        if (!tokens.are(start, function, "(")
                || node.path("with_ordinality").asText().equals("WITH_ORDINALITY")) {
            throw tokens.mistake("Call " + function + " by its name, and without ORDINALITY", Math.max(0, first));
        }
        for (Tokens.Range argument : tokens.split(tokens.inside(start + 1))) {
            String name = tokens.get(argument.from()).value().toLowerCase(Locale.ROOT);
            if (!tokens.get(argument.from() + 1).is("=>")
                    && !tokens.get(argument.from() + 1).is(":=")) {
                positional.add(argument);
            } else if (!options.contains(name)
                    || named.put(name, new Tokens.Range(argument.from() + 2, argument.to())) != null) {
                throw tokens.mistake(
                        "'" + name + "' is unknown, or given twice. The options are "
                                + (options.isEmpty() ? "none" : String.join(", ", options)),
                        argument.from());
            }
        }
    }

    Tokens.Range range() {
        return new Tokens.Range(start, tokens.partner(start + 1) + 1);
    }

    /// A name, or a string that holds one.
    Name table() {
        Tokens.Range given = positional.getFirst();
        Tokens written = new Tokens(
                query.literals.of(given).map(text -> SqlText.of(text.asText())).orElse(tokens.text(given)));
        Tokens.Named name = written.name(0);
        if (name.end() < written.size()) {
            throw tokens.mistake("A table's name is expected, as in namespace.table", given.from());
        }
        return name.name();
    }
}
