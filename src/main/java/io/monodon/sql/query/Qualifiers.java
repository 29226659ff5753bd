package io.monodon.sql.query;

import io.monodon.model.Name;
import io.monodon.sql.query.References.Reference;
import io.monodon.sql.text.Tokens;
import java.util.List;
import java.util.stream.Collectors;

/// Lets `namespace.table.column` find the subquery that stands in a table's place, whose name has only one part.
final class Qualifiers {
    private Qualifiers() {}

    static void rewrite(ParsedQuery query, List<TableUse> uses) {
        uses.stream()
                .filter(use -> !use.reference.node().has("alias")
                        && use.written.parts().size() > 1)
                .collect(Collectors.groupingBy(use -> use.written))
                .forEach((name, same) -> rewrite(query, name, same));
    }

    private static void rewrite(ParsedQuery query, Name table, List<TableUse> uses) {
        List<Integer> places = query.references.columns.stream()
                .filter(column -> isWithin(column, table))
                .map(column -> query.start(column.node()))
                .filter(start -> start >= 0)
                .toList();
        if (places.isEmpty()) {
            return;
        }
        boolean shared = query.references.aliases.stream()
                        .filter(table.last()::equalsIgnoreCase)
                        .count()
                > uses.size();
        if (shared && query.references.qualifiers.stream().anyMatch(table.last()::equalsIgnoreCase)) {
            throw query.tokens.mistake(
                    "Several tables are called " + table.last() + "; give them aliases", places.getFirst());
        }
        String alias = shared ? table.id() : table.last();
        uses.forEach(use -> use.rename(alias));
        places.forEach(start -> query.edits.replace(
                new Tokens.Range(start, start + 2 * table.parts().size() - 1), Tokens.quote(alias)));
    }

    private static boolean isWithin(Reference column, Name table) {
        var path = new Name(References.columnPath(column.node()));
        return path.startsWith(table) && !path.equals(table);
    }
}
