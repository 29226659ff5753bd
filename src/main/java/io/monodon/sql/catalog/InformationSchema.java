package io.monodon.sql.catalog;

import io.monodon.arrow.BatchStream;
import io.monodon.arrow.Fields;
import io.monodon.arrow.value.Types;
import io.monodon.base.Execution;
import io.monodon.lance.expr.Sql;
import io.monodon.lance.expr.eval.Expr;
import io.monodon.model.Caller;
import io.monodon.model.Kind;
import io.monodon.model.Name;
import io.monodon.sql.pool.Source;
import jakarta.inject.Singleton;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/// The tables of `information_schema`. A namespace of any depth is a schema, named by its id, and is in no catalog.
@Singleton
public record InformationSchema(VisibleNames names, Descriptions descriptions) {
    private static final String SCHEMA = "table_schema";
    private static final String TABLE = "table_name";
    private static final Schema SCHEMATA = RowStreams.texts("catalog_name", "schema_name");
    private static final Schema TABLES = RowStreams.texts("table_catalog", SCHEMA, TABLE, "table_type", "table_format");
    private static final Schema VIEWS = RowStreams.texts("table_catalog", SCHEMA, TABLE, "view_definition");
    private static final Schema COLUMNS = Fields.rewrite(
            RowStreams.texts(
                    "table_catalog",
                    SCHEMA,
                    TABLE,
                    "column_name",
                    "ordinal_position",
                    "column_default",
                    "is_nullable",
                    "data_type"),
            field -> field.getName().equals("ordinal_position") ? Fields.withType(field, Types.INT.getType()) : field);

    /// The table that a name stands for as it is written, in any case of letters.
    public Optional<Source> find(Caller caller, Name written) {
        if (written.parts().size() != 2 || !written.parts().getFirst().equalsIgnoreCase("information_schema")) {
            return Optional.empty();
        }
        return Optional.ofNullable(
                switch (written.last().toLowerCase(Locale.ROOT)) {
                    case "schemata" ->
                        new Listing(
                                SCHEMATA,
                                (hint, execution) -> names.namespaces(
                                                caller, NameFilter.of(hint, "schema_name", execution), execution)
                                        .map(namespace -> Arrays.asList(
                                                null, namespace.name().id())));
                    case "tables" ->
                        new Listing(
                                TABLES,
                                (hint, execution) -> tables(caller, hint, execution)
                                        .map(table -> row(
                                                table,
                                                table.type() == TableType.TABLE
                                                        ? "BASE TABLE"
                                                        : table.type().label(),
                                                table.kind() == Kind.LANCE_TABLE ? "lance" : "iceberg")));
                    case "views" ->
                        new Listing(
                                VIEWS,
                                (hint, execution) -> tables(caller, hint, execution)
                                        .filter(table -> table.type() == TableType.VIEW)
                                        .map(view -> row(
                                                view,
                                                descriptions
                                                        .ifKnown(caller, view.name(), execution, descriptions::view)
                                                        .map(Descriptions.View::query)
                                                        .orElse(null))));
                    case "columns" ->
                        new Listing(
                                COLUMNS,
                                (hint, execution) -> RowStreams.flatten(
                                        tables(caller, hint, execution),
                                        table -> columns(
                                                table, descriptions.columnsIfKnown(caller, table.name(), execution))));
                    default -> null;
                });
    }

    private Stream<VisibleNames.Table> tables(Caller caller, @Nullable Expr hint, Execution execution) {
        return names.tables(
                caller, NameFilter.of(hint, SCHEMA, execution), NameFilter.of(hint, TABLE, execution), execution);
    }

    private static Stream<List<?>> columns(VisibleNames.Table table, List<Field> columns) {
        return IntStream.range(0, columns.size()).mapToObj(i -> {
            Field column = columns.get(i);
            return row(
                    table, column.getName(), i + 1L, null, column.isNullable() ? "YES" : "NO", SqlTypes.nameOf(column));
        });
    }

    private static List<?> row(VisibleNames.Table table, @Nullable Object... rest) {
        return Stream.concat(
                        Stream.of(null, table.name().parent().id(), table.name().last()), Stream.of(rest))
                .toList();
    }

    private record Listing(Schema schema, BiFunction<@Nullable Expr, Execution, Stream<List<?>>> rows)
            implements Source {
        private static final long GUESSED_ROWS = 1000;

        @Override
        public long estimatedRows() {
            return GUESSED_ROWS;
        }

        @Override
        public BatchStream scan(List<String> columns, @Nullable String hint, Execution execution) {
            List<Field> fields = columns.stream().map(schema::findField).toList();
            List<Integer> positions =
                    fields.stream().map(schema.getFields()::indexOf).toList();
            return RowStreams.of(
                    new Schema(fields),
                    rows.apply(hint == null ? null : Sql.filter(hint, schema), execution)
                            .map(row -> positions.stream().map(row::get).toList()),
                    execution);
        }

        @Override
        public String explain(@Nullable String hint, Execution execution) {
            return hint == null ? "List" : "List: filter=" + hint;
        }
    }
}
