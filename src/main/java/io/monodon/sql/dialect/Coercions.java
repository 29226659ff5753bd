package io.monodon.sql.dialect;

import static io.monodon.sql.dialect.Untranslatable.refuseIf;
import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Type.TypeID;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.DecimalType;

/// How a dialect brings values to one type, unasked or by `CAST`.
record Coercions(Dialect dialect) {
    static final int MOST_DIGITS = 38;

    static final Type NULL = Types.UnknownType.get();
    static final Type BOOLEAN = Types.BooleanType.get();
    static final Type INTEGER = Types.IntegerType.get();
    static final Type LONG = Types.LongType.get();
    static final Type FLOAT = Types.FloatType.get();
    static final Type DOUBLE = Types.DoubleType.get();
    static final Type TEXT = Types.StringType.get();
    static final Type DATE = Types.DateType.get();
    static final Type TIMESTAMP = Types.TimestampType.withoutZone();

    static boolean isWhole(Type type) {
        return type.equals(INTEGER) || type.equals(LONG);
    }

    static boolean isExact(Type type) {
        return isWhole(type) || type instanceof DecimalType;
    }

    static boolean isFloating(Type type) {
        return type.equals(FLOAT) || type.equals(DOUBLE);
    }

    static boolean isNumber(Type type) {
        return isExact(type) || isFloating(type);
    }

    /// A date or a time whose fields do not depend on the session's time zone.
    static boolean isLocal(Type type) {
        return type.equals(DATE) || type.equals(TIMESTAMP);
    }

    /// Refuses what the engines order or compare in different ways, such as lists that hold nulls.
    static Term comparable(Term term) {
        Set<TypeID> others = Set.of(TypeID.UNKNOWN, TypeID.BOOLEAN, TypeID.STRING, TypeID.DATE, TypeID.TIMESTAMP);
        refuseIf(
                !isNumber(term.type()) && !others.contains(term.type().typeId()),
                "a comparison of values of type " + nameOf(term.type()));
        return term;
    }

    static DecimalType asDecimal(Type exact) {
        return exact instanceof DecimalType decimal ? decimal : DecimalType.of(exact.equals(LONG) ? 20 : 10, 0);
    }

    /// DuckDB's name for a type, which leaves out the ids and nullability of what is nested.
    static String nameOf(Type type) {
        return switch (type) {
            case Types.IntegerType _ -> "INTEGER";
            case Types.LongType _ -> "BIGINT";
            case Types.StringType _ -> "VARCHAR";
            case Types.TimestampType time -> time.shouldAdjustToUTC() ? "TIMESTAMPTZ" : "TIMESTAMP";
            case Types.BinaryType _, Types.FixedType _ -> "BLOB";
            case Types.ListType list -> nameOf(list.elementType()) + "[]";
            case Types.MapType map -> "MAP(%s, %s)".formatted(nameOf(map.keyType()), nameOf(map.valueType()));
            case Types.StructType struct ->
                struct.fields().stream()
                        .map(field -> Columns.quote(field.name()) + " " + nameOf(field.type()))
                        .collect(joining(", ", "STRUCT(", ")"));
            default -> type.toString().toUpperCase(Locale.ROOT);
        };
    }

    static boolean same(Type left, Type right) {
        return nameOf(left).equals(nameOf(right));
    }

    /// For a conversion that every engine makes alike.
    static Term widen(Term term, Type type) {
        return same(term.type(), type) ? term : Term.cast(type, "%s", term);
    }

    /// Brings terms that are compared, or are each other's alternatives, to one type.
    List<Term> unify(List<Term> terms) {
        // Spark reads a string beside a date as a date.
        boolean dates = dialect == Dialect.SPARK && terms.stream().anyMatch(term -> term.is(TypeID.DATE));
        List<Term> read = terms.stream()
                .map(term -> dates && term.is(TypeID.STRING) && term.literal() != null ? cast(term, DATE) : term)
                .toList();
        Type common = read.stream().map(Term::type).reduce(NULL, this::common);
        return read.stream().map(term -> widen(term, common)).toList();
    }

    Type common(Type left, Type right) {
        if (same(left, right) || right.equals(NULL)) {
            return left;
        } else if (left.equals(NULL)) {
            return right;
        } else if (isWhole(left) && isWhole(right)) {
            return LONG;
        } else if (isExact(left) && isExact(right)) {
            int scale = Math.max(asDecimal(left).scale(), asDecimal(right).scale());
            int precision = scale + Math.max(wholeDigits(left), wholeDigits(right));
            refuseIf(precision > MOST_DIGITS, "decimals that together need more than 38 digits");
            return DecimalType.of(precision, scale);
        } else if (isNumber(left) && isNumber(right)) {
            return dialect == Dialect.SPARK || left.equals(DOUBLE) || right.equals(DOUBLE) ? DOUBLE : FLOAT;
        }
        refuseIf(
                !isLocal(left) || !isLocal(right),
                "an implicit conversion between " + nameOf(left) + " and " + nameOf(right));
        return TIMESTAMP;
    }

    static int wholeDigits(Type exact) {
        return asDecimal(exact).precision() - asDecimal(exact).scale();
    }

    Term cast(Term term, Type to) {
        Type from = term.type();
        if (isWhole(to) && isNumber(from) && !isWhole(from)) {
            return Term.cast(to, "%s(%s)", dialect == Dialect.SPARK ? "trunc" : "round", term);
        }
        if (to.equals(DATE) && from.equals(TEXT) && term.literal() != null) {
            return Literals.typed(dialect, "DATE", term.literal());
        }
        boolean alike = same(from, to)
                || from.equals(NULL)
                || (isExact(from) && isNumber(to))
                || (isFloating(from) && isFloating(to))
                || (isLocal(from) && isLocal(to))
                || (from.equals(BOOLEAN) && isWhole(to))
                || (to.equals(TEXT) && (isWhole(from) || from.equals(BOOLEAN)));
        refuseIf(!alike, "a cast from " + nameOf(from) + " to " + nameOf(to));
        return new Term(widen(term, to).sql(), to);
    }
}
