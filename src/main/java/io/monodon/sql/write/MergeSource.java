package io.monodon.sql.write;

import io.monodon.model.Name;
import io.monodon.sql.query.Session;
import io.monodon.sql.text.SqlText;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// The tables after a MERGE's `USING`, whose columns come first in its join.
final class MergeSource {
    private final Session session;
    private final SqlText with;
    private final Cursor text;
    private @Nullable List<String> names;

    MergeSource(SqlText with, Cursor text, Session session) {
        this.with = with;
        this.text = text;
        this.session = session;
    }

    SqlText tables() {
        return text.tables();
    }

    List<String> names() {
        if (names == null) {
            names = session.plan(SqlText.join(with, " FROM ", tables())).names();
        }
        return names;
    }

    /// Fails unless some expressions can be computed from the source alone.
    void check(Stream<SqlText> expressions) {
        SqlText list = Cursor.list(expressions.map(each -> SqlText.join("(", each, ") IS NULL")));
        var _ = session.plan(SqlText.join(with, " SELECT ", list, " FROM ", tables()))
                .schema();
    }

    /// A join's `*` need not give its columns at the positions that they have, and it has no one name.
    boolean isJoin() {
        Cursor inner = unbracketed();
        var _ = inner.before("JOIN", ",");
        return !inner.isEmpty();
    }

    private Cursor unbracketed() {
        Cursor tables = text.copy();
        while (tables.isAt("(")) {
            Cursor rest = tables.copy();
            Cursor within = rest.brackets();
            if (!rest.isEmpty() || Stream.of("SELECT", "FROM", "WITH", "VALUES").anyMatch(within::isAt)) {
                break;
            }
            tables = within;
        }
        return tables;
    }

    /// What clauses call a source that is no join.
    Qualifier qualifier(Cursor clauses) {
        Cursor table = unbracketed();
        table.accept("LATERAL");
        Name name = table.peek().isName() ? table.name() : Name.of("unnamed_subquery");
        if (table.isAt("(")) {
            var _ = table.brackets();
        }
        table.accept("WITH", "ORDINALITY");
        boolean aliased = table.accept("AS")
                || (table.peek().isName()
                        && Stream.of("AT", "TABLESAMPLE", "USING").noneMatch(table::isAt));
        return aliased ? new Qualifier(Name.of(table.identifier())) : Qualifier.of(name, clauses);
    }
}
