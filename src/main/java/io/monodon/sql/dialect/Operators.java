package io.monodon.sql.dialect;

import static io.monodon.sql.dialect.Coercions.BOOLEAN;
import static io.monodon.sql.dialect.Coercions.DOUBLE;
import static io.monodon.sql.dialect.Coercions.MOST_DIGITS;
import static io.monodon.sql.dialect.Coercions.NULL;
import static io.monodon.sql.dialect.Coercions.TEXT;
import static io.monodon.sql.dialect.Coercions.asDecimal;
import static io.monodon.sql.dialect.Coercions.comparable;
import static io.monodon.sql.dialect.Coercions.isExact;
import static io.monodon.sql.dialect.Coercions.isFloating;
import static io.monodon.sql.dialect.Coercions.isNumber;
import static io.monodon.sql.dialect.Coercions.isWhole;
import static io.monodon.sql.dialect.Coercions.nameOf;
import static io.monodon.sql.dialect.Coercions.wholeDigits;
import static io.monodon.sql.dialect.Coercions.widen;
import static io.monodon.sql.dialect.Untranslatable.refuseIf;
import static java.util.stream.Collectors.joining;

import java.util.List;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types.DecimalType;

/// Arithmetic, comparison and logic, with a dialect's meaning.
record Operators(Dialect dialect, Coercions coercions) {
    /// To fit 38 digits, an engine gives up decimal places down to this many.
    private static final int KEPT_SCALE = 6;

    static Term require(Type type, Term term, String user) {
        refuseIf(!term.type().equals(type) && !term.type().equals(NULL), user + " on " + nameOf(term.type()));
        return widen(term, type);
    }

    /// `AND`, `OR` or `||`.
    static Term chain(String operator, List<Term> terms) {
        Type type = operator.equals("||") ? TEXT : BOOLEAN;
        return terms.size() == 1
                ? terms.getFirst()
                : new Term(
                        terms.stream()
                                .map(term -> require(type, term, operator).sql())
                                .collect(joining(" " + operator + " ", "(", ")")),
                        type);
    }

    static Term not(Term term) {
        return Term.of(BOOLEAN, "(NOT %s)", require(BOOLEAN, term, "NOT"));
    }

    Term arithmetic(Term left, String operator, Term right) {
        String construct = nameOf(left.type()) + " " + operator + " " + nameOf(right.type());
        refuseIf(!isNumber(left.type()) || !isNumber(right.type()), construct);
        boolean whole = isWhole(left.type()) && isWhole(right.type());
        if (!whole && isExact(left.type()) && isExact(right.type())) {
            refuseIf(!List.of("+", "-", "*").contains(operator), construct + ", a division of decimals");
            return decimal(left, operator, right);
        }
        Type type = coercions.common(left.type(), right.type());
        if (operator.equals("/") && dialect == Dialect.SPARK) {
            return Term.of(DOUBLE, "(%s / nullif(%s, 0))", widen(left, DOUBLE), widen(right, DOUBLE));
        }
        refuseIf(!whole && (operator.equals("%") || operator.equals("DIV")), construct);
        type = operator.equals("DIV") ? Coercions.LONG : type;
        String own = whole && (operator.equals("/") || operator.equals("DIV")) ? "//" : operator;
        return Term.of(type, "(%s %s %s)", widen(left, type), own, widen(right, type));
    }

    private static Term decimal(Term left, String operator, Term right) {
        DecimalType first = asDecimal(left.type());
        DecimalType second = asDecimal(right.type());
        boolean product = operator.equals("*");
        int scale = product ? first.scale() + second.scale() : Math.max(first.scale(), second.scale());
        int precision = product
                ? first.precision() + second.precision() + 1
                : Math.max(wholeDigits(first), wholeDigits(second)) + scale + 1;
        refuseIf(precision > MOST_DIGITS && scale > KEPT_SCALE, "decimal arithmetic that rounds to fit 38 digits");
        precision = Math.min(precision, MOST_DIGITS);
        // DuckDB would keep to the width of the operands, and overflow.
        Term wide = widen(left, DecimalType.of(precision, product ? first.scale() : scale));
        return Term.cast(DecimalType.of(precision, scale), "%s %s %s", wide, operator, widen(right, second));
    }

    /// To Trino `NaN` is neither equal to nor beyond anything. To Spark and DuckDB it is the greatest number.
    boolean hasUnorderedNan(Type type) {
        return dialect == Dialect.TRINO && isFloating(type);
    }

    Term compare(Term left, String operator, Term right) {
        List<Term> both = coercions.unify(List.of(left, right));
        Term first = comparable(both.getFirst());
        Term second = both.getLast();
        if (!hasUnorderedNan(first.type()) || operator.startsWith("IS")) {
            return Term.of(BOOLEAN, "(%s %s %s)", first, operator, second);
        }
        return switch (operator) {
            case "<>" -> not(compare(first, "=", second));
            case "<" -> compare(second, ">", first);
            case "<=" -> compare(second, ">=", first);
            default ->
                Term.of(BOOLEAN, "(%1$s %2$s %3$s AND (NOT isnan(%1$s) OR %3$s IS NULL))", first, operator, second);
        };
    }

    /// The first term is looked for among the others.
    Term in(List<Term> terms) {
        List<Term> all = coercions.unify(terms);
        Term sought = comparable(all.getFirst());
        List<Term> among = all.subList(1, all.size());
        // Whether Trino finds a NaN depends on how it plans the test.
        refuseIf(hasUnorderedNan(sought.type()), "IN on floats");
        return Term.of(
                BOOLEAN, "(%s IN (%s))", sought, among.stream().map(Term::sql).collect(joining(", ")));
    }

    /// @param results one for each condition, and last the one for when none holds
    Term choose(List<Term> conditions, List<Term> results) {
        List<Term> unified = coercions.unify(results);
        var sql = new StringBuilder("CASE");
        for (int i = 0; i < conditions.size(); i++) {
            sql.append(" WHEN %s THEN %s".formatted(require(BOOLEAN, conditions.get(i), "WHEN"), unified.get(i)));
        }
        return Term.of(unified.getLast().type(), "%s ELSE %s END", sql, unified.getLast());
    }
}
