package io.monodon.sql.write;

import io.monodon.base.ErrorCode;
import io.monodon.sql.text.SqlText;
import io.monodon.sql.text.Tokens;
import io.monodon.sql.write.TargetColumns.Assignment;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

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

        Clause onlyIf(String also) {
            return new Clause(SqlText.join(also + " AND ", condition), verb, values, otherwise);
        }

        Stream<SqlText> expressions() {
            return Stream.concat(
                    Stream.of(condition, otherwise).map(SqlText::join),
                    values.stream().map(Assignment::value));
        }
    }

    /// @param from the FROM clause, which has the table, and any WHERE
    /// @param joint the clauses that see all of those tables
    static ChangeQuery of(
            Subject subject,
            TargetColumns columns,
            List<Clause> joint,
            List<Side> sides,
            SqlText from,
            boolean repeats) {
        for (String name : columns.place()) {
            if (columns.all().stream().anyMatch(column -> column.name().equalsIgnoreCase(name))) {
                throw ErrorCode.UNSUPPORTED.error(
                        "The table has a column '" + name + "', which hides where its rows lie");
            }
        }
        List<String> places = columns.place().stream()
                .map(name -> Tokens.quote("the." + name))
                .toList();
        var selected = new ArrayList<Object>();
        IntStream.range(0, places.size())
                .forEach(i -> selected.add(subject.column(columns.place().get(i)) + " AS " + places.get(i)));
        IntStream.range(0, sides.size())
                .forEach(i -> sides.get(i).carried("the.side" + i).forEach(selected::add));
        selected.add(choice(joint, 0, "true", 0));
        SqlText query = SqlText.join("SELECT ", Cursor.list(selected.stream()), " FROM ", from);
        var groups = new ArrayList<>(List.of(joint));
        var clauses = new ArrayList<>(joint);
        for (int i = 0; i < sides.size(); i++) {
            Side side = sides.get(i);
            String prefix = "the.side" + i;
            query = side.around(
                    query, prefix, choice(side.clauses(), clauses.size(), Tokens.quote(prefix), groups.size()));
            groups.add(side.clauses());
            clauses.addAll(side.clauses());
        }
        var result = new ArrayList<>(places);
        result.add(IntStream.range(0, groups.size())
                .mapToObj(group -> struct(group) + ".clause")
                .collect(Collectors.joining(", ", "coalesce(", ")")));
        var order = new ArrayList<String>();
        IntStream.rangeClosed(1, places.size()).forEach(position -> order.add(position + " NULLS LAST"));
        for (int group = 0; group < groups.size(); group++) {
            int member = 1;
            for (Clause clause : groups.get(group)) {
                if (clause.verb == Verb.INSERT) {
                    columns.order(clause.values)
                            .forEach(position -> order.add(Integer.toString(result.size() + 1 + position)));
                }
                for (Assignment _ : clause.values) {
                    result.add(struct(group) + ".value" + member++ + " AS value" + result.size());
                }
            }
        }
        SqlText sql = SqlText.join(
                subject.with(),
                " SELECT " + String.join(", ", result) + " FROM (",
                query,
                ") ORDER BY " + String.join(", ", order));
        return new ChangeQuery(sql, clauses, places.size(), repeats);
    }

    private static String struct(int group) {
        return Tokens.quote("the.change" + group);
    }

    /// One struct holds the number and values of the clause that applies, so that its condition is computed once.
    ///
    /// @param first the number of the first of these clauses
    private static SqlText choice(List<Clause> clauses, int first, String applies, int group) {
        var cases = new ArrayList<Object>(List.of("CASE WHEN NOT " + applies + " THEN NULL"));
        for (int i = 0; i < clauses.size(); i++) {
            Clause clause = clauses.get(i);
            cases.add(SqlText.join(
                    " WHEN ",
                    clause.condition,
                    " THEN ",
                    clause.verb == Verb.OTHER ? clause.otherwise : change(clauses, first, i)));
        }
        return SqlText.join(
                SqlText.join(cases.toArray()), " ELSE ", change(clauses, first, -1), " END AS " + struct(group));
    }

    /// The struct of one clause, or for -1 of none.
    private static SqlText change(List<Clause> clauses, int first, int chosen) {
        var members = new ArrayList<Object>(
                List.of("clause := CAST(" + (chosen < 0 ? "NULL" : first + chosen) + " AS INTEGER)"));
        for (int number = 0; number < clauses.size(); number++) {
            for (Assignment each : clauses.get(number).values) {
                members.add(SqlText.join("value" + members.size() + " := ", number == chosen ? each.value() : "NULL"));
            }
        }
        return SqlText.join("struct_pack(", Cursor.list(members.stream()), ")");
    }

    boolean setsValues() {
        return clauses.stream().anyMatch(clause -> !clause.values.isEmpty());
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
