package io.monodon.sql.write;

import io.monodon.model.Name;
import io.monodon.sql.query.Session;
import io.monodon.sql.text.SqlText;
import io.monodon.sql.text.Tokens;
import io.monodon.sql.write.TargetColumns.Assignment;
import io.monodon.sql.write.TargetColumns.Column;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/// An INSERT.
///
/// @param names the columns that it lists, if any
/// @param rows its VALUES or its query
record Insert(SqlText with, Name written, List<String> names, boolean byName, Cursor rows) {
    private static final String UPSERT = "No key is enforced, so rows cannot conflict; use MERGE";

    /// Reads what follows `INSERT`.
    static Insert read(Cursor with, Cursor statement) {
        if (statement.isAt("OR")) {
            throw statement.mistake(UPSERT);
        }
        Stream.of("(", "ON", "DO").forEach(next -> statement.refuse(UPSERT, "ON", "CONFLICT", next));
        statement.expect("INTO");
        Name written = statement.name();
        if (statement.accept("AS")) {
            var _ = statement.identifier();
        }
        boolean byName = statement.accept("BY", "NAME");
        statement.accept("BY", "POSITION");
        List<String> names = statement.names();
        if (statement.isAt("BY", "NAME") || (byName && !names.isEmpty())) {
            throw statement.mistake("Either list the columns, or say BY NAME");
        }
        return new Insert(with.text(), written, names, byName, statement);
    }

    /// A query of the new rows, whose columns have the names of the table's.
    SqlText query(TargetColumns columns, Session session) {
        List<Column> listed = List.of();
        Object from = "";
        if (!rows.is("DEFAULT", "VALUES")) {
            List<List<Cursor>> values = values();
            List<String> given = values.isEmpty()
                    ? session.plan(SqlText.join(with, " FROM ", rows.enclosed()))
                            .names()
                    : List.of();
            listed = columns.listed(
                    byName ? given : names,
                    values.isEmpty() ? given.size() : values.getFirst().size());
            // Each value is cast by itself, so that a column's values need no type in common.
            SqlText source = values.isEmpty()
                    ? rows.enclosed()
                    : SqlText.join(
                            "(VALUES ",
                            Cursor.list(values.stream()
                                    .map(row -> SqlText.join(
                                            "(",
                                            Cursor.list(columns.pair(names, row).stream()
                                                    .map(Assignment::value)),
                                            ")"))),
                            ")");
            from = SqlText.join(
                    " FROM ",
                    source,
                    " AS given(",
                    Cursor.list(IntStream.range(0, listed.size()).mapToObj(i -> "value" + i)),
                    ")");
        }
        var given = new ArrayList<Assignment>();
        listed.forEach(column -> given.add(column.set("given.value" + given.size())));
        List<Assignment> row = columns.forInsert(given);
        String order = columns.order(row)
                .mapToObj(position -> Integer.toString(position + 1))
                .collect(Collectors.joining(", "));
        return SqlText.join(
                with,
                " SELECT ",
                Cursor.list(row.stream()
                        .map(each -> SqlText.join(
                                each.value(),
                                " AS " + Tokens.quote(each.column().name())))),
                from,
                order.isEmpty() ? "" : " ORDER BY " + order);
    }

    /// The cells of a plain VALUES list; none for any other query.
    private List<List<Cursor>> values() {
        Cursor list = rows.copy();
        if (byName || !list.accept("VALUES")) {
            return List.of();
        }
        var values = new ArrayList<List<Cursor>>();
        for (Cursor row : list.split()) {
            values.add(row.brackets().split());
            if (!row.isEmpty()) {
                return List.of();
            }
        }
        return values;
    }
}
