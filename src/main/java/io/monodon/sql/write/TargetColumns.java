package io.monodon.sql.write;

import io.monodon.base.ErrorCode;
import io.monodon.iceberg.FromIceberg;
import io.monodon.lance.expr.rules.WriteRestriction;
import io.monodon.lance.query.SystemColumns;
import io.monodon.lance.schema.LanceSchema;
import io.monodon.lance.table.ComputedColumn;
import io.monodon.sql.text.SqlText;
import io.monodon.tables.iceberg.IcebergTable;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.SingleValueParser;
import org.apache.iceberg.Table;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/// The columns of the table that a statement writes.
///
/// @param place the system columns that say where a row lies
/// @param partitions the columns by which new rows are best ordered
record TargetColumns(List<Column> all, List<String> place, List<String> partitions) {
    /// @param fallback the SQL of its default, or null if that is null
    /// @param computed whether the server fills it, so that no value is meant for it by position
    record Column(Field field, @Nullable String fallback, boolean computed) {
        String name() {
            return field.getName();
        }

        Assignment set(Object value) {
            return new Assignment(this, Casts.to(field, value));
        }

        /// @param value an expression, or `DEFAULT`
        Assignment setTo(Cursor value) {
            return set(value.is("DEFAULT") ? Objects.requireNonNullElse(fallback, "NULL") : value.ofOneRow());
        }
    }

    record Assignment(Column column, SqlText value) {}

    static TargetColumns of(LanceSchema schema) {
        Set<String> computed =
                ComputedColumn.of(schema).stream().map(ComputedColumn::name).collect(Collectors.toSet());
        return new TargetColumns(
                schema.toArrow().getFields().stream()
                        .map(field -> new Column(field, null, computed.contains(field.getName())))
                        .toList(),
                List.of(SystemColumns.ROW_ADDRESS),
                List.of());
    }

    static TargetColumns of(IcebergTable open) {
        Table table = open.table();
        WriteRestriction restriction = open.rules().forWriting(table);
        List<Types.NestedField> fields = table.schema().columns().stream()
                .filter(field -> restriction == null || restriction.rows().shows(field.name()))
                .toList();
        List<Field> types = FromIceberg.schema(fields).getFields();
        return new TargetColumns(
                IntStream.range(0, fields.size())
                        .mapToObj(i -> new Column(types.get(i), fallback(fields.get(i)), false))
                        .toList(),
                List.of(MetadataColumns.FILE_PATH.name(), MetadataColumns.ROW_POSITION.name()),
                // A bucket's rows do not lie together in any order of its column.
                table.spec().fields().stream()
                        .filter(field -> field.transform().preservesOrder())
                        .sorted(Comparator.comparing(field -> !field.transform().isIdentity()))
                        .map(field -> table.schema().findColumnName(field.sourceId()))
                        .toList());
    }

    private static @Nullable String fallback(Types.NestedField field) {
        if (field.writeDefault() == null) {
            return null;
        }
        String json = SingleValueParser.toJson(field.type(), field.writeDefault());
        String text = "(CAST('" + json.replace("'", "''") + "' AS JSON) ->> '$')";
        return switch (field.type().typeId()) {
            case BINARY, FIXED -> "unhex" + text;
            case STRUCT, LIST, MAP -> "error('A nested column that has a default must be given a value')";
            default -> text;
        };
    }

    /// The column of a name, in whatever case that is written.
    Column named(String name) {
        return all.stream()
                .filter(column -> column.name().equals(name))
                .findFirst()
                .or(() -> all.stream()
                        .filter(column -> column.name().equalsIgnoreCase(name))
                        .findFirst())
                .orElseThrow(() -> ErrorCode.COLUMN_NOT_FOUND.error("The table has no column '" + name + "'"));
    }

    /// The columns of these names, or without any those that take values by position.
    List<Column> listed(List<String> names, int values) {
        List<Column> columns = names.isEmpty()
                ? all.stream().filter(column -> !column.computed).toList()
                : names.stream().map(this::named).toList();
        if (columns.size() != values) {
            throw ErrorCode.INVALID_INPUT.error("%d values are given for %d columns: %s"
                    .formatted(
                            values,
                            columns.size(),
                            columns.stream().map(Column::name).collect(Collectors.joining(", "))));
        }
        return columns;
    }

    static List<Assignment> distinct(List<Assignment> assignments) {
        var names = new HashSet<String>();
        for (Assignment each : assignments) {
            if (!names.add(each.column.name())) {
                throw ErrorCode.INVALID_INPUT.error("Column '" + each.column.name() + "' is set twice");
            }
        }
        return assignments;
    }

    /// The values of a new row: those that are given, and the defaults of the other columns.
    List<Assignment> forInsert(List<Assignment> given) {
        var row = new ArrayList<>(distinct(given));
        for (Column column : all) {
            if (given.stream().anyMatch(each -> each.column.equals(column))) {
                continue;
            }
            if (column.fallback != null) {
                row.add(column.set(column.fallback));
            } else if (!column.field.isNullable()) {
                throw ErrorCode.INVALID_INPUT.error(
                        "Column '" + column.name() + "' is not nullable, but is given no value");
            }
        }
        // A query has at least one column.
        return row.isEmpty() ? List.of(all.getFirst().set("NULL")) : row;
    }

    /// The positions of those of a new row's values by which such rows are best ordered.
    IntStream order(List<Assignment> row) {
        List<String> names = row.stream().map(each -> each.column.name()).toList();
        return partitions.stream().mapToInt(names::indexOf).filter(position -> position >= 0);
    }

    static Schema schemaOf(List<Assignment> assignments) {
        return new Schema(assignments.stream().map(each -> each.column.field).toList());
    }

    /// Reads `a = 1, (b, c) = (2, 3)`.
    List<Assignment> assignments(Cursor clause) {
        if (clause.isEmpty()) {
            throw clause.mistake("A column to set is expected here");
        }
        var assignments = new ArrayList<Assignment>();
        for (Cursor item : clause.split()) {
            List<String> names = item.names();
            boolean several = !names.isEmpty();
            names = several ? names : List.of(item.identifier());
            if (item.isAt(".")) {
                throw item.mistake("SET takes a column's name alone. To change a struct's member, use struct_update");
            }
            item.expect("=");
            if (several) {
                item.accept("ROW");
                assignments.addAll(pair(names, item.brackets().split()));
                item.expectEnd();
            } else {
                assignments.addAll(pair(names, List.of(item)));
            }
        }
        return distinct(assignments);
    }

    List<Assignment> pair(List<String> names, List<Cursor> values) {
        List<Column> columns = listed(names, values.size());
        return IntStream.range(0, values.size())
                .mapToObj(i -> columns.get(i).setTo(values.get(i)))
                .toList();
    }
}
