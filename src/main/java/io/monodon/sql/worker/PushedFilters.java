package io.monodon.sql.worker;

import io.monodon.sql.wire.ColumnType;
import java.math.BigInteger;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.LongFunction;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Writes DuckDB's predicates in Lance's dialect, as far as they mean the same there.
///
/// @param columns finds the column that a reference names
record PushedFilters(LongFunction<ColumnType> columns) {
    private static final int CAST = 12;
    private static final int NOT = 13;
    private static final int IS_NULL = 14;
    private static final int IS_NOT_NULL = 15;
    private static final int IN = 35;
    private static final int BETWEEN = 38;
    private static final int AND = 50;
    private static final int OR = 51;
    private static final int CONSTANT = 75;
    private static final int FUNCTION = 141;
    private static final int COLUMN = 228;
    private static final Map<Integer, String> COMPARISONS =
            Map.of(25, "=", 26, "<>", 27, "<", 28, ">", 29, "<=", 30, ">=");
    private static final Pattern TIME = Pattern.compile("\\d{4}-\\d\\d-\\d\\d( [\\d:.]+)?");

    /// A filter that keeps at least the rows that the predicate does.
    Optional<String> implied(long predicate) {
        List<Long> terms = children(predicate);
        int kind = kindOf(predicate);
        return switch (kind) {
            case AND -> joined(terms.stream().map(this::implied).filter(Optional::isPresent), " AND ");
            case OR -> joined(terms.stream().map(this::implied), " OR ");
            case COLUMN -> path(predicate).map(path -> path + " = true");
            case NOT -> path(terms.getFirst()).map(path -> path + " = false");
            case IS_NULL -> path(terms.getFirst()).map(path -> path + " IS NULL");
            case IS_NOT_NULL -> path(terms.getFirst()).map(path -> path + " IS NOT NULL");
            case IN ->
                path(terms.getFirst())
                        .flatMap(path -> joined(terms.stream().skip(1).map(PushedFilters::constant), ", ")
                                .map(values -> path + " IN " + values));
            // Either bound may be exclusive, which cannot be seen here.
            case BETWEEN ->
                joined(
                        Stream.of(
                                written("%s >= %s", terms.get(0), terms.get(1)),
                                written("%s <= %s", terms.get(0), terms.get(2))),
                        " AND ");
            case FUNCTION -> terms.size() == 2 ? call(predicate, terms.get(0), terms.get(1)) : Optional.empty();
            default ->
                Optional.ofNullable(COMPARISONS.get(kind))
                        .flatMap(operator -> written("%s " + operator + " %s", terms.get(0), terms.get(1))
                                .or(() -> written("%2$s " + operator + " %1$s", terms.get(1), terms.get(0))));
        };
    }

    private Optional<String> call(long call, long column, long constant) {
        boolean onText = typeOf(column) == TypeIds.VARCHAR;
        return switch (DuckDb.borrow("expression_function_get_name", call)) {
            case String name
            when onText && (name.equals("prefix") || name.equals("starts_with")) ->
                written("starts_with(%s, %s)", column, constant);
            case String name
            when onText && (name.equals("suffix") || name.equals("ends_with")) ->
                written("ends_with(%s, %s)", column, constant);
            case String name when onText && name.equals("contains") -> written("contains(%s, %s)", column, constant);
            case String name
            when name.matches("(list|array)_(contains|has)") && typeOf(constant) == TypeIds.VARCHAR ->
                written("array_has(%s, %s)", column, constant);
            default -> Optional.empty();
        };
    }

    private Optional<String> written(String form, long column, long constant) {
        return path(column).flatMap(path -> constant(constant).map(value -> form.formatted(path, value)));
    }

    private static Optional<String> joined(Stream<Optional<String>> parts, String separator) {
        List<Optional<String>> all = parts.toList();
        return all.isEmpty() || all.contains(Optional.<String>empty())
                ? Optional.empty()
                : Optional.of(all.stream().map(Optional::orElseThrow).collect(Collectors.joining(separator, "(", ")")));
    }

    private Optional<String> path(long expression) {
        return column(expression).map(ColumnType::path);
    }

    /// A column or a member of one, perhaps under a cast that changes no value.
    private Optional<ColumnType> column(long expression) {
        List<Long> below = children(expression);
        return switch (kindOf(expression)) {
            case COLUMN -> Optional.of(columns.apply(DuckDb.get("expression_column_ref_get_index", expression)));
            case CAST -> keepsValues(expression, below.getFirst()) ? column(below.getFirst()) : Optional.empty();
            case FUNCTION ->
                DuckDb.borrow("expression_function_get_name", expression).equals("struct_extract")
                        ? column(below.getFirst())
                                .flatMap(struct -> text(below.getLast()).flatMap(name -> member(struct, name)))
                        : Optional.empty();
            default -> Optional.empty();
        };
    }

    private static boolean keepsValues(long cast, long value) {
        int from = typeOf(value);
        int to = typeOf(cast);
        return DuckDb.get("expression_cast_get_mode", cast) == 0
                && ((TypeIds.isInteger(from) && TypeIds.isInteger(to))
                        || (TypeIds.isTimestamp(from) && TypeIds.isTimestamp(to) && from < to));
    }

    /// DuckDB finds a member whatever its case, and renames one of two that differ only so.
    private static Optional<ColumnType> member(ColumnType struct, String name) {
        List<ColumnType> found = struct.children().stream()
                .filter(child -> child.name().equalsIgnoreCase(name))
                .toList();
        return found.size() == 1 ? Optional.of(found.getFirst()) : Optional.empty();
    }

    private static Optional<String> constant(long expression) {
        return text(expression).map(text -> literal(text, expression));
    }

    private static @Nullable String literal(String text, long constant) {
        int type = typeOf(constant);
        return switch (type) {
            case TypeIds.BOOLEAN -> text;
            case TypeIds.VARCHAR -> "'" + text.replace("'", "''") + "'";
            case TypeIds.FLOAT, TypeIds.DOUBLE -> real(text, type == TypeIds.FLOAT);
            case TypeIds.DECIMAL ->
                DuckDb.using(
                                "logical_type",
                                DuckDb.get("expression_get_return_type", constant),
                                decimal -> DuckDb.print("logical_type_to_text", decimal))
                        + " '" + text + "'";
            case TypeIds.DATE -> TIME.matcher(text).matches() ? "date '" + text + "'" : null;
            case TypeIds.TIMESTAMP_TZ, TypeIds.TIMESTAMP_TZ_NS ->
                timestamp(text.replaceFirst("\\+00$", ""), type == TypeIds.TIMESTAMP_TZ_NS, "Z");
            default ->
                TypeIds.isTimestamp(type)
                        ? timestamp(text, type == TypeIds.TIMESTAMP_NS, "")
                        : TypeIds.isInteger(type) && new BigInteger(text).abs().bitLength() < Long.SIZE ? text : null;
        };
    }

    private static @Nullable String timestamp(String text, boolean nanos, String zone) {
        return TIME.matcher(text).matches() ? "timestamp(" + (nanos ? 9 : 6) + ") '" + text + zone + "'" : null;
    }

    /// The two zeros are equal in DuckDB, but an index may tell them apart.
    private static @Nullable String real(String text, boolean single) {
        if (text.contains("n")) {
            return null;
        }
        double value = single ? Float.parseFloat(text) : Double.parseDouble(text);
        return value == 0 ? null : Double.toString(value);
    }

    /// A constant that is not null.
    private static Optional<String> text(long expression) {
        return kindOf(expression) != CONSTANT
                ? Optional.empty()
                : DuckDb.using(
                        "value",
                        DuckDb.get("expression_constant_get_value", expression),
                        value -> DuckDb.get("value_is_null", value) != 0
                                ? Optional.empty()
                                : Optional.of(DuckDb.print("value_to_string", value)));
    }

    private static int kindOf(long expression) {
        return (int) DuckDb.get("expression_get_type", expression);
    }

    private static int typeOf(long expression) {
        return DuckDb.using("logical_type", DuckDb.get("expression_get_return_type", expression), type ->
                (int) DuckDb.get("logical_type_get_id", type));
    }

    private static List<Long> children(long expression) {
        return LongStream.range(0, DuckDb.get("expression_get_child_count", expression))
                .mapToObj(i -> DuckDb.get("expression_get_child", expression, i))
                .toList();
    }
}
