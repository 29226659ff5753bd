package io.monodon.sql.query;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import io.monodon.access.Permit;
import io.monodon.arrow.Fields;
import io.monodon.base.ErrorCode;
import io.monodon.lance.table.ComputedColumn;
import io.monodon.models.EmbeddingModels;
import io.monodon.sql.text.Tokens;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/// Finds the columns of a result that are a table's, unchanged, or a call of `embed`. DuckDB knows nothing of blobs
/// and models, so a table that is made from the result takes those from here. In doubt a column has no origin.
record ColumnOrigins(Planner.Part part, EmbeddingModels models) {
    /// Metadata that speaks of a column's place in its table, and not of its values.
    private static final List<String> OF_THE_TABLE =
            List.of(ComputedColumn.KEY, "lance-schema:", "monodon:view-", "PARQUET:");

    /// @param table what the query calls the table that has it, or nothing
    private record Column(
            String table, String name, @Nullable Origin origin) {}

    /// @param tables the places in the query whose column it is; none if that is not one of them in every row
    private record Origin(Field field, Set<TableUse> tables) {
        /// Of a column on which a join has matched, so that both have its value.
        Origin and(Origin other) {
            return new Origin(
                    field, Stream.concat(tables.stream(), other.tables.stream()).collect(Collectors.toSet()));
        }
    }

    /// The columns of a result that are a table's own, under their names. Empty if any column is computed, or may hold
    /// that table's values in another way.
    Optional<List<String>> copiedFrom(UUID table, List<String> names) {
        List<Column> columns = columns();
        var copied = new ArrayList<String>();
        var places = new HashSet<TableUse>();
        for (String name : names) {
            Origin origin = find(columns, "", name).orElse(null);
            if (origin == null || origin.tables.isEmpty()) {
                return Optional.empty();
            }
            List<TableUse> own = origin.tables.stream()
                    .filter(use -> use.relation instanceof Relations.Stored(Permit permit)
                            && permit.entry().id().equals(table))
                    .toList();
            places.addAll(own);
            if (places.size() > 1 || (!own.isEmpty() && !origin.field.getName().equals(name))) {
                return Optional.empty();
            }
            own.forEach(_ -> copied.add(name));
        }
        return Optional.of(copied);
    }

    /// A result's schema, with the type and metadata of each column's origin.
    Schema of(Schema result) {
        List<Column> columns = columns();
        return new Schema(result.getFields().stream()
                .map(field -> find(columns, "", field.getName())
                        .map(origin -> copy(origin.field, field.getName()))
                        .orElseGet(() -> typed(field)))
                .toList());
    }

    /// A column of the null type could never hold a value.
    private static Field typed(Field column) {
        return Fields.rewrite(column, field -> {
            if (field.getType() instanceof ArrowType.Null) {
                throw ErrorCode.INVALID_INPUT.error("Column '" + column.getName()
                        + "' has a NULL or an empty list that does not tell its type; cast it, as in NULL::VARCHAR");
            }
            return field;
        });
    }

    private static Field copy(Field origin, String name) {
        Field plain = Fields.rewrite(origin, field -> {
            var metadata = new HashMap<>(field.getMetadata());
            metadata.keySet().removeIf(key -> OF_THE_TABLE.stream().anyMatch(key::startsWith));
            return new Field(
                    field.getName(),
                    new FieldType(field.isNullable(), field.getType(), field.getDictionary(), metadata),
                    field.getChildren());
        });
        return Fields.withNullability(Fields.named(plain, name), true);
    }

    private List<Column> columns() {
        return query(part.query().root, Map.of());
    }

    /// @param outer the columns of the WITH queries around it, by their names in lower case
    private List<Column> query(JsonNode node, Map<String, List<Column>> outer) {
        var ctes = new HashMap<>(outer);
        for (JsonNode cte : node.at("/cte_map/map")) {
            ctes.put(
                    cte.path("key").asText().toLowerCase(Locale.ROOT),
                    as("", cte.at("/value/aliases"), query(cte.at("/value/query_node"), ctes)));
        }
        if (References.is(node, "SET_OPERATION_NODE")) {
            return node.path("children")
                    .valueStream()
                    .map(child -> query(child, ctes))
                    .reduce(ColumnOrigins::shared)
                    .orElse(List.of());
        }
        List<Column> from = from(node.path("from_table"), ctes);
        var columns = new ArrayList<Column>();
        for (JsonNode item : node.path("select_list")) {
            if (References.is(item, "STAR")) {
                columns.addAll(star(item, from));
            } else {
                List<String> path = References.columnPath(item);
                columns.add(new Column(
                        "", item.path("alias").asText(path.isEmpty() ? "" : path.getLast()), origin(item, from)));
            }
        }
        return columns;
    }

    private static List<Column> shared(List<Column> first, List<Column> second) {
        return IntStream.range(0, first.size())
                .mapToObj(i -> new Column(
                        "", first.get(i).name, i < second.size() ? shared(first.get(i), second.get(i)) : null))
                .toList();
    }

    private static @Nullable Origin shared(Column first, Column second) {
        return first.name.equals(second.name)
                        && first.origin != null
                        && second.origin != null
                        && first.origin.field.equals(second.origin.field)
                ? new Origin(first.origin.field, Set.of())
                : null;
    }

    @SuppressWarnings("ReferenceEquality") // Two tables can be alike.
    private List<Column> from(JsonNode table, Map<String, List<Column>> ctes) {
        JsonNode renames = table.path("column_name_alias");
        TableUse use = part.uses().stream()
                .filter(each -> each.reference.node() == table)
                .findFirst()
                .orElse(null);
        if (use != null) {
            return as(use.alias(), renames, columnsOf(use));
        }
        return switch (table.path("type").asText()) {
            case "BASE_TABLE" -> {
                String name = table.path("table_name").asText();
                yield as(
                        table.path("alias").asText(name),
                        renames,
                        ctes.getOrDefault(name.toLowerCase(Locale.ROOT), List.of()));
            }
            case "SUBQUERY" -> as(table.path("alias").asText(), renames, query(table.at("/subquery/node"), ctes));
            case "JOIN" -> joined(table, ctes);
            default -> List.of();
        };
    }

    private List<Column> columnsOf(TableUse use) {
        Planner.Part view = part.views().get(use);
        if (view != null) {
            return new ColumnOrigins(view, models).columns();
        }
        return use.snapshot == null
                ? List.of()
                : use.snapshot.schema().getFields().stream()
                        .map(field -> new Column(
                                "",
                                field.getName(),
                                new Origin(
                                        field,
                                        requireNonNull(use.snapshot).isMasked(field.getName())
                                                ? Set.of()
                                                : Set.of(use))))
                        .toList();
    }

    /// An outer join may take a column that both sides have from either.
    private List<Column> joined(JsonNode join, Map<String, List<Column>> ctes) {
        String type = join.path("join_type").asText();
        List<Column> left = from(join.path("left"), ctes);
        if (type.equals("SEMI") || type.equals("ANTI")) {
            return left;
        }
        return Stream.concat(left.stream(), from(join.path("right"), ctes).stream())
                .map(column ->
                        (!type.equals("INNER") || join.path("ref_type").asText().equals("ASOF"))
                                        && has(join.path("using_columns"), column.name)
                                ? new Column(column.table, column.name, null)
                                : column)
                .toList();
    }

    private static List<Column> as(String table, JsonNode names, List<Column> columns) {
        return IntStream.range(0, columns.size())
                .mapToObj(i -> new Column(table, names.path(i).asText(columns.get(i).name), columns.get(i).origin))
                .toList();
    }

    private List<Column> star(JsonNode star, List<Column> from) {
        if (star.path("columns").asBoolean() || star.has("expr")) {
            return List.of();
        }
        var columns = new ArrayList<Column>();
        for (Column column : from) {
            if (!star.path("relation_name").asText(column.table).equalsIgnoreCase(column.table)
                    || has(star.path("exclude_list"), column.name)
                    || star.path("qualified_exclude_list").valueStream().anyMatch(key -> names(key, column))) {
                continue;
            }
            String name = column.name;
            Origin origin = column.origin;
            for (JsonNode replacement : star.path("replace_list")) {
                origin = replacement.path("key").asText().equalsIgnoreCase(name)
                        ? origin(replacement.path("value"), from)
                        : origin;
            }
            for (JsonNode rename : star.path("rename_list")) {
                name = names(rename.path("key"), column) ? rename.path("value").asText() : name;
            }
            columns.add(new Column("", name, origin));
        }
        return columns;
    }

    private static boolean has(JsonNode names, String name) {
        return names.valueStream().anyMatch(each -> each.asText().equalsIgnoreCase(name));
    }

    private static boolean names(JsonNode key, Column column) {
        return key.path("column").asText().equalsIgnoreCase(column.name)
                && key.path("table").asText(column.table).equalsIgnoreCase(column.table);
    }

    private @Nullable Origin origin(JsonNode expression, List<Column> from) {
        if (References.functionName(expression).equals("embed")) {
            int model = part.query().start(expression.at("/arguments/1/expression"));
            return part.query()
                    .literals
                    .of(new Tokens.Range(model, model + 1))
                    .filter(_ ->
                            model >= 0 && part.query().tokens.get(model + 1).is(")"))
                    .map(name -> new Origin(models.column("", name.asText()), Set.of()))
                    .orElse(null);
        }
        List<String> path = References.columnPath(expression);
        return path.isEmpty()
                ? null
                : find(from, path.size() > 1 ? path.get(path.size() - 2) : "", path.getLast())
                        .orElse(null);
    }

    /// The origin that all the columns of a name have.
    private static Optional<Origin> find(List<Column> columns, String table, String name) {
        List<Optional<Origin>> origins = columns.stream()
                .filter(column ->
                        column.name.equalsIgnoreCase(name) && (table.isEmpty() || column.table.equalsIgnoreCase(table)))
                .map(column -> Optional.ofNullable(column.origin))
                .toList();
        return origins.stream()
                                .map(origin -> origin.map(Origin::field))
                                .distinct()
                                .count()
                        == 1
                ? origins.stream().flatMap(Optional::stream).reduce(Origin::and)
                : Optional.empty();
    }
}
