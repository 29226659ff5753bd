package io.monodon.sql.query;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.monodon.base.ErrorCode;
import io.monodon.sql.text.Edits;
import io.monodon.sql.text.Parameter;
import io.monodon.sql.text.SqlText;
import io.monodon.sql.text.Tokens;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntUnaryOperator;
import org.apache.commons.io.function.Uncheck;

/// A query's tokens with DuckDB's syntax tree, and the edits that the planner makes to it.
final class ParsedQuery {
    /// DuckDB allows expressions 1,000 deep, and each level of those is three of JSON.
    private static final int DEEPEST_JSON = 4000;

    private static final ObjectMapper JSON = new ObjectMapper(JsonFactory.builder()
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxNestingDepth(DEEPEST_JSON)
                    .build())
            .build());

    /// A shorter vector costs DuckDB's parser little.
    private static final int LONG_VECTOR_TOKENS = 16;

    final Tokens tokens;
    final Edits edits;
    final Literals literals;
    final References references;
    final JsonNode root;

    private final Session session;
    private final IntUnaryOperator characters;
    private final List<Travel> travels = new ArrayList<>();

    ParsedQuery(SqlText written, Session session) {
        this.session = session;
        SqlText text = prepare(new Tokens(written));
        tokens = new Tokens(text);
        edits = new Edits(tokens);
        literals = new Literals(tokens, session);
        characters = text.charactersByByte();
        byte[] json = session.parse(text);
        JsonNode tree = Uncheck.get(() -> JSON.readTree(json));
        if (tree.path("error").asBoolean()) {
            String message = tree.path("error_message").asText();
            throw text.mistake(
                    message.startsWith("Only SELECT")
                            ? "A query is expected here. A PIVOT must list its values with IN"
                            : message,
                    characters.applyAsInt(tree.path("position").asInt(-1)));
        }
        if (tree.path("statements").size() != 1) {
            throw ErrorCode.INVALID_INPUT.error("One query is expected here");
        }
        root = tree.at("/statements/0/node");
        references = new References(this, tree.path("statements").get(0));
    }

    /// Puts a number in place of each `AT` clause, since DuckDB knows only versions, and a parameter in place of each
    /// long vector that a search is given.
    private SqlText prepare(Tokens written) {
        var changes = new Edits(written);
        var values = new Literals(written, session);
        for (int i = 0; i < written.size(); i++) {
            if (written.are(i, "AT", "(") && written.get(i + 3).is("=>")) {
                travels.add(Travel.parse(written, written.inside(i + 1), values));
                changes.replace(written.inside(i + 1), "VERSION => " + (travels.size() - 1));
            } else if (written.are(i, "distance", "(") || written.are(i, "search", "(")) {
                for (Tokens.Range argument : written.split(written.inside(i + 1))) {
                    int open = written.find(argument, "[");
                    if (open < argument.to() && written.inside(open).size() >= LONG_VECTOR_TOKENS) {
                        var list = new Tokens.Range(open, written.partner(open) + 1);
                        values.of(list)
                                .ifPresent(
                                        vector -> changes.replace(list, session.add(new Parameter(vector, "FLOAT[]"))));
                    }
                }
            }
        }
        return changes.render(written.all());
    }

    /// The position of a node's first token, or a negative number if DuckDB does not give it.
    int start(JsonNode node) {
        JsonNode location = node.path("query_location");
        return location.canConvertToInt() ? tokens.startingAt(characters.applyAsInt(location.intValue())) : -1;
    }

    /// The `AT` clause of a table's node, whose tokens this removes.
    Travel takeTravel(JsonNode table) {
        if (!table.has("at_clause")) {
            return Travel.NOW;
        }
        int number = start(table.path("at_clause").path("expr"));
        edits.replace(new Tokens.Range(number - 4, number + 2), "");
        return travels.get(Integer.parseInt(tokens.get(number).value()));
    }

    /// The value of an expression that reads no row of the query around it.
    JsonNode constant(Tokens.Range expression) {
        return literals.of(expression).orElseGet(() -> session.evaluate(alone(expression, edits)));
    }

    /// A part of the query, to be run by itself.
    SqlText alone(Tokens.Range part, Edits with) {
        if (references.cteUses.stream().anyMatch(use -> use < 0 || part.contains(use))) {
            throw tokens.mistake("This must be a constant, and cannot read a WITH query", part.from());
        }
        return with.render(part);
    }
}
