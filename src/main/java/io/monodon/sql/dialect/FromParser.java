package io.monodon.sql.dialect;

import static io.monodon.sql.dialect.Untranslatable.refuseIf;

import io.monodon.sql.dialect.Columns.Column;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Reads the tables and joins of a `FROM` clause.
///
/// @param outer the columns of the query around this one
record FromParser(
        QueryParser queries,
        Cursor cursor,
        Operators operators,
        @Nullable Columns outer) {
    record Relation(String sql, List<Column> columns) {}

    Relation joins() {
        Relation left = relation();
        for (boolean afterComma = false; ; ) {
            String written = cursor.takeAny(
                    ",",
                    "CROSS JOIN",
                    "JOIN",
                    "INNER JOIN",
                    "LEFT JOIN",
                    "LEFT OUTER JOIN",
                    "RIGHT JOIN",
                    "RIGHT OUTER JOIN",
                    "FULL JOIN",
                    "FULL OUTER JOIN",
                    "LEFT SEMI JOIN",
                    "LEFT ANTI JOIN");
            if (written.isEmpty()) {
                return left;
            }
            // Trino joins what follows a comma first, and Spark what precedes it.
            refuseIf(afterComma && written.matches("(RIGHT|FULL).*"), written + " after a comma");
            afterComma |= written.equals(",");
            Relation right = relation();
            refuseIf(afterComma && cursor.sees("USING"), "USING after a comma");
            left = join(
                    left, written.equals(",") ? "CROSS JOIN" : written.replaceFirst("LEFT (?=SEMI|ANTI)", ""), right);
        }
    }

    private Relation join(Relation left, String kind, Relation right) {
        List<Column> both =
                Stream.concat(left.columns.stream(), right.columns.stream()).toList();
        String sql = left.sql + " " + kind + " " + right.sql;
        boolean filters = kind.matches("(SEMI|ANTI).*");
        if (kind.equals("CROSS JOIN")) {
            return new Relation(sql, both);
        }
        if (!filters && cursor.take("USING")) {
            return using(sql, kind, left, right);
        }
        cursor.expect("ON");
        Term condition = Operators.require(
                Coercions.BOOLEAN,
                queries.expressions(new Columns(both, List.of(), outer)).expression(),
                "ON");
        return new Relation(sql + " ON " + condition, filters ? left.columns : both);
    }

    private Relation using(String sql, String kind, Relation left, Relation right) {
        var columns = new ArrayList<Column>();
        var equalities = new ArrayList<Term>();
        List<String> keys = cursor.inParentheses(() -> cursor.list(cursor::name));
        for (String key : keys) {
            Term first = new Columns(left.columns, List.of(), null).resolve(List.of(key));
            Term second = new Columns(right.columns, List.of(), null).resolve(List.of(key));
            refuseIf(!first.type().equals(second.type()), "USING on columns of two types");
            equalities.add(operators.compare(first, "=", second));
            Term either = Term.of(first.type(), "coalesce(%s, %s)", first, second);
            columns.add(new Column(key, kind.startsWith("FULL") ? either : kind.startsWith("RIGHT") ? second : first));
        }
        Stream.concat(left.columns.stream(), right.columns.stream())
                .map(column -> keys.stream().anyMatch(column.name()::equalsIgnoreCase)
                        ? new Column(column.table(), column.name(), column.term(), true)
                        : column)
                .forEach(columns::add);
        return new Relation(sql + " ON " + Operators.chain("AND", equalities), columns);
    }

    private Relation relation() {
        if (cursor.sees("(") && !cursor.seesSubquery()) {
            Relation inner = cursor.inParentheses(this::joins);
            return new Relation("(" + inner.sql + ")", inner.columns);
        }
        refuseIf(cursor.sees("VALUES"), "VALUES");
        List<String> name = cursor.sees("(") ? List.of() : cursor.path();
        refuseIf(!name.isEmpty() && cursor.sees("("), String.join(".", name) + "() as a table");
        Query source = name.isEmpty() ? queries.subquery(outer) : queries.table(name);
        String alias = cursor.alias();
        if (alias != null && cursor.sees("(")) {
            source = source.named(cursor.inParentheses(() -> cursor.list(cursor::name)));
        }
        String own = queries.newAlias();
        return new Relation(
                "(" + source.sql() + ") AS " + own, source.columns(alias == null ? name : List.of(alias), own));
    }
}
