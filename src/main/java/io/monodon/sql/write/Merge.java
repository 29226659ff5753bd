package io.monodon.sql.write;

import io.monodon.sql.query.Session;
import io.monodon.sql.text.SqlText;
import io.monodon.sql.write.ChangeQuery.Clause;
import io.monodon.sql.write.ChangeQuery.Verb;
import io.monodon.sql.write.TargetColumns.Assignment;
import io.monodon.sql.write.TargetColumns.Column;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Composes a MERGE as a join of its source to the table, in which the source's columns come first.
final class Merge {
    /// It is null where the join has no row of the source.
    private static final String IN_SOURCE = "\"in.source\"";

    private enum Side {
        BOTH,
        SOURCE,
        TARGET
    }

    private final Session session;
    private final Subject subject;
    private final Cursor source;
    private final SqlText qualifier;
    private final Cursor whens;
    private @Nullable List<String> sourceNames;

    /// Reads what follows `MERGE`.
    static RowStatement read(Cursor with, Cursor statement, Session session) {
        var merge = new Merge(with, statement, session);
        return new RowStatement(merge.subject, merge::query);
    }

    private Merge(Cursor with, Cursor statement, Session session) {
        this.session = session;
        statement.expect("INTO");
        subject = Subject.read(with, statement, "USING");
        statement.expect("USING");
        Cursor join = statement.before("WHEN");
        source = join.beforeLast("ON", "USING");
        if (join.accept("USING")) {
            qualifier = SqlText.join(" USING ", join.brackets().enclosed());
            join.expectEnd();
        } else {
            join.expect("ON");
            qualifier = SqlText.join(" ON ", join.enclosed());
        }
        whens = statement;
    }

    private ChangeQuery query(TargetColumns columns) {
        var clauses = new ArrayList<Clause>();
        var sides = EnumSet.noneOf(Side.class);
        Cursor rest = whens.copy();
        do {
            rest.expect("WHEN");
            Side side = side(rest);
            sides.add(side);
            String inTarget = subject.column(columns.place().getFirst()) + " IS NOT NULL";
            Object condition = switch (side) {
                case BOTH -> inTarget + " AND " + IN_SOURCE;
                case SOURCE -> "NOT " + inTarget;
                case TARGET -> IN_SOURCE + " IS NULL";
            };
            if (rest.accept("AND")) {
                condition = SqlText.join(condition, " AND ", rest.before("THEN").ofOneRow());
            }
            rest.expect("THEN");
            clauses.add(clause(side, condition, rest.before("WHEN"), columns));
        } while (!rest.isEmpty());
        String kind = sides.contains(Side.SOURCE)
                ? sides.contains(Side.TARGET) ? "FULL" : "LEFT"
                : sides.contains(Side.TARGET) ? "RIGHT" : "INNER";
        SqlText from = SqlText.join(
                source.tables(),
                " CROSS JOIN (SELECT true AS " + IN_SOURCE + ") " + kind + " JOIN " + subject.table(),
                qualifier);
        return ChangeQuery.of(subject, columns, clauses, from, false);
    }

    private static Side side(Cursor when) {
        if (when.accept("MATCHED")) {
            return Side.BOTH;
        }
        when.expect("NOT", "MATCHED");
        when.accept("BY", "TARGET");
        return when.accept("BY", "SOURCE") ? Side.TARGET : Side.SOURCE;
    }

    private Clause clause(Side side, Object condition, Cursor action, TargetColumns columns) {
        if (action.is("DO", "NOTHING")) {
            return new Clause(condition, Verb.OTHER, List.of());
        }
        if (action.accept("ERROR")) {
            Object message = action.isEmpty() ? "'A row has met a clause that says ERROR'" : action.ofOneRow();
            return new Clause(condition, Verb.OTHER, List.of(), SqlText.join("error(CAST(", message, " AS VARCHAR))"));
        }
        if (side == Side.SOURCE) {
            action.expect("INSERT");
            return new Clause(condition, Verb.INSERT, columns.forInsert(inserted(action, columns)));
        }
        if (action.is("DELETE")) {
            return new Clause(condition, Verb.DELETE, List.of());
        }
        action.expect("UPDATE");
        if (side == Side.TARGET || (action.isAt("SET") && !action.is("SET", "*"))) {
            action.expect("SET");
            return new Clause(condition, Verb.UPDATE, columns.assignments(action));
        }
        action.accept("SET");
        return new Clause(condition, Verb.UPDATE, TargetColumns.distinct(wholeRow(action, columns)));
    }

    private List<Assignment> inserted(Cursor action, TargetColumns columns) {
        if (action.is("DEFAULT", "VALUES")) {
            return List.of();
        }
        List<String> names = action.names();
        if (names.isEmpty() && !action.isAt("VALUES")) {
            return wholeRow(action, columns);
        }
        action.expect("VALUES");
        List<Cursor> values = action.brackets().split();
        action.expectEnd();
        List<Column> listed = columns.listed(names, values.size());
        return IntStream.range(0, values.size())
                .mapToObj(i -> fromSource(listed.get(i), values.get(i)))
                .toList();
    }

    /// A name that stands alone is the source's, even if the table has it too.
    private Assignment fromSource(Column column, Cursor value) {
        if (value.size() == 1 && value.peek().isName() && !value.is("DEFAULT") && !isJoin()) {
            List<String> names = sourceNames();
            for (int i = 0; i < names.size(); i++) {
                if (names.get(i).equalsIgnoreCase(value.peek().value())) {
                    return column.set("#" + (i + 1));
                }
            }
        }
        return column.setTo(value);
    }

    /// All of the source's columns, by name or by position.
    private List<Assignment> wholeRow(Cursor action, TargetColumns columns) {
        if (isJoin()) {
            throw action.mistake("List the values here, or make the source a subquery");
        }
        boolean byName = action.accept("BY", "NAME");
        action.accept("BY", "POSITION");
        action.accept("*");
        action.expectEnd();
        List<String> names = sourceNames();
        List<Column> listed = columns.listed(byName ? names : List.of(), names.size());
        return IntStream.range(0, names.size())
                .mapToObj(i -> listed.get(i).set("#" + (i + 1)))
                .toList();
    }

    /// A join's `*` need not give its columns at the positions that they have.
    private boolean isJoin() {
        Cursor inner = source.copy();
        while (inner.isAt("(")) {
            Cursor within = inner.brackets();
            if (!inner.isEmpty()) {
                break;
            }
            inner = within;
            if (Stream.of("SELECT", "FROM", "WITH", "VALUES").anyMatch(inner::isAt)) {
                return false;
            }
        }
        var _ = inner.before("JOIN", ",");
        return !inner.isEmpty();
    }

    private List<String> sourceNames() {
        if (sourceNames == null) {
            sourceNames = session.plan(SqlText.join(subject.with(), " FROM ", source.tables()))
                    .names();
        }
        return sourceNames;
    }
}
