package io.monodon.sql.write;

import static java.util.Objects.requireNonNull;

import io.monodon.sql.query.Session;
import io.monodon.sql.text.SqlText;
import io.monodon.sql.write.ChangeQuery.Clause;
import io.monodon.sql.write.ChangeQuery.Verb;
import io.monodon.sql.write.TargetColumns.Assignment;
import io.monodon.sql.write.TargetColumns.Column;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.SequencedMap;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/// Composes a MERGE as a join of its source to the table, in which the source's columns come first.
final class Merge {
    /// It is null where the join has no row of the source.
    private static final String IN_SOURCE = "\"in.source\"";

    private static final Pattern SYSTEM_COLUMN = Pattern.compile(
            "(?i)_row(_?id|addr|offset|_(created|last_updated)_at_version)|_last_updated_sequence_number|_file|_pos");

    private enum Match {
        BOTH,
        SOURCE,
        TARGET
    }

    private final Subject subject;
    private final MergeSource source;
    private final SqlText qualifier;
    private final Cursor whens;

    /// Reads what follows `MERGE`.
    static RowStatement read(Cursor with, Cursor statement, Session session) {
        var merge = new Merge(with, statement, session);
        return new RowStatement(merge.subject, merge::query);
    }

    private Merge(Cursor with, Cursor statement, Session session) {
        statement.expect("INTO");
        subject = Subject.read(with, statement, "USING");
        statement.expect("USING");
        Cursor join = statement.before("WHEN");
        source = new MergeSource(subject.with(), join.beforeLast("ON", "USING"), session);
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
        var clauses = new EnumMap<Match, List<Clause>>(Match.class);
        var texts = new EnumMap<Match, List<Cursor>>(Match.class);
        Cursor rest = whens.copy();
        do {
            Cursor start = rest.copy();
            rest.expect("WHEN");
            Match match = match(rest);
            Object condition = rest.accept("AND") ? rest.before("THEN").ofOneRow() : "true";
            rest.expect("THEN");
            clauses.computeIfAbsent(match, _ -> new ArrayList<>())
                    .add(clause(match, condition, rest.before("WHEN"), columns));
            texts.computeIfAbsent(match, _ -> new ArrayList<>()).add(start.upTo(rest));
        } while (!rest.isEmpty());
        String inTarget = subject.column(columns.place().getFirst()) + " IS NOT NULL";
        var joint = new ArrayList<Clause>();
        var sides = new ArrayList<Side>();
        clauses.forEach((match, own) -> {
            List<Cursor> text = requireNonNull(texts.get(match));
            if (match == Match.BOTH) {
                own.forEach(clause -> joint.add(clause.onlyIf(inTarget + " AND " + IN_SOURCE)));
            } else if (match == Match.TARGET) {
                var values = new LinkedHashMap<String, String>();
                columns.all().forEach(column -> values.put(column.name(), subject.column(column.name())));
                sides.add(side(subject.qualifier(), IN_SOURCE + " IS NULL", values, own, text));
            } else if (source.isJoin()) {
                // No one query around the join can have the names of all its tables.
                source.check(own.stream().flatMap(Clause::expressions));
                own.forEach(clause -> joint.add(clause.onlyIf("NOT " + inTarget)));
            } else {
                var values = new LinkedHashMap<String, String>();
                source.names().forEach(name -> values.put(name, "#" + (values.size() + 1)));
                sides.add(side(source.qualifier(whens), "NOT " + inTarget, values, own, text));
            }
        });
        String kind = clauses.containsKey(Match.SOURCE)
                ? clauses.containsKey(Match.TARGET) ? "FULL" : "LEFT"
                : clauses.containsKey(Match.TARGET) ? "RIGHT" : "INNER";
        SqlText from = SqlText.join(
                source.tables(),
                " CROSS JOIN (SELECT true AS " + IN_SOURCE + ") " + kind + " JOIN " + subject.table(),
                qualifier);
        return ChangeQuery.of(subject, columns, joint, sides, from, false);
    }

    private static Side side(
            Qualifier name,
            String applies,
            SequencedMap<String, String> columns,
            List<Clause> clauses,
            List<Cursor> texts) {
        var system = new TreeMap<String, String>(String.CASE_INSENSITIVE_ORDER);
        texts.stream()
                .flatMap(Cursor::tokens)
                .filter(token ->
                        token.isName() && SYSTEM_COLUMN.matcher(token.value()).matches())
                .forEach(token -> system.put(token.value(), name.column(token.value())));
        columns.keySet().forEach(system::remove);
        return new Side(name, applies, columns, system, clauses);
    }

    private static Match match(Cursor when) {
        if (when.accept("MATCHED")) {
            return Match.BOTH;
        }
        when.expect("NOT", "MATCHED");
        when.accept("BY", "TARGET");
        return when.accept("BY", "SOURCE") ? Match.TARGET : Match.SOURCE;
    }

    private Clause clause(Match match, Object condition, Cursor action, TargetColumns columns) {
        if (action.is("DO", "NOTHING")) {
            return new Clause(condition, Verb.OTHER, List.of());
        }
        if (action.accept("ERROR")) {
            Object message = action.isEmpty() ? "'A row has met a clause that says ERROR'" : action.ofOneRow();
            return new Clause(condition, Verb.OTHER, List.of(), SqlText.join("error(CAST(", message, " AS VARCHAR))"));
        }
        if (match == Match.SOURCE) {
            action.expect("INSERT");
            return new Clause(condition, Verb.INSERT, columns.forInsert(inserted(action, columns)));
        }
        if (action.is("DELETE")) {
            return new Clause(condition, Verb.DELETE, List.of());
        }
        action.expect("UPDATE");
        if (match == Match.TARGET || (action.isAt("SET") && !action.is("SET", "*"))) {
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
        return columns.pair(names, values);
    }

    /// All of the source's columns, by name or by position.
    private List<Assignment> wholeRow(Cursor action, TargetColumns columns) {
        if (source.isJoin()) {
            throw action.mistake("List the values here, or make the source a subquery");
        }
        boolean byName = action.accept("BY", "NAME");
        action.accept("BY", "POSITION");
        action.accept("*");
        action.expectEnd();
        List<String> names = source.names();
        List<Column> listed = columns.listed(byName ? names : List.of(), names.size());
        return IntStream.range(0, names.size())
                .mapToObj(i -> listed.get(i).set("#" + (i + 1)))
                .toList();
    }
}
