package io.monodon.lance.expr.rules;

import io.monodon.arrow.Fields;
import io.monodon.base.ErrorCode;
import io.monodon.lance.expr.Sql;
import io.monodon.lance.expr.eval.Expr;
import io.monodon.lance.expr.functions.ColumnNames;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/// A rule that fits a version of a table.
///
/// @param filter null for all rows
/// @param clear the columns that it shows as they are
/// @param masks the expressions that it shows in place of others
record BoundRule(RowRule rule, @Nullable Expr filter, Set<String> clear, Map<String, Expr> masks) {
    /// Fails with `INVALID_INPUT` or `COLUMN_NOT_FOUND` if the rule does not fit.
    static BoundRule of(RowRule rule, RuledTable table) {
        Schema scope = table.withoutBlobs();
        var masks = new HashMap<String, Expr>();
        rule.eachMask().forEach((name, sql) -> masks.put(name, mask(sql, column(name, table), table)));
        var clear = new HashSet<String>();
        if (rule.columns() == null) {
            table.schema().getFields().forEach(field -> clear.add(field.getName()));
            clear.removeAll(masks.keySet());
            // An embedding or a hash gives its input away, so such a column is shown only where a rule names it.
            for (boolean removed = true; removed; ) {
                removed = clear.removeIf(
                        name -> !clear.containsAll(table.computed().getOrDefault(name, List.of())));
            }
        } else {
            rule.columns().forEach(name -> clear.add(column(name, table).getName()));
            clear.removeAll(masks.keySet());
        }
        return new BoundRule(rule, rule.filter() == null ? null : Sql.filter(rule.filter(), scope), clear, masks);
    }

    private static Field column(String name, RuledTable table) {
        return table.schema().getFields().stream()
                .filter(field -> field.getName().equals(name))
                .findFirst()
                .orElseThrow(() -> ColumnNames.notFound(name, table.schema().getFields()));
    }

    private static Expr mask(String sql, Field column, RuledTable table) {
        if (Sql.value(sql, table.withoutBlobs()) instanceof Expr.Constant constant && constant.value() == null) {
            return constant;
        }
        if (table.blobs().contains(column.getName())) {
            throw ErrorCode.INVALID_INPUT.error("The mask of the blob column '" + column.getName() + "' must be NULL");
        }
        return Sql.assigned(sql, table.withoutBlobs(), Fields.withNullability(column, true));
    }

    boolean shows(String column) {
        return clear.contains(column) || masks.containsKey(column);
    }

    Stream<String> filterInputs() {
        return Expr.columnNames(filter);
    }

    Stream<String> maskInputs() {
        return masks.values().stream().flatMap(Expr::columnNames);
    }

    /// A rule goes by names. In an earlier version a name may stand for a column that is now called otherwise, and
    /// that the rule was not meant to show or to test.
    void checkNames(RuledTable version, BoundRule now, RuledTable current) {
        Set<String> tested = Stream.concat(filterInputs(), maskInputs()).collect(Collectors.toSet());
        version.names().forEach((id, name) -> {
            String renamed = current.names().getOrDefault(id, name);
            if (!renamed.equals(name)
                    && (tested.contains(name) || (clear.contains(name) && !now.clear.contains(renamed)))) {
                throw ErrorCode.INVALID_INPUT.error(
                        "That version's column '" + name + "' has since been renamed to '" + renamed + "'");
            }
        });
    }
}
