package io.monodon.sql.write;

import io.monodon.base.ErrorCode;
import io.monodon.sql.text.SqlText;
import io.monodon.sql.text.Tokens;
import io.monodon.sql.write.TargetColumns.Assignment;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/// The query that an UPDATE, DELETE or MERGE comes to. Each of its rows has the place of a row of the table, which is
/// null for a new one, then the number of the clause that applies, which is null for none, and then the values of all
/// clauses. The rows come in the order of their places, with the new ones last.
///
/// @param repeats whether a row may come twice, as in a DELETE that matches it twice
record ChangeQuery(SqlText sql, List<Clause> clauses, int placeColumns, boolean repeats) {
    enum Verb {
        UPDATE,
        DELETE,
        INSERT,
        /// Does nothing, or fails.
        OTHER
    }

    /// @param condition when it applies, unless an earlier clause does
    /// @param otherwise for [Verb#OTHER], what it computes
    record Clause(Object condition, Verb verb, List<Assignment> values, Object otherwise) {
        Clause(Object condition, Verb verb, List<Assignment> values) {
            this(condition, verb, values, "NULL");
        }
    }

    /// @param from the FROM clause, which has the table, and any WHERE
    static ChangeQuery of(Subject subject, TargetColumns columns, List<Clause> clauses, SqlText from, boolean repeats) {
        for (String name : columns.place()) {
            if (columns.all().stream().anyMatch(column -> column.name().equalsIgnoreCase(name))) {
                throw ErrorCode.UNSUPPORTED.error(
                        "The table has a column '" + name + "', which hides where its rows lie");
            }
        }
        int places = columns.place().size();
        var cases = new ArrayList<Object>();
        var order = new ArrayList<String>();
        IntStream.rangeClosed(1, places).forEach(position -> order.add(position + " NULLS LAST"));
        for (int number = 0, first = places + 2;
                number < clauses.size();
                first += clauses.get(number++).values.size()) {
            Clause clause = clauses.get(number);
            cases.add(SqlText.join(
                    " WHEN ",
                    clause.condition,
                    " THEN ",
                    clause.verb == Verb.OTHER ? clause.otherwise : change(clauses, number)));
            if (clause.verb == Verb.INSERT) {
                for (int position : columns.order(clause.values).toArray()) {
                    order.add(Integer.toString(first + position));
                }
            }
        }
        // One struct holds a clause's number and values, so that its condition is computed once.
        SqlText sql = SqlText.join(
                subject.with(),
                " SELECT * EXCLUDE (\"the.change\"), \"the.change\".* FROM (SELECT ",
                Cursor.list(columns.place().stream()
                        .map(name -> subject.column(name) + " AS " + Tokens.quote("the." + name))),
                ", CASE",
                SqlText.join(cases.toArray()),
                " ELSE ",
                change(clauses, -1),
                " END AS \"the.change\" FROM ",
                from,
                ") ORDER BY " + String.join(", ", order));
        return new ChangeQuery(sql, clauses, places, repeats);
    }

    /// The struct of one clause, or for -1 of none.
    private static SqlText change(List<Clause> clauses, int chosen) {
        var members =
                new ArrayList<Object>(List.of("clause := CAST(" + (chosen < 0 ? "NULL" : chosen) + " AS INTEGER)"));
        for (int number = 0; number < clauses.size(); number++) {
            for (Assignment each : clauses.get(number).values) {
                members.add(SqlText.join("value" + members.size() + " := ", number == chosen ? each.value() : "NULL"));
            }
        }
        return SqlText.join("struct_pack(", Cursor.list(members.stream()), ")");
    }

    /// The position of a clause's first value in a row, or for the number after the last, of the row's end.
    int firstValue(int clause) {
        return placeColumns
                + 1
                + clauses.stream()
                        .limit(clause)
                        .mapToInt(each -> each.values.size())
                        .sum();
    }
}
