package io.monodon.lance.dataset.edit;

import static java.util.Objects.requireNonNull;

import io.monodon.arrow.Batch;
import io.monodon.base.ErrorCode;
import io.monodon.base.Execution;
import io.monodon.lance.dataset.Dataset;
import io.monodon.lance.expr.Sql;
import io.monodon.lance.expr.eval.Expr;
import io.monodon.lance.query.Lookups;
import io.monodon.lance.query.Queries;
import io.monodon.lance.query.RowSource;
import io.monodon.lance.query.SystemColumns;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/// Sets columns to SQL expressions in the rows that a filter keeps. Every expression sees the row as it was.
public final class Updates {
    private Updates() {}

    /// @param assignments each column's name and its expression
    /// @param filter null for every row
    public static ChangedRows run(
            Dataset dataset,
            List<Map.Entry<String, String>> assignments,
            @Nullable String filter,
            Execution execution) {
        if (assignments.isEmpty()) {
            throw ErrorCode.INVALID_INPUT.error("An update needs at least one column to set");
        }
        return Attempt.commit(dataset, execution, (read, attempt) -> {
            Schema scope = SystemColumns.with(read);
            Schema table = read.schema().toArrow();
            Map<String, Expr> assigned = bind(assignments, table, scope);
            List<Field> fields = table.getFields().stream()
                    .filter(field -> assigned.containsKey(field.getName()))
                    .toList();
            List<Expr> values = fields.stream()
                    .map(field -> requireNonNull(assigned.get(field.getName())))
                    .toList();
            try (var edits = new RowEdits(read, attempt, execution)) {
                edits.checkUpdate(assigned.keySet());
                try (RowSource rows = Queries.where(read, filter, execution);
                        var lookups = new Lookups(rows::next, values, read, execution)) {
                    lookups.forEach(lookup -> {
                        try (Batch batch = lookup.input().batch(values, fields, execution.allocator())) {
                            edits.set(lookup.hits().addresses(), batch);
                        }
                    });
                }
                return edits.asUpdate(assigned.keySet(), false);
            }
        });
    }

    private static Map<String, Expr> bind(List<Map.Entry<String, String>> assignments, Schema table, Schema scope) {
        var assigned = new HashMap<String, Expr>();
        for (Map.Entry<String, String> assignment : assignments) {
            Expr.Column target = Sql.column(assignment.getKey(), table);
            String name = target.path().getFirst();
            if (target.path().size() > 1) {
                throw ErrorCode.INVALID_INPUT.error(
                        "'" + assignment.getKey() + "' is a member of a struct; set all of '" + name + "' instead");
            }
            if (assigned.put(name, Sql.assigned(assignment.getValue(), scope, target.type())) != null) {
                throw ErrorCode.INVALID_INPUT.error("The update sets column '" + name + "' twice");
            }
        }
        return assigned;
    }
}
