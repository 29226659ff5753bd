package io.monodon.spark;

import io.monodon.base.MonodonException;
import io.monodon.lance.expr.Sql;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.arrow.vector.types.DateUnit;
import org.apache.arrow.vector.types.FloatingPointPrecision;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.apache.arrow.vector.types.pojo.Schema;
import org.apache.spark.sql.connector.expressions.Expression;
import org.apache.spark.sql.connector.expressions.Literal;
import org.apache.spark.sql.connector.expressions.NamedReference;
import org.apache.spark.sql.connector.expressions.filter.Predicate;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/// Writes Spark's predicates in the engine's SQL, but only those that mean exactly the same there.
record PushedFilters(Schema schema) {
    private static final long FIRST_DAY = LocalDate.of(1, 1, 1).toEpochDay();
    private static final long LAST_DAY = LocalDate.of(9999, 12, 31).toEpochDay();
    private static final DateTimeFormatter TIMESTAMP =
            DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss.SSSSSS", Locale.ROOT);

    /// All of the predicates as one filter, if there is one and it is within the engine's limits.
    Optional<String> allOf(List<Predicate> predicates) {
        return joined(predicates.stream().map(this::sql), " AND ").filter(sql -> {
            try {
                Sql.filter(sql, schema);
                return true;
            } catch (MonodonException _) {
                return false;
            }
        });
    }

    private Optional<String> sql(Expression expression) {
        if (!(expression instanceof Predicate predicate)) {
            return Optional.empty();
        }
        String name = predicate.name();
        Expression[] terms = predicate.children();
        return switch (name) {
            case "AND", "OR" ->
                joined(Stream.of(terms).map(this::sql), " " + name + " ").map(sql -> "(" + sql + ")");
            case "NOT" -> sql(terms[0]).map(sql -> "(NOT " + sql + ")");
            case "IS_NULL", "IS_NOT_NULL" ->
                column(terms[0]).map(column -> "(" + column.sql() + " " + name.replace('_', ' ') + ")");
            case "=", "<>", "<", "<=", ">", ">=" -> compared(terms, "(%s " + name + " %s)");
            case "<=>" -> compared(terms, "(%s IS NOT DISTINCT FROM %s)");
            case "IN" -> compared(terms, "(%s IN (%s))");
            case "STARTS_WITH", "ENDS_WITH", "CONTAINS" -> compared(terms, name.toLowerCase(Locale.ROOT) + "(%s, %s)");
            default -> Optional.empty();
        };
    }

    /// A column and then constants.
    private Optional<String> compared(Expression[] terms, String form) {
        return column(terms[0])
                .flatMap(column -> joined(Stream.of(terms).skip(1).map(term -> constant(term, column.field())), ", ")
                        .map(constants -> form.formatted(column.sql(), constants)));
    }

    private static Optional<String> joined(Stream<Optional<String>> parts, String separator) {
        List<Optional<String>> all = parts.toList();
        return all.isEmpty() || all.contains(Optional.<String>empty())
                ? Optional.empty()
                : Optional.of(all.stream().map(Optional::orElseThrow).collect(Collectors.joining(separator)));
    }

    private record Named(String sql, Field field) {}

    private Optional<Named> column(Expression expression) {
        if (!(expression instanceof NamedReference reference)) {
            return Optional.empty();
        }
        Optional<Field> found =
                Optional.of(new Field("", FieldType.nullable(ArrowType.Struct.INSTANCE), schema.getFields()));
        for (String name : reference.fieldNames()) {
            found = found.filter(parent -> parent.getType() instanceof ArrowType.Struct)
                    .flatMap(parent -> parent.getChildren().stream()
                            .filter(child -> child.getName().equals(name))
                            .findFirst());
        }
        return found.map(field -> new Named(Sql.quote(List.of(reference.fieldNames())), field));
    }

    private static Optional<String> constant(Expression term, Field column) {
        return term instanceof Literal<?> literal
                        && literal.value() != null
                        && literal.dataType().equals(SparkTypes.of(column))
                ? Optional.ofNullable(constant(literal.value(), column.getType()))
                : Optional.empty();
    }

    /// Null where Spark sees converted values, or SQL cannot say this one.
    private static @Nullable String constant(Object value, ArrowType type) {
        return switch (type) {
            case ArrowType.Bool _ -> value.toString();
            case ArrowType.Int _
            when value instanceof Number number && number.longValue() != Long.MIN_VALUE -> value.toString();
            // The two zeros are equal in Spark, but an index may tell them apart.
            case ArrowType.FloatingPoint real
            when real.getPrecision() != FloatingPointPrecision.HALF
                    && value instanceof Number number
                    && Double.isFinite(number.doubleValue())
                    && number.doubleValue() != 0 -> Double.toString(number.doubleValue());
            case ArrowType.Decimal decimal
            when value instanceof Decimal number ->
                "decimal(%s, %s) '%s'"
                        .formatted(
                                decimal.getPrecision(),
                                decimal.getScale(),
                                number.toJavaBigDecimal().toPlainString());
            case ArrowType.Utf8 _, ArrowType.LargeUtf8 _
            when value instanceof UTF8String text && text.isValid() ->
                "'" + text.toString().replace("'", "''") + "'";
            case ArrowType.Date date
            when date.getUnit() == DateUnit.DAY && value instanceof Integer day && hasFourDigits(day) ->
                "date '" + LocalDate.ofEpochDay(day) + "'";
            case ArrowType.Timestamp time
            when time.getUnit() == TimeUnit.MICROSECOND
                    && (time.getTimezone() == null || time.getTimezone().equals("UTC"))
                    && value instanceof Long micros -> {
                LocalDateTime clock =
                        LocalDateTime.ofInstant(Instant.EPOCH.plus(micros, ChronoUnit.MICROS), ZoneOffset.UTC);
                yield hasFourDigits(clock.toLocalDate().toEpochDay())
                        ? "timestamp(6) '" + TIMESTAMP.format(clock) + "'"
                        : null;
            }
            default -> null;
        };
    }

    private static boolean hasFourDigits(long day) {
        return day >= FIRST_DAY && day <= LAST_DAY;
    }
}
