package io.monodon.sql.write;

import io.monodon.model.Name;
import io.monodon.sql.text.SqlText;
import io.monodon.sql.text.Tokens;
import java.util.stream.Stream;

/// The start of a statement that changes rows, up to the table that it changes.
///
/// @param with its WITH clause, or nothing
/// @param written the table's name as the statement has it
/// @param qualifier what the statement calls the table
record Subject(SqlText with, Name written, Qualifier qualifier) {
    /// @param following the keywords that can come after the table, and so are no alias
    static Subject read(Cursor with, Cursor statement, String... following) {
        Name written = statement.name();
        if (statement.isAt("AT", "(")) {
            throw statement.mistake("Only the newest version of a table's main branch can be written");
        }
        boolean aliased = statement.accept("AS")
                || (statement.peek().isName() && Stream.of(following).noneMatch(statement::isAt));
        Cursor queries = with.copy();
        if (written.parts().size() == 1 && queries.accept("WITH")) {
            queries.accept("RECURSIVE");
            for (Cursor query : queries.split()) {
                if (query.peek().value().equalsIgnoreCase(written.last())) {
                    throw query.mistake("A WITH query cannot have the name of the table that is changed");
                }
            }
        }
        return new Subject(
                with.text(),
                written,
                aliased ? new Qualifier(Name.of(statement.identifier())) : Qualifier.of(written, statement));
    }

    /// The table, for a FROM clause.
    String table() {
        return Tokens.quote(written) + (qualifier.isAlias() ? " AS " + Tokens.quote(qualifier.name()) : "");
    }

    String column(String name) {
        return qualifier.column(name);
    }
}
