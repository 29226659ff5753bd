package io.monodon.sql.dialect;

import static io.monodon.sql.dialect.Coercions.comparable;
import static io.monodon.sql.dialect.Untranslatable.refuseIf;

import io.monodon.sql.dialect.Columns.Column;
import io.monodon.sql.dialect.Lexer.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// Reads a view's query and the queries within it, and translates them as it goes.
final class QueryParser {
    private static final Set<String> AFTER_SORT_KEY = Set.of(",", ")", "ASC", "DESC", "NULLS", "LIMIT", "OFFSET");

    private final Cursor cursor;
    private final Operators operators;
    private final Function<List<String>, ViewTranslation.Table> tables;
    private Map<String, Query> commonTables = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    private int aliases;
    private boolean usesStar;

    /// A query that `ORDER BY` can still follow, with the columns that it would see.
    private record Body(Query query, Columns columns) {}

    QueryParser(Dialect dialect, String sql, Function<List<String>, ViewTranslation.Table> tables) {
        this.tables = tables;
        cursor = new Cursor(Lexer.split(dialect, sql));
        operators = new Operators(dialect, new Coercions(dialect));
    }

    Query whole() {
        Query query = query(null);
        if (cursor.peek(0).kind() != Kind.END) {
            throw cursor.unexpected();
        }
        return query;
    }

    /// Whether the view's columns depend on those that its tables have now.
    boolean usesStar() {
        return usesStar;
    }

    String newAlias() {
        return "t" + aliases++;
    }

    ExpressionParser expressions(Columns columns) {
        return new ExpressionParser(this, cursor, operators, columns);
    }

    Query subquery(@Nullable Columns outer) {
        return cursor.inParentheses(() -> query(outer));
    }

    Query table(List<String> name) {
        Query common = name.size() == 1 ? commonTables.get(name.getFirst()) : null;
        if (common != null) {
            return common;
        }
        ViewTranslation.Table table = tables.apply(name);
        String alias = newAlias();
        List<Column> columns = table.schema().columns().stream()
                .map(field ->
                        new Column(field.name(), new Term(alias + "." + Columns.quote(field.name()), field.type())))
                .toList();
        return Query.select("SELECT", columns, " FROM " + table.sql() + " AS " + alias);
    }

    private Query query(@Nullable Columns outer) {
        Map<String, Query> around = commonTables;
        String with = "";
        if (cursor.take("WITH")) {
            refuseIf(cursor.sees("RECURSIVE"), "WITH RECURSIVE");
            commonTables = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
            commonTables.putAll(around);
            with = "WITH " + String.join(", ", cursor.list(() -> commonTable(outer))) + " ";
        }
        Body body = union(outer);
        String order = cursor.take("ORDER", "BY")
                ? " ORDER BY " + String.join(", ", cursor.list(() -> sortKey(body.columns)))
                : "";
        String offset = offset();
        String limit = cursor.take("LIMIT") ? " LIMIT " + cursor.wholeNumber() : "";
        commonTables = around;
        return body.query.withSql(with + body.query.sql() + order + limit + (offset.isEmpty() ? offset() : offset));
    }

    private String offset() {
        if (!cursor.take("OFFSET")) {
            return "";
        }
        String rows = cursor.wholeNumber();
        var _ = cursor.takeAny("ROWS", "ROW");
        return " OFFSET " + rows;
    }

    private String commonTable(@Nullable Columns outer) {
        String name = cursor.name();
        List<String> names = cursor.sees("(") ? cursor.inParentheses(() -> cursor.list(cursor::name)) : null;
        cursor.expect("AS");
        Query query = subquery(outer);
        String own = "with_" + newAlias();
        commonTables.put(name, (names == null ? query : query.named(names)).withSql("SELECT * FROM " + own));
        return own + " AS (" + query.sql() + ")";
    }

    private Body union(@Nullable Columns outer) {
        Body result = intersection(outer);
        while (cursor.sees("UNION") || cursor.sees("EXCEPT")) {
            result = combine(result.query, cursor.next().key() + quantifier(), intersection(outer).query, outer);
        }
        return result;
    }

    private Body intersection(@Nullable Columns outer) {
        Body result = operand(outer);
        while (cursor.take("INTERSECT")) {
            result = combine(result.query, "INTERSECT" + quantifier(), operand(outer).query, outer);
        }
        return result;
    }

    private String quantifier() {
        return cursor.takeAny("ALL", "DISTINCT").equals("ALL") ? " ALL" : "";
    }

    private Body operand(@Nullable Columns outer) {
        return cursor.sees("(") ? wrap(subquery(outer), outer) : select(outer);
    }

    private Body wrap(Query query, @Nullable Columns outer) {
        String alias = newAlias();
        List<Column> columns = query.columns(List.of(), alias);
        return new Body(
                Query.select("SELECT", columns, " FROM (" + query.sql() + ") AS " + alias),
                new Columns(List.of(), columns, outer));
    }

    private Body combine(Query left, String operator, Query right, @Nullable Columns outer) {
        refuseIf(left.types().size() != right.types().size(), operator + " of queries with different columns");
        var sides = new ArrayList<Query>();
        for (Query side : List.of(left, right)) {
            String alias = newAlias();
            List<Column> columns = side.columns(List.of(), alias);
            List<Column> converted = IntStream.range(0, columns.size())
                    .mapToObj(i -> {
                        Term term = Coercions.widen(
                                columns.get(i).term(),
                                operators
                                        .coercions()
                                        .common(
                                                left.types().get(i),
                                                right.types().get(i)));
                        return new Column(left.names().get(i), operator.equals("UNION ALL") ? term : comparable(term));
                    })
                    .toList();
            sides.add(Query.select("SELECT", converted, " FROM (" + side.sql() + ") AS " + alias));
        }
        Query first = sides.getFirst();
        return wrap(
                first.withSql(
                        first.sql() + " " + operator + " " + sides.getLast().sql()),
                outer);
    }

    /// The `FROM` clause is read first, since the select list needs its columns.
    private Body select(@Nullable Columns outer) {
        cursor.expect("SELECT");
        boolean distinct = cursor.takeAny("DISTINCT", "ALL").equals("DISTINCT");
        int list = cursor.position();
        FromParser.Relation from = cursor.skipToFrom() ? new FromParser(this, cursor, operators, outer).joins() : null;
        int rest = cursor.position();
        // What the clause leaves unread, such as a LATERAL VIEW, says more than the names that are missing for it.
        if (from != null
                && !cursor.peek(0).key().matches("|\\)|WHERE|GROUP|HAVING|ORDER|LIMIT|OFFSET|UNION|EXCEPT|INTERSECT")) {
            throw cursor.unexpected();
        }
        var inputs = new Columns(from == null ? List.of() : from.columns(), List.of(), outer);
        cursor.moveTo(list);
        List<Column> outputs = selectList(inputs);
        if (distinct) {
            outputs.forEach(output -> comparable(output.term()));
        }
        var sql = new StringBuilder();
        if (from != null) {
            cursor.expect("FROM");
            cursor.moveTo(rest);
            sql.append(" FROM ").append(from.sql());
        }
        if (cursor.take("WHERE")) {
            sql.append(" WHERE ").append(expressions(inputs).condition());
        }
        if (cursor.take("GROUP", "BY")) {
            sql.append(" GROUP BY ").append(String.join(", ", cursor.list(() -> groupKey(inputs, outputs))));
        }
        if (cursor.take("HAVING")) {
            sql.append(" HAVING ")
                    .append(expressions(isSpark() ? inputs.withOutputs(outputs) : inputs)
                            .condition());
        }
        return new Body(
                Query.select(distinct ? "SELECT DISTINCT" : "SELECT", outputs, sql.toString()),
                inputs.withOutputs(outputs));
    }

    private List<Column> selectList(Columns inputs) {
        var outputs = new ArrayList<Column>();
        do {
            int start = cursor.position();
            List<String> path = cursor.seesName() ? cursor.path() : List.of();
            if (path.isEmpty() ? cursor.take("*") : cursor.take(".", "*")) {
                outputs.addAll(star(inputs, path));
                continue;
            }
            int afterPath = cursor.position();
            cursor.moveTo(start);
            Term term = expressions(withAliases(inputs, outputs)).expression();
            String own = !path.isEmpty() && cursor.position() == afterPath ? path.getLast() : "";
            String alias = cursor.alias();
            outputs.add(new Column(alias == null ? own : alias, term));
        } while (cursor.take(","));
        return outputs;
    }

    /// Spark falls back on the select list's aliases for a name that is no column of the tables.
    private Columns withAliases(Columns inputs, List<Column> outputs) {
        return inputs.withOutputs(outputs.stream()
                .filter(output -> isSpark()
                        && inputs.inputs().stream()
                                .noneMatch(input -> input.name().equalsIgnoreCase(output.name())))
                .toList());
    }

    private List<Column> star(Columns inputs, List<String> table) {
        usesStar = true;
        List<Column> columns =
                inputs.inputs().stream().filter(column -> column.isIn(table)).toList();
        String written = String.join(".", table) + ".*";
        refuseIf(columns.isEmpty(), written + " of what is not a table");
        refuseIf(columns.stream().anyMatch(Column::merged), written + " after USING");
        return columns.stream()
                .map(column -> new Column(column.name(), column.term()))
                .toList();
    }

    private String groupKey(Columns inputs, List<Column> outputs) {
        refuseIf(
                cursor.sees("ALL") || cursor.sees("GROUPING"),
                "GROUP BY " + cursor.peek(0).key());
        return comparable(byPosition(expressions(withAliases(inputs, outputs)).expression(), outputs))
                .sql();
    }

    private String sortKey(Columns columns) {
        refuseIf(cursor.sees("ALL"), "ORDER BY ALL");
        ExpressionParser expressions = expressions(columns);
        // A name by itself means a column of the result before any other.
        boolean alone = cursor.seesName()
                && (cursor.peek(1).kind() == Kind.END
                        || AFTER_SORT_KEY.contains(cursor.peek(1).key()));
        Term output = alone
                ? Columns.find(columns.outputs(), List.of(), cursor.peek(0).value())
                : null;
        if (output != null) {
            var _ = cursor.next();
        }
        return expressions.sortKey(output != null ? output : byPosition(expressions.expression(), columns.outputs()));
    }

    private static Term byPosition(Term key, List<Column> outputs) {
        if (key.literal() == null) {
            return key;
        }
        refuseIf(key.count() < 1 || key.count() > outputs.size(), "a constant as a key");
        return outputs.get(key.count() - 1).term();
    }

    private boolean isSpark() {
        return operators.dialect() == Dialect.SPARK;
    }
}
