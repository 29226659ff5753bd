package io.monodon.lance.expr;

import com.google.protobuf.ByteString;
import io.monodon.base.ErrorCode;
import io.monodon.lance.batch.Fields;
import io.monodon.lance.batch.Json;
import io.monodon.lance.batch.JsonbEncoder;
import java.time.DateTimeException;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.jspecify.annotations.Nullable;

/// `CAST` and `TRY_CAST`. A conversion throws [ArithmeticException], [DateTimeException] or
/// [IllegalArgumentException] for a value that it cannot convert.
final class Casts {
    private static final Set<String> TRUE = Set.of("t", "tr", "tru", "true", "y", "ye", "yes", "on", "1");
    private static final Set<String> FALSE = Set.of("f", "fa", "fal", "fals", "false", "n", "no", "of", "off", "0");

    private Casts() {}

    static Expr cast(Expr value, Field to, boolean lenient) {
        Field from = value instanceof Expr.Constant constant ? constant.valueType() : value.type();
        if (Types.same(from, to)) {
            return value;
        }
        if ((Kind.of(to) == Kind.TEXT || Kind.of(to) == Kind.BINARY) && BlobValues.isBlob(value)) {
            return cast(BlobValues.bytes(value, lenient), to, lenient);
        }
        UnaryOperator<Object> conversion = conversion(from, to);
        Function<Object, @Nullable Object> convert = item -> {
            try {
                return conversion.apply(item);
            } catch (ArithmeticException | DateTimeException | IllegalArgumentException e) {
                if (lenient) {
                    return null;
                }
                String text = Texts.quote(from, item);
                String source = value instanceof Expr.Column column
                        ? " in column '" + String.join(".", column.path()) + "'"
                        : "";
                throw ErrorCode.INVALID_INPUT.error(
                        "The value %s%s cannot be cast to %s%s"
                                .formatted(
                                        text,
                                        source,
                                        Fields.describe(to),
                                        e instanceof NumberCasts.Overflow ? ", which it overflows" : ""),
                        e);
            }
        };
        if (value instanceof Expr.Constant(Object constant, Field _)) {
            return new Expr.Constant(constant == null ? null : convert.apply(constant), Types.plain(to));
        }
        Field type = Fields.withNullability(Types.plain(to), lenient || from.isNullable());
        return new Expr.Call("cast", List.of(value), type, input -> {
            Values values = input.values(value);
            Values widened = widen(values, from, to);
            if (widened != null) {
                return widened;
            }
            BitSet nulls = input.nullsOf(values);
            boolean json = Json.isBinary(to);
            return input.collect(to, row -> {
                Object item = nulls.get(row) ? null : values.at(row);
                if (json) {
                    input.scratch().checkJson(item);
                }
                return item == null ? null : convert.apply(item);
            });
        });
    }

    /// The casts that comparisons and arithmetic add, which cannot fail, without boxing. Null for any other.
    private static @Nullable Values widen(Values values, Field from, Field to) {
        Kind source = Kind.of(from);
        Kind target = Kind.of(to);
        int bits = Types.bits(to);
        if (source == target && (source == Kind.TEXT || (source == Kind.REAL && bits > Types.bits(from)))) {
            return values;
        }
        if (source != Kind.INTEGER
                || Types.isUnsignedLong(from)
                || !(values instanceof Values.Longs(long[] longs, BitSet nulls))) {
            return null;
        }
        if (target == Kind.REAL) {
            var doubles = new double[longs.length];
            for (int row = 0; row < longs.length; row++) {
                doubles[row] = NumberCasts.toReal(longs[row], bits);
            }
            return new Values.Doubles(doubles, nulls);
        }
        return target == Kind.INTEGER && bits > Types.bits(from) && (Types.isUnsigned(from) || !Types.isUnsigned(to))
                ? values
                : null;
    }

    static UnaryOperator<Object> conversion(Field from, Field to) {
        Kind source = Kind.of(from);
        Kind target = Kind.of(to);
        UnaryOperator<Object> conversion;
        if (source == Kind.NULL || Types.same(from, to)) {
            conversion = value -> value;
        } else if (Json.isBinary(to)) {
            conversion = source == Kind.TEXT ? value -> ByteString.copyFrom(JsonbEncoder.encode((String) value)) : null;
        } else if (target == Kind.TEXT) {
            conversion = source == Kind.BINARY && !Json.isBinary(from) ? Casts::decode : Texts.of(from)::apply;
        } else if (target == Kind.BINARY) {
            conversion = source == Kind.TEXT || source == Kind.BINARY ? value -> binary(value, to) : null;
        } else if (target == Kind.BOOLEAN && source == Kind.TEXT) {
            conversion = Casts::parseBoolean;
        } else if (target.isTemporal()) {
            conversion = TimeCasts.between(from, to);
        } else if (target.isNumber() || target == Kind.BOOLEAN) {
            boolean numeric = source.isNumber() || source.isTemporal() || source == Kind.BOOLEAN || source == Kind.TEXT;
            conversion = numeric ? NumberCasts.between(from, to) : null;
        } else {
            conversion = source != target ? null : target == Kind.LIST ? list(from, to) : struct(from, to);
        }
        if (conversion == null) {
            throw ErrorCode.INVALID_INPUT.error(
                    "Type " + Fields.describe(from) + " cannot be cast to " + Fields.describe(to));
        }
        return conversion;
    }

    private static Object decode(Object value) {
        var bytes = (ByteString) value;
        require(bytes.isValidUtf8());
        return bytes.toStringUtf8();
    }

    private static Object binary(Object value, Field to) {
        ByteString bytes = value instanceof String text ? ByteString.copyFromUtf8(text) : (ByteString) value;
        require(!(to.getType() instanceof ArrowType.FixedSizeBinary fixed) || fixed.getByteWidth() == bytes.size());
        return bytes;
    }

    private static Object parseBoolean(Object value) {
        String text = ((String) value).strip().toLowerCase(Locale.ROOT);
        require(TRUE.contains(text) || FALSE.contains(text));
        return TRUE.contains(text);
    }

    private static UnaryOperator<Object> list(Field from, Field to) {
        UnaryOperator<Object> item = conversion(Types.item(from), Types.item(to));
        return value -> {
            var items = (List<?>) value;
            require(!(to.getType() instanceof ArrowType.FixedSizeList fixed) || fixed.getListSize() == items.size());
            return items.stream()
                    .map(each -> each == null ? null : item.apply(each))
                    .toList();
        };
    }

    /// Members are matched by name, and missing ones are null.
    private static @Nullable UnaryOperator<Object> struct(Field from, Field to) {
        List<String> names = to.getChildren().stream().map(Field::getName).toList();
        int[] places = from.getChildren().stream()
                .mapToInt(member -> names.indexOf(member.getName()))
                .toArray();
        if (Arrays.stream(places).anyMatch(place -> place < 0)) {
            return null;
        }
        List<UnaryOperator<Object>> conversions = IntStream.range(0, places.length)
                .mapToObj(i ->
                        conversion(from.getChildren().get(i), to.getChildren().get(places[i])))
                .toList();
        return value -> {
            var members = new @Nullable Object[names.size()];
            for (int i = 0; i < places.length; i++) {
                Object member = ((List<?>) value).get(i);
                members[places[i]] = member == null ? null : conversions.get(i).apply(member);
            }
            return Arrays.asList(members);
        };
    }

    static void require(boolean convertible) {
        if (!convertible) {
            throw new ArithmeticException("the value is out of range");
        }
    }
}
