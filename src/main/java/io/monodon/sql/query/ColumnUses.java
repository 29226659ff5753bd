package io.monodon.sql.query;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.monodon.model.Name;
import io.monodon.sql.query.References.Reference;
import io.monodon.sql.text.Tokens;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.apache.arrow.vector.types.pojo.Field;
import org.jspecify.annotations.Nullable;

/// Ties a query's column names to its tables, as far as the planner needs that before DuckDB binds them.
///
/// @param everywhere those of the whole statement, with its views
record ColumnUses(ParsedQuery query, List<TableUse> uses, List<TableUse> everywhere) {
    /// The system columns that the table's SELECT names. This keeps them out of its `*`.
    List<Field> systemColumnsOf(TableUse use) {
        JsonNode select = use.reference.selects().isEmpty()
                ? null
                : use.reference.selects().getLast();
        List<Field> named = requireNonNull(use.snapshot).systemColumns().stream()
                .filter(field ->
                        use.columns().noneMatch(own -> own.field().getName().equalsIgnoreCase(field.getName())))
                .filter(field -> query.references.columns.stream().anyMatch(column -> isOf(use, field, column, select)))
                .toList();
        if (select != null && !named.isEmpty()) {
            if (select.path("from_table").findValuesAsText("ref_type").contains("NATURAL")) {
                throw query.tokens.mistake(
                        "A NATURAL join would match on " + named.getFirst().getName() + " too; use USING",
                        use.name.from());
            }
            select.path("select_list").forEach(item -> exclude(item, use, named));
        }
        return named;
    }

    @SuppressWarnings("ReferenceEquality") // Two SELECTs can be alike.
    private static boolean isOf(TableUse use, Field field, Reference column, @Nullable JsonNode select) {
        List<String> path = References.columnPath(column.node());
        return path.getLast().equalsIgnoreCase(field.getName())
                && (path.size() == 1
                        || path.get(path.size() - 2).equalsIgnoreCase(use.alias())
                        || new Name(path).parent().equals(use.written))
                && column.selects().stream().anyMatch(each -> each == select);
    }

    private void exclude(JsonNode item, TableUse use, List<Field> system) {
        int start = query.start(item);
        if (!References.is(item, "STAR")
                || start < 0
                || item.path("columns").asBoolean()
                || !item.path("relation_name").asText(use.alias()).equalsIgnoreCase(use.alias())) {
            return;
        }
        int star = query.tokens.find(new Tokens.Range(start, query.tokens.size()), "*");
        String names = system.stream()
                .map(field -> Tokens.quote(Name.of(use.alias(), field.getName())))
                .collect(Collectors.joining(", "));
        // The list is open while an edit or the user has begun one.
        boolean own = query.tokens.are(star + 1, "EXCLUDE", "(");
        var place = own ? new Tokens.Range(star + 2, star + 3) : new Tokens.Range(star, star + 1);
        String before = query.edits.render(place).toString().strip();
        if (own) {
            query.edits.replace(place, before, names, ", ");
        } else if (!query.tokens.get(star + 1).is("EXCLUDE")) {
            query.edits.replace(
                    place,
                    before.equals("*") ? "* EXCLUDE (" : before.substring(0, before.length() - 1) + ", ",
                    names,
                    ")");
        }
    }

    /// The column of a table in the same SELECT that an expression is.
    @SuppressWarnings("ReferenceEquality") // Two SELECTs can be alike.
    Optional<TableColumn> own(JsonNode expression, List<JsonNode> selects) {
        List<TableColumn> found = uses.stream()
                .filter(use -> !selects.isEmpty()
                        && !use.reference.selects().isEmpty()
                        && use.reference.selects().getLast() == selects.getLast()
                        && !use.reference.node().has("column_name_alias"))
                .flatMap(use -> use.column(expression).stream())
                .toList();
        return found.size() == 1 ? Optional.of(found.getFirst()) : Optional.empty();
    }

    /// As [#own], or else the columns of that name in any table, from which it may have come through a subquery.
    List<TableColumn> likely(JsonNode expression, List<JsonNode> selects) {
        List<String> path = References.columnPath(expression);
        if (path.isEmpty()) {
            return List.of();
        }
        ObjectNode bare = JsonNodeFactory.instance.objectNode();
        bare.putArray("column_names").add(path.getLast());
        return own(expression, selects)
                .map(List::of)
                .orElseGet(() -> everywhere.stream()
                        .flatMap(use -> use.column(bare).stream())
                        .toList());
    }
}
