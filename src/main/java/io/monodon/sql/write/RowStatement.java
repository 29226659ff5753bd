package io.monodon.sql.write;

import io.monodon.sql.text.SqlText;
import io.monodon.sql.write.ChangeQuery.Clause;
import io.monodon.sql.write.ChangeQuery.Verb;
import java.util.List;
import java.util.function.Function;

/// An UPDATE, DELETE or MERGE.
///
/// @param query composes its query for the table's columns, which another try may find changed
record RowStatement(Subject subject, Function<TargetColumns, ChangeQuery> query) {
    /// Reads what follows `UPDATE`.
    static RowStatement update(Cursor with, Cursor statement) {
        Subject subject = Subject.read(with, statement, "SET");
        statement.expect("SET");
        Cursor set = statement.before("FROM", "WHERE");
        SqlText from = from(subject, statement, "FROM");
        return new RowStatement(
                subject,
                columns -> ChangeQuery.of(
                        subject,
                        columns,
                        List.of(new Clause("true", Verb.UPDATE, columns.assignments(set.copy()))),
                        List.of(),
                        from,
                        false));
    }

    /// Reads what follows `DELETE`.
    static RowStatement delete(Cursor with, Cursor statement) {
        statement.expect("FROM");
        Subject subject = Subject.read(with, statement, "USING", "WHERE");
        SqlText from = from(subject, statement, "USING");
        return new RowStatement(
                subject,
                columns -> ChangeQuery.of(
                        subject, columns, List.of(new Clause("true", Verb.DELETE, List.of())), List.of(), from, true));
    }

    private static SqlText from(Subject subject, Cursor statement, String keyword) {
        Object others = statement.accept(keyword)
                ? SqlText.join(", ", statement.before("WHERE").tables())
                : "";
        if (statement.accept("WHERE")) {
            return SqlText.join(subject.table(), others, " WHERE ", statement.enclosed());
        }
        statement.expectEnd();
        return SqlText.join(subject.table(), others);
    }
}
