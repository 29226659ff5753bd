package io.monodon.sql.dialect;

import static io.monodon.sql.dialect.Coercions.BOOLEAN;
import static io.monodon.sql.dialect.Coercions.DATE;
import static io.monodon.sql.dialect.Coercions.DOUBLE;
import static io.monodon.sql.dialect.Coercions.INTEGER;
import static io.monodon.sql.dialect.Coercions.LONG;
import static io.monodon.sql.dialect.Coercions.MOST_DIGITS;
import static io.monodon.sql.dialect.Coercions.TEXT;
import static io.monodon.sql.dialect.Coercions.comparable;
import static io.monodon.sql.dialect.Coercions.isFloating;
import static io.monodon.sql.dialect.Coercions.isLocal;
import static io.monodon.sql.dialect.Coercions.isNumber;
import static io.monodon.sql.dialect.Coercions.isWhole;
import static io.monodon.sql.dialect.Coercions.widen;
import static io.monodon.sql.dialect.Untranslatable.refuseIf;
import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types.DecimalType;

/// One call of a function that is known to agree, for these types of argument.
///
/// @param name in small letters
/// @param suffix the translated `FILTER` and `OVER` clauses
record FunctionCall(Operators operators, String name, boolean distinct, List<Term> arguments, String suffix) {
    static final Set<String> NAMES = Set.of("""
            abs avg bool_and bool_or coalesce concat count count_if date_trunc day dense_rank hour if ifnull lag lead
            length lower ltrim max min minute month nullif nvl quarter rank replace round row_number rtrim starts_with
            startswith substr substring sum trim upper year""".split("\\s+"));

    /// What Trino trims. Spark trims only spaces.
    private static final String WHITESPACE = IntStream.rangeClosed(0, Character.MAX_VALUE)
            .filter(Character::isWhitespace)
            .mapToObj(Character::toString)
            .collect(joining());

    /// Letters whose other case is several letters, or depends on their place in a word.
    private static final String UNSURE_LOWER = "İΣ";

    private static final String UNSURE_UPPER = "ßŉǰΐΰև\\x{1E96}-\\x{1E9A}\\x{1F50}-\\x{1FFC}\\x{FB00}-\\x{FB17}";

    /// Letters that have had another case only since Unicode 16, which not every engine knows.
    private static final String NEW_CASES =
            "ƛɤ\\x{1C89}\\x{1C8A}\\x{A7CB}-\\x{A7DC}\\x{10D50}-\\x{10D85}\\x{16EA0}-\\x{16ED3}";

    Term translate() {
        return switch (name + "/" + arguments.size()) {
            case "count/0" -> Term.of(LONG, "count(*)%s", suffix);
            case "count/1" -> new Term(aggregate("count", distinct ? comparable(first()) : first()), LONG);
            case "count_if/1" -> new Term(aggregate("count", Term.of(BOOLEAN, "nullif(%s, false)", flag())), LONG);
            case "bool_and/1", "bool_or/1" -> new Term(aggregate(name, flag()), BOOLEAN);
            case "min/1", "max/1" -> extreme();
            case "sum/1", "avg/1" -> total();
            case "row_number/0", "rank/0", "dense_rank/0" -> Term.cast(counter(), "%s()%s", name, suffix);
            case "lag/1", "lead/1" -> Term.of(first().type(), "%s(%s)%s", name, first(), suffix);
            case "lag/2", "lead/2" -> Term.of(first().type(), "%s(%s, %d)%s", name, first(), count(1, 0), suffix);
            default -> {
                require(!distinct && suffix.isEmpty() && !arguments.isEmpty());
                yield scalar();
            }
        };
    }

    private Term scalar() {
        return switch (Set.of("coalesce", "concat").contains(name) ? name : name + "/" + arguments.size()) {
            case "coalesce", "nvl/2", "ifnull/2" -> {
                List<Term> all = operators.coercions().unify(arguments);
                yield Term.of(
                        all.getFirst().type(),
                        "coalesce(%s)",
                        all.stream().map(Term::sql).collect(joining(", ")));
            }
            case "nullif/2" ->
                operators.choose(
                        List.of(operators.compare(first(), "=", arguments.get(1))), List.of(nothing(), first()));
            case "if/2" -> operators.choose(List.of(first()), List.of(arguments.get(1), nothing()));
            case "if/3" -> operators.choose(List.of(first()), arguments.subList(1, 3));
            case "abs/1" -> {
                require(isNumber(first().type()));
                yield Term.of(first().type(), "abs(%s)", first());
            }
            case "round/1", "round/2" -> round(arguments.size() == 1 ? 0 : count(1, 0));
            // DuckDB's own concat passes over nulls.
            case "concat" -> {
                require(arguments.size() > 1);
                yield Operators.chain("||", arguments);
            }
            case "length/1" -> Term.cast(counter(), "length(%s)", text(0));
            case "lower/1" -> changeCase(UNSURE_LOWER);
            case "upper/1" -> changeCase(UNSURE_UPPER);
            case "trim/1", "ltrim/1", "rtrim/1" ->
                Term.of(TEXT, "%s(%s, '%s')", name, text(0), isSpark() ? " " : WHITESPACE);
            case "substr/2", "substring/2" -> Term.of(TEXT, "substr(%s, %d)", text(0), count(1, 1));
            case "substr/3", "substring/3" -> Term.of(TEXT, "substr(%s, %d, %d)", text(0), count(1, 1), count(2, 0));
            case "replace/3" -> {
                String sought = arguments.get(1).literal();
                refuseIf(sought == null || sought.isEmpty(), "replace() of what may be an empty string");
                yield Term.of(TEXT, "replace(%s, %s, %s)", text(0), text(1), text(2));
            }
            case "starts_with/2", "startswith/2" -> Term.of(BOOLEAN, "starts_with(%s, %s)", text(0), text(1));
            case "year/1", "quarter/1", "month/1", "day/1", "hour/1", "minute/1" -> {
                // Spark would read a date as midnight in the session's time zone, which some days lack.
                require(isLocal(first().type())
                        && !(name.matches("hour|minute") && first().type().equals(DATE)));
                yield Term.cast(counter(), "%s(%s)", name, first());
            }
            case "date_trunc/2" -> {
                Term time = arguments.get(1);
                // Spark's gives an instant in the session's time zone.
                require(!isSpark() && isLocal(time.type()));
                String units = time.type().equals(DATE) ? "" : "|hour|minute";
                require(String.valueOf(first().literal()).matches("(?i)year|quarter|month|week|day" + units));
                yield Term.cast(time.type(), "date_trunc(%s, %s)", first(), time);
            }
            default -> throw refusal();
        };
    }

    private String aggregate(String function, Term argument) {
        return "%s(%s%s)%s".formatted(function, distinct ? "DISTINCT " : "", argument, suffix);
    }

    private Term extreme() {
        Type type = comparable(first()).type();
        // Trino's maximum is NaN only if there is nothing else, as every engine's minimum is.
        return name.equals("max") && operators.hasUnorderedNan(type)
                ? Term.of(type, "(-%s)", aggregate("min", Term.of(type, "(-%s)", first())))
                : new Term(aggregate(name, first()), type);
    }

    private Term total() {
        Type type = first().type();
        if (name.equals("sum") && type instanceof DecimalType decimal) {
            int precision = isSpark() ? Math.min(MOST_DIGITS, decimal.precision() + 10) : MOST_DIGITS;
            return Term.cast(DecimalType.of(precision, decimal.scale()), "%s", aggregate(name, first()));
        }
        if (name.equals("sum") && isWhole(type)) {
            return Term.cast(LONG, "%s", aggregate(name, first()));
        }
        require(isWhole(type) || isFloating(type));
        return Term.cast(isSpark() || isWhole(type) ? DOUBLE : type, "%s", aggregate(name, widen(first(), DOUBLE)));
    }

    private Term round(int places) {
        if (first().type() instanceof DecimalType decimal) {
            int scale = isSpark() || arguments.size() == 1 ? Math.min(places, decimal.scale()) : decimal.scale();
            var type = DecimalType.of(Math.min(MOST_DIGITS, decimal.precision() + 1), scale);
            return Term.cast(
                    type, "round(%s, %d)", widen(first(), DecimalType.of(MOST_DIGITS, decimal.scale())), places);
        }
        require(first().type().equals(DOUBLE) && places <= 10);
        // Spark rounds the digits that it would print, and Trino the binary value.
        return isSpark()
                ? Term.of(
                        DOUBLE,
                        "coalesce(round(TRY_CAST(%1$s::VARCHAR AS DECIMAL(38, 21)), %2$d)::VARCHAR::DOUBLE, %1$s)",
                        first(),
                        places)
                : Term.of(DOUBLE, "round(%s, %d)", first(), places);
    }

    private Term changeCase(String unsure) {
        return Term.of(
                TEXT,
                "CASE WHEN regexp_matches(%1$s, '%2$s') THEN error('A view calls %3$s() on ' "
                        + "|| regexp_extract(%1$s, '%2$s') || ', for which engines differ') ELSE %3$s(%1$s) END",
                text(0),
                "[" + unsure + NEW_CASES + "]",
                name);
    }

    private boolean isSpark() {
        return operators.dialect() == Dialect.SPARK;
    }

    /// The type of a length, a rank or a field of a date.
    private Type counter() {
        return isSpark() ? INTEGER : LONG;
    }

    private static Term nothing() {
        return new Term("NULL", Coercions.NULL);
    }

    private Term first() {
        return arguments.getFirst();
    }

    private Term flag() {
        return Operators.require(BOOLEAN, first(), name + "()");
    }

    private Term text(int index) {
        return Operators.require(TEXT, arguments.get(index), name + "()");
    }

    private int count(int index, int least) {
        int value = arguments.get(index).count();
        refuseIf(
                value < least,
                "%s() whose argument %d is not a constant of at least %d".formatted(name, index + 1, least));
        return value;
    }

    private void require(boolean agrees) {
        if (!agrees) {
            throw refusal();
        }
    }

    private Untranslatable refusal() {
        return new Untranslatable(arguments.stream()
                .map(argument -> Coercions.nameOf(argument.type()))
                .collect(joining(", ", name + "(", ")")));
    }
}
