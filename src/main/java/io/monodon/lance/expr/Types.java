package io.monodon.lance.expr;

import io.monodon.lance.batch.Fields;
import io.monodon.lance.batch.Json;
import io.monodon.lance.batch.Layout;
import io.monodon.lance.batch.TimeScale;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.arrow.vector.types.DateUnit;
import org.apache.arrow.vector.types.FloatingPointPrecision;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.jspecify.annotations.Nullable;

/// The types that expressions make, and facts about types.
final class Types {
    static final Field NULL = of(ArrowType.Null.INSTANCE);
    static final Field BOOLEAN = of(ArrowType.Bool.INSTANCE);
    static final Field INT = integer(32, true);
    static final Field BIGINT = integer(64, true);
    static final Field UNSIGNED_BIGINT = integer(64, false);
    static final Field FLOAT = of(new ArrowType.FloatingPoint(FloatingPointPrecision.SINGLE));
    static final Field DOUBLE = of(new ArrowType.FloatingPoint(FloatingPointPrecision.DOUBLE));
    static final Field TEXT = of(ArrowType.Utf8.INSTANCE);
    static final Field LARGE_TEXT = of(ArrowType.LargeUtf8.INSTANCE);
    static final Field BINARY = of(ArrowType.Binary.INSTANCE);
    static final Field DATE = of(new ArrowType.Date(DateUnit.DAY));
    static final Field TIME = of(new ArrowType.Time(TimeUnit.NANOSECOND, 64));

    private Types() {}

    static Field of(ArrowType type) {
        return Field.nullable("", type);
    }

    static Field integer(int bits, boolean signed) {
        return of(new ArrowType.Int(bits, signed));
    }

    static Field decimal(int precision, int scale) {
        return of(new ArrowType.Decimal(precision, scale, precision > 38 ? 256 : 128));
    }

    static Field timestamp(long nanosPerUnit, @Nullable String zone) {
        return of(new ArrowType.Timestamp(unit(nanosPerUnit), zone));
    }

    static Field duration(long nanosPerUnit) {
        return of(new ArrowType.Duration(unit(nanosPerUnit)));
    }

    private static TimeUnit unit(long nanos) {
        if (nanos >= 1_000_000) {
            return nanos == 1_000_000 ? TimeUnit.MILLISECOND : TimeUnit.SECOND;
        }
        return nanos == 1 ? TimeUnit.NANOSECOND : TimeUnit.MICROSECOND;
    }

    static Field list(Field item) {
        return new Field("", FieldType.nullable(ArrowType.List.INSTANCE), List.of(Fields.named(plain(item), "item")));
    }

    /// Strings made from large strings are large, and their lengths and positions have 64 bits.
    static Field sizedFor(Field result, List<Expr> arguments) {
        if (arguments.stream().noneMatch(argument -> argument.type().getType() instanceof ArrowType.LargeUtf8)) {
            return result;
        }
        return result.equals(TEXT) ? LARGE_TEXT : result.equals(INT) ? BIGINT : result;
    }

    static Field item(Field list) {
        return list.getChildren().getFirst();
    }

    /// A column's type, nullable and without its name, metadata and dictionary mark.
    static Field plain(Field type) {
        return Json.isBinary(type) ? Json.FIELD : new Field("", FieldType.nullable(type.getType()), type.getChildren());
    }

    /// Whether values of the two types are laid out and read alike.
    static boolean same(Field left, Field right) {
        if (!left.getType().equals(right.getType()) || Json.isBinary(left) != Json.isBinary(right)) {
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

    static int bits(Field type) {
        return 8 * Layout.width(type.getType());
    }

    static boolean isUnsigned(Field type) {
        return type.getType() instanceof ArrowType.Int integer && !integer.getIsSigned();
    }

    /// Whether a negative `long` of this type stands for a value of 2^63 or more.
    static boolean isUnsignedLong(Field type) {
        return isUnsigned(type) && bits(type) == Long.SIZE;
    }

    static long nanosPerUnit(Field type) {
        return TimeScale.nanosPerUnit(type.getType());
    }

    static @Nullable String zone(Field type) {
        return type.getType() instanceof ArrowType.Timestamp timestamp ? timestamp.getTimezone() : null;
    }

    /// Rounds a value to the precision of a float type of so many bits.
    static double round(double value, int bits) {
        return switch (bits) {
            case 16 -> Float.float16ToFloat(Float.floatToFloat16((float) value));
            case 32 -> (float) value;
            default -> value;
        };
    }

    /// Wraps a value around into an integer type.
    static long wrap(long value, int bits, boolean unsigned) {
        int spare = Long.SIZE - bits;
        return unsigned ? value << spare >>> spare : value << spare >> spare;
    }
}
