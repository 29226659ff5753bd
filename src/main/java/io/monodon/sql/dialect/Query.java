package io.monodon.sql.dialect;

import static io.monodon.sql.dialect.Untranslatable.refuseIf;

import io.monodon.sql.dialect.Columns.Column;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.iceberg.types.Type;

/// A translated query. Its SQL calls its columns `c0`, `c1` and so on, so that DuckDB has no name to choose for.
///
/// @param names what the view calls them
record Query(String sql, List<String> names, List<Type> types) {
    Query {
        refuseIf(sql.length() > Term.LONGEST, "a query too large to translate");
    }

    static Query select(String start, List<Column> outputs, String rest) {
        String list = IntStream.range(0, outputs.size())
                .mapToObj(i -> outputs.get(i).term() + " AS c" + i)
                .collect(Collectors.joining(", "));
        return new Query(
                start + " " + list + rest,
                outputs.stream().map(Column::name).toList(),
                outputs.stream().map(column -> column.term().type()).toList());
    }

    Query withSql(String other) {
        return new Query(other, names, types);
    }

    Query named(List<String> others) {
        refuseIf(others.size() != names.size(), "a list of aliases that does not fit its columns");
        return new Query(sql, others, types);
    }

    /// Its columns, as read from a `FROM` clause in which it has an alias of ours.
    List<Column> columns(List<String> table, String alias) {
        return IntStream.range(0, names.size())
                .mapToObj(i -> new Column(table, names.get(i), new Term(alias + ".c" + i, types.get(i)), false))
                .toList();
    }

    Term onlyColumn() {
        refuseIf(types.size() != 1, "a subquery of several columns as a value");
        return new Term("(" + sql + ")", types.getFirst());
    }
}
