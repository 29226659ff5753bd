package io.monodon.sql.catalog;

import io.monodon.arrow.Layout;
import io.monodon.arrow.LogicalTypes;
import io.monodon.base.ErrorCode;
import io.monodon.sql.text.Tokens;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;

/// DuckDB's names for the types that columns have in a query.
public final class SqlTypes {
    private static final List<String> INTEGERS = List.of("TINYINT", "SMALLINT", "INTEGER", "BIGINT");
    private static final int MOST_DIGITS = 38;

    private SqlTypes() {}

    public static String nameOf(Field field) {
        List<Field> members = field.getChildren();
        if (members.isEmpty() && LogicalTypes.JSON.equals(LogicalTypes.nameOf(field))) {
            return "JSON";
        }
        return switch (field.getType()) {
            case ArrowType.Null _ -> "\"NULL\"";
            case ArrowType.Bool _ -> "BOOLEAN";
            case ArrowType.Int integer ->
                (integer.getIsSigned() ? "" : "U") + INTEGERS.get(Integer.numberOfTrailingZeros(Layout.width(integer)));
            case ArrowType.FloatingPoint real -> Layout.width(real) == Double.BYTES ? "DOUBLE" : "FLOAT";
            case ArrowType.Decimal decimal -> {
                int digits = decimal.getPrecision() - Math.min(0, decimal.getScale());
                yield digits > MOST_DIGITS
                        ? "VARCHAR"
                        : "DECIMAL(%d,%d)".formatted(digits, Math.max(0, decimal.getScale()));
            }
            case ArrowType.Utf8 _, ArrowType.LargeUtf8 _ -> "VARCHAR";
            case ArrowType.Binary _, ArrowType.LargeBinary _, ArrowType.FixedSizeBinary _ -> "BLOB";
            case ArrowType.Date _ -> "DATE";
            case ArrowType.Time time -> time.getUnit() == TimeUnit.NANOSECOND ? "TIME_NS" : "TIME";
            case ArrowType.Timestamp time
            when time.getTimezone() != null ->
                time.getUnit() == TimeUnit.NANOSECOND ? "TIMESTAMPTZ_NS" : "TIMESTAMP WITH TIME ZONE";
            case ArrowType.Timestamp time ->
                "TIMESTAMP" + List.of("_S", "_MS", "", "_NS").get(time.getUnit().ordinal());
            case ArrowType.Duration _ -> "INTERVAL";
            case ArrowType.List _, ArrowType.LargeList _ -> nameOf(members.getFirst()) + "[]";
            case ArrowType.FixedSizeList list -> nameOf(members.getFirst()) + "[" + list.getListSize() + "]";
            case ArrowType.Map _ ->
                members.getFirst().getChildren().stream()
                        .map(SqlTypes::nameOf)
                        .collect(Collectors.joining(", ", "MAP(", ")"));
            case ArrowType.Struct _ ->
                members.stream()
                        .map(member -> Tokens.quote(member.getName()) + " " + nameOf(member))
                        .collect(Collectors.joining(", ", "STRUCT(", ")"));
            default -> throw ErrorCode.UNSUPPORTED.error("SQL cannot read the type " + field.getType());
        };
    }
}
