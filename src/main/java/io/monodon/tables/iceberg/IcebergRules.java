package io.monodon.tables.iceberg;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.monodon.access.Permit;
import io.monodon.base.Digests;
import io.monodon.iceberg.FromIceberg;
import io.monodon.lance.expr.rules.Restriction;
import io.monodon.lance.expr.rules.RowRule;
import io.monodon.lance.expr.rules.RuledTable;
import io.monodon.lance.expr.rules.WriteRestriction;
import io.monodon.model.Privilege;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.iceberg.Table;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/// Fits a caller's row rules to the schemas of an Iceberg table.
///
/// @param reading none if the caller reads the whole table
/// @param writing none if the caller writes the whole table, or nothing
public record IcebergRules(List<RowRule> reading, List<RowRule> writing) {
    static final IcebergRules NONE = new IcebergRules(List.of(), List.of());

    public static IcebergRules of(Permit permit) {
        return new IcebergRules(permit.rules(Privilege.READ), permit.rules(Privilege.WRITE));
    }

    /// Null if the caller may read the whole table.
    ///
    /// @param columns those of the snapshot that is read
    public @Nullable Restriction forReading(List<Types.NestedField> columns, Table table) {
        return reading.isEmpty() ? null : Restriction.of(reading, columnsOf(columns), current(table));
    }

    /// Null if the caller may write the whole table.
    public @Nullable WriteRestriction forWriting(Table table) {
        return writing.isEmpty() ? null : WriteRestriction.of(writing, reading, current(table), current(table));
    }

    /// The table's columns that the caller may see.
    public List<Types.NestedField> shown(Table table) {
        return shown(table.schema().columns(), forReading(table.schema().columns(), table));
    }

    public static List<Types.NestedField> shown(List<Types.NestedField> columns, @Nullable Restriction restriction) {
        return restriction == null
                ? columns
                : columns.stream()
                        .filter(column -> restriction.shows(column.name()))
                        .map(column -> restriction.isClear(column.name()) ? column : masked(column))
                        .toList();
    }

    /// Without its defaults, which are the values of some rows.
    private static Types.NestedField masked(Types.NestedField column) {
        return Types.NestedField.optional(column.fieldId(), column.name(), column.type(), column.doc());
    }

    /// A data file's `_file` for the caller. A path spells out the file's partition, which may be of a hidden column.
    public String nameOf(String file) {
        return reading.isEmpty() ? file : disguised(file);
    }

    public static String disguised(String file) {
        return HexFormat.of().formatHex(Digests.sha256().digest(file.getBytes(UTF_8)));
    }

    public static RuledTable current(Table table) {
        return columnsOf(table.schema().columns());
    }

    private static RuledTable columnsOf(List<Types.NestedField> columns) {
        return new RuledTable(
                FromIceberg.schema(columns),
                columns.stream().collect(Collectors.toMap(Types.NestedField::fieldId, Types.NestedField::name)),
                Set.of(),
                Map.of());
    }
}
