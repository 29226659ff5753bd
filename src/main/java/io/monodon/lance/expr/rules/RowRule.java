package io.monodon.lance.expr.rules;

import io.monodon.base.ErrorCode;
import io.monodon.lance.expr.parse.Parser;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// The rows and columns to which a grant is limited.
///
/// @param filter null for all rows
/// @param columns top-level ones; null for all
/// @param masks for some of those columns, the expression that is shown in place of the value
public record RowRule(
        @Nullable String filter,
        @Nullable List<String> columns,
        @Nullable Map<String, String> masks) {
    public RowRule {
        columns = columns == null ? null : List.copyOf(columns);
        masks = masks == null || masks.isEmpty() ? null : Collections.unmodifiableMap(new TreeMap<>(masks));
    }

    public boolean limitsNothing() {
        return filter == null && columns == null && masks == null;
    }

    /// Fails at a mistake that shows without a table.
    public void check() {
        if (columns != null && columns.isEmpty()) {
            throw ErrorCode.INVALID_INPUT.error("'columns' must name at least one column; leave it out for all");
        }
        for (String masked : eachMask().keySet()) {
            if (columns != null && !columns.contains(masked)) {
                throw ErrorCode.INVALID_INPUT.error("Column '" + masked + "' has a mask, but is not among 'columns'");
            }
        }
        forCaller(CallerValues.NOBODY).expressions().forEach(Parser::parse);
    }

    /// The rule with the caller's values in place of the functions that stand for them.
    public RowRule forCaller(CallerValues caller) {
        return new RowRule(
                filter == null ? null : caller.fillIn(filter),
                columns,
                eachMask().entrySet().stream()
                        .collect(Collectors.toMap(Map.Entry::getKey, mask -> caller.fillIn(mask.getValue()))));
    }

    Map<String, String> eachMask() {
        return Objects.requireNonNullElse(masks, Map.of());
    }

    private Stream<String> expressions() {
        return Stream.concat(Stream.ofNullable(filter), eachMask().values().stream());
    }
}
