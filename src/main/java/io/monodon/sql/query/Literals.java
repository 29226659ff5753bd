package io.monodon.sql.query;

import com.fasterxml.jackson.core.io.NumberInput;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import io.monodon.sql.text.Token;
import io.monodon.sql.text.Tokens;
import java.math.BigInteger;
import java.util.Optional;
import java.util.regex.Pattern;

/// Reads the constants that need no DuckDB: strings, numbers, flags, parameters and lists of numbers.
record Literals(Tokens tokens, Session session) {
    private static final JsonNodeFactory NODES = JsonNodeFactory.instance;
    private static final Pattern DIGITS = Pattern.compile("\\.?\\d.{0,100}");

    Optional<JsonNode> of(Tokens.Range range) {
        Token first = tokens.get(range.from());
        if (first.is("[") && tokens.partner(range.from()) == range.to() - 1) {
            return numbers(tokens.inside(range.from()));
        }
        if (range.size() != 1 || first.type() == Token.Type.NUMBER) {
            return number(range);
        }
        return switch (first.type()) {
            case STRING -> Optional.of(NODES.textNode(first.value()));
            case PARAMETER -> Optional.of(session.parameter(first).value());
            default ->
                first.is("true") || first.is("false")
                        ? Optional.of(NODES.booleanNode(first.is("true")))
                        : Optional.empty();
        };
    }

    private Optional<JsonNode> numbers(Tokens.Range items) {
        ArrayNode list = NODES.arrayNode();
        for (Tokens.Range item : tokens.split(items)) {
            Optional<JsonNode> number = number(item);
            if (number.isEmpty()) {
                return number;
            }
            list.add(number.get());
        }
        return Optional.of(list);
    }

    private Optional<JsonNode> number(Tokens.Range range) {
        boolean negative = tokens.get(range.from()).is("-");
        Token digits = tokens.get(range.to() - 1);
        if (range.size() != (negative ? 2 : 1)
                || digits.type() != Token.Type.NUMBER
                || !DIGITS.matcher(digits.value()).matches()) {
            return Optional.empty();
        }
        String text = (negative ? "-" : "") + digits.value().replace("_", "");
        return Optional.of(
                text.indexOf('.') >= 0 || text.contains("e") || text.contains("E")
                        ? NODES.numberNode(NumberInput.parseDouble(text, true))
                        : NODES.numberNode(new BigInteger(text)));
    }

    /// Empty unless it is a list of finite numbers.
    static Optional<float[]> vector(JsonNode value) {
        var vector = new float[value.size()];
        for (int i = 0; i < vector.length; i++) {
            vector[i] = value.path(i).floatValue();
            if (!value.path(i).isNumber() || !Float.isFinite(vector[i])) {
                return Optional.empty();
            }
        }
        return vector.length == 0 ? Optional.empty() : Optional.of(vector);
    }
}
