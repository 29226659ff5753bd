package io.monodon.sql.pool;

import io.monodon.arrow.Fields;
import io.monodon.arrow.Layout;
import io.monodon.arrow.LogicalTypes;
import io.monodon.arrow.value.Types;
import io.monodon.base.ErrorCode;
import io.monodon.lance.expr.Sql;
import io.monodon.lance.schema.Blobs;
import io.monodon.sql.wire.ColumnType;
import java.util.List;
import java.util.stream.Stream;
import org.apache.arrow.vector.types.DateUnit;
import org.apache.arrow.vector.types.FloatingPointPrecision;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.jspecify.annotations.Nullable;

/// Describes columns to a worker, in the types that DuckDB has.
final class ColumnTypes {
    /// DuckDB keeps a decimal of up to this many digits in 64 bits.
    private static final int NARROW_DIGITS = 18;

    private static final int MOST_DIGITS = 38;

    private ColumnTypes() {}

    /// The nearest type of DuckDB's that loses nothing.
    static Field forDuckDb(Field column) {
        return Fields.rewrite(column, field -> switch (field.getType()) {
            case ArrowType.FloatingPoint real
            when real.getPrecision() == FloatingPointPrecision.HALF -> Fields.withType(field, Types.FLOAT.getType());
            case ArrowType.Decimal decimal -> {
                int digits = decimal.getPrecision() - Math.min(0, decimal.getScale());
                yield Fields.withType(
                        field,
                        digits > MOST_DIGITS
                                ? ArrowType.Utf8.INSTANCE
                                : new ArrowType.Decimal(digits, Math.max(0, decimal.getScale()), 128));
            }
            default -> field;
        });
    }

    static boolean isNarrow(ArrowType type) {
        return type instanceof ArrowType.Decimal decimal && decimal.getPrecision() <= NARROW_DIGITS;
    }

    /// @param above the path of its parent; null if a filter cannot name it
    static ColumnType describe(Field stored, @Nullable List<String> above) {
        ArrowType type = forDuckDb(stored).getType();
        boolean json = LogicalTypes.JSON.equals(stored.getChildren().isEmpty() ? LogicalTypes.nameOf(stored) : "");
        boolean alike = !json
                && type.equals(stored.getType())
                && !type.equals(new ArrowType.Date(DateUnit.MILLISECOND))
                && !Blobs.isMarked(stored.getMetadata());
        List<String> path = above == null || !alike
                ? null
                : Stream.concat(above.stream(), Stream.of(stored.getName())).toList();
        return new ColumnType(
                stored.getName(),
                format(type),
                json,
                path == null ? null : Sql.quote(path),
                stored.getChildren().stream()
                        .map(child -> describe(child, type instanceof ArrowType.Struct ? path : null))
                        .toList());
    }

    private static String format(ArrowType type) {
        return switch (type) {
            case ArrowType.Null _ -> "n";
            case ArrowType.Bool _ -> "b";
            case ArrowType.Int integer ->
                ""
                        + (integer.getIsSigned() ? "csil" : "CSIL")
                                .charAt(Integer.numberOfTrailingZeros(Layout.width(type)));
            case ArrowType.FloatingPoint _ -> Layout.width(type) == Float.BYTES ? "f" : "g";
            case ArrowType.Decimal decimal ->
                "d:" + decimal.getPrecision() + "," + decimal.getScale() + (isNarrow(type) ? ",64" : "");
            case ArrowType.Utf8 _ -> "u";
            case ArrowType.LargeUtf8 _ -> "U";
            case ArrowType.Binary _ -> "z";
            case ArrowType.LargeBinary _ -> "Z";
            case ArrowType.FixedSizeBinary binary -> "w:" + binary.getByteWidth();
            case ArrowType.Date date -> date.getUnit() == DateUnit.DAY ? "tdD" : "tdm";
            case ArrowType.Time time -> "tt" + unit(time.getUnit());
            case ArrowType.Timestamp time -> "ts" + unit(time.getUnit()) + (time.getTimezone() == null ? ":" : ":UTC");
            case ArrowType.Duration duration -> "tD" + unit(duration.getUnit());
            case ArrowType.List _ -> "+l";
            case ArrowType.LargeList _ -> "+L";
            case ArrowType.FixedSizeList list -> "+w:" + list.getListSize();
            case ArrowType.Struct _ -> "+s";
            case ArrowType.Map _ -> "+m";
            default -> throw ErrorCode.UNSUPPORTED.error("SQL cannot read the type " + type);
        };
    }

    private static char unit(TimeUnit unit) {
        return "smun".charAt(unit.ordinal());
    }
}
