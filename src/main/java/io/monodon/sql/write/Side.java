package io.monodon.sql.write;

import io.monodon.sql.text.SqlText;
import io.monodon.sql.text.Tokens;
import java.util.ArrayList;
import java.util.List;
import java.util.SequencedMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/// One side of a MERGE's join, with the clauses that see only that side. They are computed in a query around the join,
/// whose columns are that side's alone.
///
/// @param applies whether a row of the join is this side's alone
/// @param columns each column's expression in the join, by its name
/// @param system the same for the system columns that the clauses name, which are no part of a whole row
record Side(
        Qualifier qualifier,
        String applies,
        SequencedMap<String, String> columns,
        SequencedMap<String, String> system,
        List<ChangeQuery.Clause> clauses) {
    /// What the join must select, under names that begin with a prefix.
    Stream<String> carried(String prefix) {
        List<String> values = Stream.concat(columns.values().stream(), system.values().stream())
                .toList();
        return Stream.concat(
                Stream.of(applies + " AS " + Tokens.quote(prefix)),
                IntStream.range(0, values.size())
                        .mapToObj(i -> values.get(i) + " AS " + Tokens.quote(prefix + " " + i)));
    }

    /// The rows of a query that has carried those, with one more column.
    SqlText around(SqlText query, String prefix, SqlText column) {
        var names = new ArrayList<>(columns.keySet());
        names.addAll(system.keySet());
        var items = new ArrayList<String>();
        var members = new ArrayList<String>();
        for (int i = 0; i < names.size(); i++) {
            items.add(Tokens.quote(prefix + " " + i) + " AS " + Tokens.quote(names.get(i)));
            members.add(Tokens.quote(names.get(i)) + " := " + Tokens.quote(prefix + " " + i));
        }
        // The side's name must not stand for a row that has the carried columns too.
        String whole = qualifier.name().last();
        if (names.stream().noneMatch(whole::equalsIgnoreCase)) {
            names.add(whole);
            items.add("struct_pack(" + String.join(", ", members.subList(0, columns.size())) + ") AS "
                    + Tokens.quote(whole));
        }
        return SqlText.join(
                "SELECT * EXCLUDE (",
                Cursor.list(names.stream().map(Tokens::quote)),
                "), ",
                column,
                " FROM (SELECT " + String.join(", ", items) + ", * FROM (",
                query,
                ")) AS "
                        + Tokens.quote(
                                qualifier.isAlias() ? whole : qualifier.name().id()));
    }
}
