package io.monodon.sql.query;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import io.monodon.sql.text.Tokens;
import java.util.OptionalLong;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/// What a SELECT does between its FROM clause and its LIMIT.
record SelectShape(JsonNode select, ParsedQuery query) {
    /// Functions that give one value for each row. Any other may be an aggregate, or `unnest`.
    private static final Pattern ROW_BY_ROW =
            Pattern.compile("\\W+|distance|embed|list_value|array_value|struct_(pack|extract)"
                    + "|round|abs|sqrt|exp|ln|pow(er)?|floor|ceil|least|greatest|left|right|substr(ing)?|lower|upper|trim|len(gth)?"
                    + "|concat(_ws)?|replace|strftime|date_(part|trunc)|year|month|day|json_extract(_string)?");

    private static final Pattern RANDOM = Pattern.compile("random|.*uuid.*|setseed");

    JsonNode modifier(String type) {
        return select.path("modifiers")
                .valueStream()
                .filter(each -> References.is(each, type))
                .findFirst()
                .orElse(MissingNode.getInstance());
    }

    /// Whether each row before the LIMIT comes from one row that has passed the WHERE.
    boolean isRowByRow() {
        return select.path("modifiers")
                        .valueStream()
                        .allMatch(
                                each -> References.is(each, "ORDER_MODIFIER") || References.is(each, "LIMIT_MODIFIER"))
                && select.path("aggregate_handling").asText().equals("STANDARD_HANDLING")
                && Stream.of("group_expressions", "group_sets", "having", "qualify", "sample")
                        .noneMatch(select::has)
                && Stream.of("select_list", "modifiers")
                        .map(select::path)
                        .allMatch(part ->
                                part.findValuesAsText("function_name").stream().allMatch(ROW_BY_ROW.asMatchPredicate())
                                        && !part.findValuesAsText("class").contains("WINDOW"));
    }

    /// Whether running it twice could give other rows.
    boolean isRandom() {
        return select.findValue("sample") != null
                || select.findValuesAsText("function_name").stream().anyMatch(RANDOM.asMatchPredicate());
    }

    /// The limit and the offset together, if both are written out or given as parameters.
    OptionalLong wantedRows() {
        JsonNode limit = modifier("LIMIT_MODIFIER");
        long rows = count(limit.path("limit")) + (limit.has("offset") ? count(limit.path("offset")) : 0);
        return rows > 0 && limit.path("limit_type").asText().equals("ROW_COUNT")
                ? OptionalLong.of(rows)
                : OptionalLong.empty();
    }

    /// Far below zero if it is not known.
    private long count(JsonNode expression) {
        int start = query.start(expression);
        boolean single = expression.path("class").asText().matches("CONSTANT|PARAMETER") && start >= 0;
        return query.literals
                .of(new Tokens.Range(start, start + 1))
                .filter(value -> single && value.isIntegralNumber() && value.canConvertToInt() && value.intValue() >= 0)
                .map(JsonNode::longValue)
                .orElse((long) Integer.MIN_VALUE);
    }

    /// How many rows it needs of a table, if it only takes that table's first ones.
    OptionalLong firstRowsOf(TableUse table) {
        boolean plain = select.path("from_table").equals(table.reference.node())
                && !select.has("where_clause")
                && modifier("ORDER_MODIFIER").isMissingNode()
                && isRowByRow()
                && !isRandom();
        return plain ? wantedRows() : OptionalLong.empty();
    }
}
