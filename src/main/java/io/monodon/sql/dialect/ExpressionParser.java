package io.monodon.sql.dialect;

import static io.monodon.sql.dialect.Coercions.BOOLEAN;
import static io.monodon.sql.dialect.Coercions.TEXT;
import static io.monodon.sql.dialect.Coercions.comparable;
import static io.monodon.sql.dialect.Untranslatable.refuseIf;
import static java.util.stream.Collectors.joining;

import io.monodon.sql.dialect.Lexer.Kind;
import io.monodon.sql.dialect.Lexer.Token;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Supplier;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;

/// Reads the expressions of one clause, and translates them as it goes.
final class ExpressionParser {
    private static final Term NULL = new Term("NULL", Coercions.NULL);

    private final QueryParser queries;
    private final Cursor cursor;
    private final Operators operators;
    private final Columns columns;
    private final boolean spark;
    private boolean filters;
    private boolean hasNotInSubquery;
    private int depth;

    ExpressionParser(QueryParser queries, Cursor cursor, Operators operators, Columns columns) {
        this.queries = queries;
        this.cursor = cursor;
        this.operators = operators;
        this.columns = columns;
        spark = operators.dialect() == Dialect.SPARK;
    }

    Term expression() {
        return nested(() -> chain("OR", () -> chain("AND", this::negation)));
    }

    private Term nested(Supplier<Term> inside) {
        depth++;
        Term term = cursor.nested(inside);
        depth--;
        return term;
    }

    Term condition() {
        filters |= depth == 0;
        return Operators.require(BOOLEAN, expression(), "a condition");
    }

    private Term chain(String operator, Supplier<Term> operand) {
        var terms = new ArrayList<Term>();
        do {
            terms.add(operand.get());
        } while (cursor.take(operator));
        // There Spark passes over the subquery's nulls.
        refuseIf(
                spark && hasNotInSubquery && depth == 1 && operator.equals("OR") && terms.size() > 1,
                "NOT IN with a subquery beside OR");
        return Operators.chain(operator, terms);
    }

    private Term negation() {
        return cursor.take("NOT") ? Operators.not(nested(this::negation)) : predicate(value());
    }

    private Term predicate(Term left) {
        String operator = cursor.takeAny(
                "=", "==", "<>", "!=", "<", "<=", ">", ">=", "<=>", "IS DISTINCT FROM", "IS NOT DISTINCT FROM");
        if (!operator.isEmpty()) {
            String standard = switch (operator) {
                case "==" -> "=";
                case "!=" -> "<>";
                case "<=>" -> "IS NOT DISTINCT FROM";
                default -> operator;
            };
            return operators.compare(left, standard, value());
        }
        operator = cursor.takeAny("IS NULL", "IS NOT NULL");
        if (!operator.isEmpty()) {
            return Term.of(BOOLEAN, "(%s %s)", left, operator);
        }
        operator = cursor.takeAny("IN", "NOT IN", "BETWEEN", "NOT BETWEEN", "LIKE", "NOT LIKE");
        hasNotInSubquery |= operator.equals("NOT IN") && cursor.seesSubquery();
        Term test = switch (operator.replace("NOT ", "")) {
            case "IN" -> in(left);
            case "LIKE" -> like(left);
            case "BETWEEN" -> between(left);
            default -> left;
        };
        return operator.startsWith("NOT") ? Operators.not(test) : test;
    }

    private Term between(Term tested) {
        Term least = value();
        cursor.expect("AND");
        Term most = value();
        // Trino brings all three to one type, and Spark each pair.
        List<Term> all = List.of(tested, least, most);
        all = spark ? all : operators.coercions().unify(all);
        return Operators.chain(
                "AND",
                List.of(
                        operators.compare(all.get(0), ">=", all.get(1)),
                        operators.compare(all.get(0), "<=", all.get(2))));
    }

    private Term in(Term sought) {
        if (cursor.seesSubquery()) {
            // Spark gives false where the answer is null, which only a filter does not show.
            refuseIf(spark && (!filters || depth > 1), "IN with a subquery as a value, in a join or in parentheses");
            Term among = queries.subquery(columns).onlyColumn();
            refuseIf(
                    !Coercions.same(sought.type(), among.type())
                            && !(Coercions.isWhole(sought.type()) && Coercions.isWhole(among.type())),
                    "IN with a subquery of another type");
            refuseIf(operators.hasUnorderedNan(among.type()), "IN with a subquery of floats");
            return Term.of(BOOLEAN, "(%s IN %s)", comparable(sought), among);
        }
        var terms = new ArrayList<>(List.of(sought));
        terms.addAll(cursor.inParentheses(() -> cursor.list(this::expression)));
        return operators.in(terms);
    }

    private Term like(Term text) {
        Term pattern = Operators.require(TEXT, value(), "LIKE");
        String escape = cursor.take("ESCAPE") ? " ESCAPE " + Operators.require(TEXT, value(), "ESCAPE") : "";
        return Term.of(
                BOOLEAN,
                "(%s LIKE %s%s)",
                Operators.require(TEXT, text, "LIKE"),
                pattern,
                escape.isEmpty() && spark ? " ESCAPE '\\'" : escape);
    }

    private Term value() {
        return chain(
                "||", () -> arithmetic(() -> arithmetic(this::signed, "*", "/", "%", spark ? "DIV" : "*"), "+", "-"));
    }

    private Term arithmetic(Supplier<Term> operand, String... symbols) {
        Term result = operand.get();
        for (String operator = cursor.takeAny(symbols); !operator.isEmpty(); operator = cursor.takeAny(symbols)) {
            result = operators.arithmetic(result, operator, operand.get());
        }
        return result;
    }

    private Term signed() {
        if (cursor.take("-")) {
            Term operand = cursor.nested(this::signed);
            refuseIf(!Coercions.isNumber(operand.type()), "a minus sign before " + Coercions.nameOf(operand.type()));
            return Term.of(operand.type(), "(-%s)", operand);
        }
        Term term = primary();
        while (cursor.sees("[") || cursor.sees(".")) {
            term = cursor.next().key().equals("[") ? item(term) : Columns.field(term, cursor.name());
        }
        return term;
    }

    /// Spark counts a list's items from 0.
    private Term item(Term list) {
        long index = expression().count() + (spark ? 1L : 0L);
        cursor.expect("]");
        refuseIf(!list.type().isListType() || index < 1, "a subscript other than a list's constant index");
        return Term.of(list.type().asListType().elementType(), "list_extract(%s, %d)", list, index);
    }

    private Term primary() {
        Token token = cursor.peek(0);
        if (token.kind() == Kind.TEXT || token.kind() == Kind.NUMBER) {
            String value = cursor.next().value();
            return token.kind() == Kind.TEXT ? Literals.text(value) : Literals.number(value);
        } else if (cursor.seesSubquery()) {
            return queries.subquery(columns).onlyColumn();
        } else if (cursor.sees("(")) {
            return cursor.inParentheses(this::expression);
        } else if (cursor.take("NULL")) {
            return NULL;
        } else if (cursor.take("TRUE") || cursor.take("FALSE")) {
            return new Term(token.key(), BOOLEAN);
        } else if (cursor.take("CASE")) {
            return cases();
        }
        refuseIf(
                token.key()
                        .matches(
                                "INTERVAL|CURRENT_(DATE|TIME|TIMESTAMP|USER|CATALOG|SCHEMA|PATH|ROLE)|LOCALTIME(STAMP)?"),
                token.key());
        if (token.kind() == Kind.WORD && cursor.peek(1).kind() == Kind.TEXT) {
            return Literals.typed(
                    operators.dialect(), cursor.next().key(), cursor.next().value());
        }
        List<String> path = cursor.path();
        return cursor.sees("(") ? call(String.join(".", path).toLowerCase(Locale.ROOT)) : columns.resolve(path);
    }

    private Term cases() {
        Term subject = cursor.sees("WHEN") ? null : expression();
        var tests = new ArrayList<Term>();
        var results = new ArrayList<Term>();
        while (cursor.take("WHEN")) {
            Term test = expression();
            tests.add(subject == null ? test : operators.compare(subject, "=", test));
            cursor.expect("THEN");
            results.add(expression());
        }
        results.add(cursor.take("ELSE") ? expression() : NULL);
        cursor.expect("END");
        return operators.choose(tests, results);
    }

    private Term call(String name) {
        return switch (name) {
            case "exists" ->
                Term.of(BOOLEAN, "(EXISTS (%s))", queries.subquery(columns).sql());
            case "cast" ->
                cursor.inParentheses(() -> {
                    Term value = expression();
                    cursor.expect("AS");
                    return operators.coercions().cast(value, type());
                });
            case "extract" ->
                cursor.inParentheses(() -> {
                    String field = cursor.name().toLowerCase(Locale.ROOT);
                    refuseIf(!field.matches("year|quarter|month|day|hour|minute"), "EXTRACT of " + field);
                    cursor.expect("FROM");
                    return new FunctionCall(operators, field, false, List.of(expression()), "").translate();
                });
            default -> function(name);
        };
    }

    private Type type() {
        String name = cursor.name().toUpperCase(Locale.ROOT);
        if (name.equals("DECIMAL") && cursor.take("(")) {
            int precision = Integer.parseInt(cursor.wholeNumber());
            int scale = cursor.take(",") ? Integer.parseInt(cursor.wholeNumber()) : 0;
            cursor.expect(")");
            refuseIf(precision > Coercions.MOST_DIGITS, "a decimal of more than 38 digits");
            return Types.DecimalType.of(precision, scale);
        }
        return switch (cursor.sees("(") ? name + "(…)" : name) {
            case "BOOLEAN" -> BOOLEAN;
            case "INT", "INTEGER" -> Coercions.INTEGER;
            case "BIGINT", "LONG" -> Coercions.LONG;
            case "FLOAT", "REAL" -> Coercions.FLOAT;
            case "DOUBLE" -> Coercions.DOUBLE;
            case "STRING", "VARCHAR" -> TEXT;
            case "DATE" -> Coercions.DATE;
            case String other -> throw new Untranslatable("a cast to " + other);
        };
    }

    private Term function(String name) {
        refuseIf(!FunctionCall.NAMES.contains(name), "the function " + name + "()");
        cursor.expect("(");
        boolean distinct = cursor.take("DISTINCT");
        // This is how Trino stores the three.
        String side = name.equals("trim") ? cursor.takeAny("BOTH FROM", "LEADING FROM", "TRAILING FROM") : "";
        List<Term> arguments = cursor.take("*") || cursor.sees(")") ? List.of() : cursor.list(this::expression);
        cursor.expect(")");
        String suffix = "";
        if (cursor.take("FILTER", "(", "WHERE")) {
            suffix = " FILTER (WHERE " + condition() + ")";
            cursor.expect(")");
        }
        if (cursor.take("OVER")) {
            suffix += " OVER (" + cursor.inParentheses(this::window) + ")";
        }
        String own = side.startsWith("LEADING") ? "ltrim" : side.startsWith("TRAILING") ? "rtrim" : name;
        return new FunctionCall(operators, own, distinct, arguments, suffix).translate();
    }

    private String window() {
        var sql = new StringBuilder();
        if (cursor.take("PARTITION", "BY")) {
            sql.append(cursor.list(() -> comparable(expression()).sql()).stream()
                    .collect(joining(", ", "PARTITION BY ", "")));
        }
        if (cursor.take("ORDER", "BY")) {
            sql.append(" ORDER BY ").append(String.join(", ", cursor.list(() -> sortKey(expression()))));
        }
        String unit = cursor.takeAny("ROWS", "RANGE");
        if (!unit.isEmpty() && cursor.take("BETWEEN")) {
            sql.append(" %s BETWEEN %s".formatted(unit, bound(unit)));
            cursor.expect("AND");
            sql.append(" AND ").append(bound(unit));
        } else if (!unit.isEmpty()) {
            sql.append(" %s %s".formatted(unit, bound(unit)));
        }
        return sql.toString();
    }

    private String bound(String unit) {
        String fixed = cursor.takeAny("UNBOUNDED PRECEDING", "UNBOUNDED FOLLOWING", "CURRENT ROW");
        refuseIf(fixed.isEmpty() && unit.equals("RANGE"), "a RANGE frame with an offset");
        return fixed.isEmpty() ? cursor.wholeNumber() + " " + cursor.takeAny("PRECEDING", "FOLLOWING") : fixed;
    }

    /// Reads the direction that follows a key. Spark takes null for the least value, and Trino puts it last.
    String sortKey(Term key) {
        boolean descending = cursor.takeAny("ASC", "DESC").equals("DESC");
        String nulls = cursor.takeAny("NULLS FIRST", "NULLS LAST");
        refuseIf(nulls.equals("NULLS FIRST") && operators.hasUnorderedNan(key.type()), "NULLS FIRST on floats");
        if (nulls.isEmpty()) {
            nulls = spark && !descending ? "NULLS FIRST" : "NULLS LAST";
        }
        return comparable(key) + (descending ? " DESC " : " ASC ") + nulls;
    }
}
