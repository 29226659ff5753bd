package io.monodon.lance.query;

import io.monodon.arrow.Fields;
import io.monodon.arrow.ipc.Ipc;
import io.monodon.base.ErrorCode;
import io.monodon.base.MonodonException;
import io.monodon.lance.expr.Sql;
import io.monodon.lance.expr.eval.Expr;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;

/// The columns of a query's result, in upstream's order: those selected, then `_distance` or `_score`, then `_rowid`.
final class Outputs {
    private final Map<String, Expr> values = new LinkedHashMap<>();
    private final Map<String, String> metadata;

    Outputs(Query query, Schema table, Schema scope) {
        metadata = table.getCustomMetadata();
        Field measure = SystemColumns.measureOf(query);
        for (Query.Projection projection :
                Objects.requireNonNullElse(query.projections(), List.of(new Query.Projection("*", null)))) {
            if (projection.sql() != null && !projection.sql().equals("*")) {
                add(projection.name(), Sql.value(projection.sql(), scope));
            } else if (projection.name().equals("*")) {
                table.getFields().stream()
                        .filter(field -> measure == null || !field.getName().equals(measure.getName()))
                        .forEach(field -> add(field.getName(), new Expr.Column(field)));
            } else {
                add(projection.name(), Sql.column(projection.name(), scope));
            }
        }
        if (measure != null) {
            values.putIfAbsent(measure.getName(), Sql.column(measure.getName(), scope));
        }
        if (query.withRowId()) {
            values.remove(SystemColumns.ROW_ID);
            add(SystemColumns.ROW_ID, Sql.column(SystemColumns.ROW_ID, scope));
        }
    }

    private void add(String name, Expr value) {
        if (values.size() == Ipc.MAX_FIELDS) {
            throw ErrorCode.LIMIT_EXCEEDED.error("The result passes the limit of " + Ipc.MAX_FIELDS + " columns");
        }
        if (values.put(name, value) != null) {
            throw twice(name);
        }
    }

    private static MonodonException twice(String name) {
        return ErrorCode.INVALID_INPUT.error("The result would have two columns named '" + name + "'");
    }

    List<Expr> values() {
        return List.copyOf(values.values());
    }

    /// With `numbered`, `query_index` comes before the values.
    Schema schema(boolean numbered) {
        var fields = new ArrayList<Field>();
        if (numbered) {
            if (values.containsKey(SystemColumns.QUERY_INDEX.getName())) {
                throw twice(SystemColumns.QUERY_INDEX.getName());
            }
            fields.add(SystemColumns.QUERY_INDEX);
        }
        values.forEach((name, value) -> fields.add(Fields.named(value.type(), name)));
        return new Schema(fields, metadata);
    }
}
