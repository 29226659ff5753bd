package io.monodon.sql.text;

import com.fasterxml.jackson.databind.JsonNode;
import io.monodon.base.ErrorCode;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// A value that is given beside a statement. It reaches DuckDB as a text, and never as part of the SQL.
///
/// @param value as the search API writes values in JSON
/// @param sqlType DuckDB's name for its type; null for a text that takes whatever type its place needs
public record Parameter(JsonNode value, @Nullable String sqlType) {
    /// A value with the type that its JSON suggests.
    public static Parameter of(JsonNode value) {
        return new Parameter(value, value.isTextual() || value.isNull() ? null : typeOf(value));
    }

    private static String typeOf(JsonNode value) {
        if (value.isArray()) {
            List<String> types = value.valueStream()
                    .filter(item -> !item.isNull())
                    .map(Parameter::typeOf)
                    .distinct()
                    .toList();
            if (types.size() > 1 && !Set.of("BIGINT", "DOUBLE").containsAll(types)) {
                throw ErrorCode.INVALID_INPUT.error("A list in a parameter must hold values of one type");
            }
            return (types.size() > 1 ? "DOUBLE" : types.isEmpty() ? "VARCHAR" : types.getFirst()) + "[]";
        }
        if (value.isIntegralNumber()) {
            return value.canConvertToLong() ? "BIGINT" : "HUGEINT";
        }
        return value.isNumber() ? "DOUBLE" : value.isBoolean() ? "BOOLEAN" : value.isObject() ? "JSON" : "VARCHAR";
    }

    /// What DuckDB is given for it.
    public String text() {
        return value.isContainerNode() ? value.toString() : value.asText();
    }

    /// The SQL that makes the value of that text.
    public String sql(String placeholder) {
        if (value.isNull() || sqlType == null) {
            return !value.isNull() ? placeholder : sqlType == null ? "NULL" : "CAST(NULL AS " + sqlType + ")";
        }
        if (sqlType.equals("BLOB")) {
            return "from_base64(" + placeholder + ")";
        }
        boolean plain = !value.isContainerNode()
                || (value.isArray() && value.valueStream().allMatch(JsonNode::isNumber));
        return "CAST(" + (plain ? placeholder : "CAST(" + placeholder + " AS JSON)") + " AS " + sqlType + ")";
    }
}
