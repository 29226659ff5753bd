package io.monodon.arrow.value;

import io.monodon.arrow.Fields;
import io.monodon.arrow.Layout;
import io.monodon.arrow.LogicalTypes;
import io.monodon.arrow.TimeScale;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.arrow.vector.types.DateUnit;
import org.apache.arrow.vector.types.FloatingPointPrecision;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.jspecify.annotations.Nullable;

/// The types that expressions make, and facts about types.
public final class Types {
    public static final Field NULL = of(ArrowType.Null.INSTANCE);
    public static final Field BOOLEAN = of(ArrowType.Bool.INSTANCE);
    public static final Field INT = integer(32, true);
    public static final Field BIGINT = integer(64, true);
    public static final Field UNSIGNED_BIGINT = integer(64, false);
    public static final Field FLOAT = of(new ArrowType.FloatingPoint(FloatingPointPrecision.SINGLE));
    public static final Field DOUBLE = of(new ArrowType.FloatingPoint(FloatingPointPrecision.DOUBLE));
    public static final Field TEXT = of(ArrowType.Utf8.INSTANCE);
    public static final Field LARGE_TEXT = of(ArrowType.LargeUtf8.INSTANCE);
    public static final Field BINARY = of(ArrowType.Binary.INSTANCE);
    public static final Field DATE = of(new ArrowType.Date(DateUnit.DAY));
    public static final Field TIME = of(new ArrowType.Time(TimeUnit.NANOSECOND, 64));

    /// JSON as the engine holds it, in [Jsonb].
    public static final Field JSON = new Field(
            "",
            new FieldType(
                    true, ArrowType.LargeBinary.INSTANCE, null, Map.of(LogicalTypes.EXTENSION_NAME, "lance.json")),
            List.of());

    private Types() {}

    public static Field of(ArrowType type) {
        return Field.nullable("", type);
    }

    public static Field integer(int bits, boolean signed) {
        return of(new ArrowType.Int(bits, signed));
    }

    public static Field decimal(int precision, int scale) {
        return of(new ArrowType.Decimal(precision, scale, precision > 38 ? 256 : 128));
    }

    public static Field timestamp(long nanosPerUnit, @Nullable String zone) {
        return of(new ArrowType.Timestamp(unit(nanosPerUnit), zone));
    }

    public static Field duration(long nanosPerUnit) {
        return of(new ArrowType.Duration(unit(nanosPerUnit)));
    }

    private static TimeUnit unit(long nanos) {
        if (nanos >= 1_000_000) {
            return nanos == 1_000_000 ? TimeUnit.MILLISECOND : TimeUnit.SECOND;
        }
        return nanos == 1 ? TimeUnit.NANOSECOND : TimeUnit.MICROSECOND;
    }

    public static Field list(Field item) {
        return new Field("", FieldType.nullable(ArrowType.List.INSTANCE), List.of(Fields.named(plain(item), "item")));
    }

    public static Field item(Field list) {
        return list.getChildren().getFirst();
    }

    /// A column's type, nullable and without its name, metadata and dictionary mark.
    public static Field plain(Field type) {
        return isJson(type) ? JSON : new Field("", FieldType.nullable(type.getType()), type.getChildren());
    }

    /// Whether values of the two types are laid out and read alike.
    public static boolean same(Field left, Field right) {
        if (!left.getType().equals(right.getType()) || isJson(left) != isJson(right)) {
            return false;
        }
        List<Field> children = left.getChildren();
        return children.size() == right.getChildren().size()
                && IntStream.range(0, children.size()).allMatch(i -> {
                    Field other = right.getChildren().get(i);
                    return same(children.get(i), other)
                            && (Kind.of(left) == Kind.LIST
                                    || children.get(i).getName().equals(other.getName()));
                });
    }

    public static boolean isJson(Field type) {
        return type.getType() instanceof ArrowType.LargeBinary
                && "lance.json".equals(type.getMetadata().get(LogicalTypes.EXTENSION_NAME));
    }

    public static int bits(Field type) {
        return 8 * Layout.width(type.getType());
    }

    public static boolean isUnsigned(Field type) {
        return type.getType() instanceof ArrowType.Int integer && !integer.getIsSigned();
    }

    /// Whether a negative `long` of this type stands for a value of 2^63 or more.
    public static boolean isUnsignedLong(Field type) {
        return isUnsigned(type) && bits(type) == Long.SIZE;
    }

    public static long nanosPerUnit(Field type) {
        return TimeScale.nanosPerUnit(type.getType());
    }

    public static @Nullable String zone(Field type) {
        return type.getType() instanceof ArrowType.Timestamp timestamp ? timestamp.getTimezone() : null;
    }

    /// Rounds a value to the precision of a float type of so many bits.
    public static double round(double value, int bits) {
        return switch (bits) {
            case 16 -> Float.float16ToFloat(Float.floatToFloat16((float) value));
            case 32 -> (float) value;
            default -> value;
        };
    }

    /// Wraps a value around into an integer type.
    public static long wrap(long value, int bits, boolean unsigned) {
        int spare = Long.SIZE - bits;
        return unsigned ? value << spare >>> spare : value << spare >> spare;
    }
}
