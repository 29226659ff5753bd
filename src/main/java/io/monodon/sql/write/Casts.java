package io.monodon.sql.write;

import io.monodon.arrow.value.Types;
import io.monodon.lance.schema.Blobs;
import io.monodon.sql.text.SqlText;
import io.monodon.sql.text.Tokens;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.arrow.vector.types.FloatingPointPrecision;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;

/// Has DuckDB cast a value as it would for a column of its own. The result differs from the stored type at most in
/// ways that [Conform] mends.
final class Casts {
    private static final int MOST_DIGITS = 38;
    private static final List<String> INTEGERS = List.of("TINYINT", "SMALLINT", "INTEGER", "BIGINT");

    private Casts() {}

    static SqlText to(Field column, Object value) {
        if (Blobs.isStruct(column)) {
            // It takes either bytes or a struct.
            return SqlText.join(value.toString().matches("(?i)\\(?NULL\\)?") ? "CAST(NULL AS BLOB)" : value);
        }
        SqlText cast = SqlText.join("CAST(", value, " AS " + type(column) + ")");
        // DuckDB has no zoned times that are coarser than microseconds, and its zone is UTC.
        return column.getType() instanceof ArrowType.Timestamp time
                        && time.getTimezone() != null
                        && (time.getUnit() == TimeUnit.SECOND || time.getUnit() == TimeUnit.MILLISECOND)
                ? SqlText.join("CAST(CAST(", cast, " AS TIMESTAMP) AS " + timestamp(time.getUnit()) + ")")
                : cast;
    }

    private static String type(Field field) {
        if (Types.isJson(field)) {
            return "JSON";
        }
        return switch (field.getType()) {
            case ArrowType.Null _ -> "\"NULL\"";
            case ArrowType.Bool _ -> "BOOLEAN";
            case ArrowType.Int integer ->
                (integer.getIsSigned() ? "" : "U")
                        + INTEGERS.get(Integer.numberOfTrailingZeros(integer.getBitWidth() / Byte.SIZE));
            case ArrowType.FloatingPoint real ->
                real.getPrecision() == FloatingPointPrecision.DOUBLE ? "DOUBLE" : "FLOAT";
            case ArrowType.Decimal decimal
            when decimal.getPrecision() <= MOST_DIGITS
                    && decimal.getScale() >= 0
                    && decimal.getScale() <= decimal.getPrecision() ->
                "DECIMAL(" + decimal.getPrecision() + ", " + decimal.getScale() + ")";
            case ArrowType.Binary _, ArrowType.LargeBinary _, ArrowType.FixedSizeBinary _ -> "BLOB";
            case ArrowType.Date _ -> "DATE";
            case ArrowType.Time time -> time.getUnit() == TimeUnit.NANOSECOND ? "TIME_NS" : "TIME";
            case ArrowType.Timestamp time when time.getTimezone() == null -> timestamp(time.getUnit());
            case ArrowType.Timestamp time -> time.getUnit() == TimeUnit.NANOSECOND ? "TIMESTAMPTZ_NS" : "TIMESTAMPTZ";
            case ArrowType.Duration _ -> "INTERVAL";
            case ArrowType.List _, ArrowType.LargeList _, ArrowType.FixedSizeList _ -> type(Types.item(field)) + "[]";
            case ArrowType.Map _ ->
                field.getChildren().getFirst().getChildren().stream()
                        .map(Casts::type)
                        .collect(Collectors.joining(", ", "MAP(", ")"));
            case ArrowType.Struct _ ->
                field.getChildren().stream()
                        .map(member -> Tokens.quote(member.getName()) + " " + type(member))
                        .collect(Collectors.joining(", ", "STRUCT(", ")"));
            default -> "VARCHAR";
        };
    }

    private static String timestamp(TimeUnit unit) {
        return switch (unit) {
            case SECOND -> "TIMESTAMP_S";
            case MILLISECOND -> "TIMESTAMP_MS";
            case MICROSECOND -> "TIMESTAMP";
            case NANOSECOND -> "TIMESTAMP_NS";
        };
    }
}
