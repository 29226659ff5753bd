package io.monodon.sql.text;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import io.monodon.base.ErrorCode;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SequencedMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// The values for a statement's parameters, by number or name.
public record Parameters(Map<String, Parameter> byName) {
    public static final Parameters NONE = new Parameters(Map.of());

    /// A statement without comments or a closing semicolon, whose parameters are `$1` and those after it.
    public record Numbered(SqlText text, List<Parameter> values) {}

    /// For `?`, or for `$1` and those after it.
    public static Parameters positional(List<Parameter> values) {
        return new Parameters(IntStream.range(0, values.size())
                .boxed()
                .collect(Collectors.toMap(i -> Integer.toString(i + 1), values::get)));
    }

    /// For planning a statement before its values are known.
    public static Parameters nulls(List<String> names) {
        return new Parameters(
                names.stream().collect(Collectors.toMap(name -> name, _ -> Parameter.of(NullNode.instance))));
    }

    /// An array, an object by name, or nothing.
    public static Parameters of(@Nullable JsonNode given) {
        if (given == null || given.isNull()) {
            return NONE;
        }
        if (!given.isContainerNode()) {
            throw ErrorCode.INVALID_INPUT.error("'parameters' must be an array or an object");
        }
        return given.isArray()
                ? positional(given.valueStream().map(Parameter::of).toList())
                : new Parameters(given.propertyStream()
                        .collect(Collectors.toMap(Map.Entry::getKey, each -> Parameter.of(each.getValue()))));
    }

    /// The number or name of the parameter at each position that has one.
    public static SequencedMap<Integer, String> namesIn(Tokens tokens) {
        var names = new LinkedHashMap<Integer, String>();
        for (int i = 0, unnamed = 0; i < tokens.size(); i++) {
            Token token = tokens.get(i);
            if (token.type() == Token.Type.PARAMETER) {
                names.put(i, token.value().isEmpty() ? Integer.toString(++unnamed) : token.value());
            }
        }
        return names;
    }

    /// Fails unless there is one statement, with a value for each parameter and a parameter for each value.
    public Numbered number(String statement) {
        var tokens = new Tokens(SqlText.of(statement));
        int end = tokens.find(tokens.all(), ";");
        for (int i = end; i < tokens.size(); i++) {
            if (!tokens.get(i).is(";")) {
                throw tokens.mistake("Send one statement at a time", i);
            }
        }
        if (end == 0) {
            throw ErrorCode.INVALID_INPUT.error("The statement is empty");
        }
        Map<Integer, String> names = namesIn(tokens);
        var numbers = new LinkedHashMap<String, Integer>();
        var parts = new ArrayList<Object>();
        int copied = 0;
        for (int i = 0; i < end; i++) {
            Token token = tokens.get(i);
            String name = names.get(i);
            String gap = statement.substring(tokens.get(i - 1).end(), token.start());
            // DuckDB's positions would shift at a wide space, and a comment could swallow what is joined after it.
            if (name != null || !gap.chars().allMatch(letter -> letter <= ' ')) {
                parts.add(tokens.text().slice(copied, tokens.get(i - 1).end()));
                parts.add(gap.contains("\n") ? "\n" : " ");
                copied = token.start();
            }
            if (name != null) {
                if (!byName.containsKey(name)) {
                    throw tokens.mistake("No value is given for the parameter $" + name, i);
                }
                numbers.putIfAbsent(name, numbers.size() + 1);
                parts.add("$" + numbers.get(name) + " ");
                copied = token.end();
            }
        }
        parts.add(tokens.text().slice(copied, tokens.get(end - 1).end()));
        byName.keySet().stream()
                .filter(name -> !numbers.containsKey(name))
                .findFirst()
                .ifPresent(name -> {
                    throw ErrorCode.INVALID_INPUT.error(
                            "A value is given for $" + name + ", which the statement does not use");
                });
        return new Numbered(
                SqlText.join(parts.toArray()),
                numbers.keySet().stream()
                        .map(name -> requireNonNull(byName.get(name)))
                        .toList());
    }
}
