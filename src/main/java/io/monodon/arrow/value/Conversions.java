package io.monodon.arrow.value;

import com.google.protobuf.ByteString;
import io.monodon.arrow.Fields;
import io.monodon.base.ErrorCode;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.jspecify.annotations.Nullable;

/// Converts single values between types, as SQL's `CAST` does. A conversion throws [ArithmeticException],
/// [DateTimeException] or [IllegalArgumentException] for a value that it cannot convert.
public final class Conversions {
    private static final Set<String> TRUE = Set.of("t", "tr", "tru", "true", "y", "ye", "yes", "on", "1");
    private static final Set<String> FALSE = Set.of("f", "fa", "fal", "fals", "false", "n", "no", "of", "off", "0");

    private Conversions() {}

    public static UnaryOperator<Object> between(Field from, Field to) {
        Kind source = Kind.of(from);
        Kind target = Kind.of(to);
        UnaryOperator<Object> conversion;
        if (source == Kind.NULL || Types.same(from, to)) {
            conversion = value -> value;
        } else if (Types.isJson(to)) {
            conversion = source == Kind.TEXT ? value -> ByteString.copyFrom(JsonbEncoder.encode((String) value)) : null;
        } else if (target == Kind.TEXT) {
            conversion = source == Kind.BINARY && !Types.isJson(from) ? Conversions::decode : Texts.of(from)::apply;
        } else if (target == Kind.BINARY) {
            conversion = source == Kind.TEXT || source == Kind.BINARY ? value -> binary(value, to) : null;
        } else if (target == Kind.BOOLEAN && source == Kind.TEXT) {
            conversion = Conversions::parseBoolean;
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
        UnaryOperator<Object> item = between(Types.item(from), Types.item(to));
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
                .mapToObj(
                        i -> between(from.getChildren().get(i), to.getChildren().get(places[i])))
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

    public static void require(boolean convertible) {
        if (!convertible) {
            throw new ArithmeticException("the value is out of range");
        }
    }
}
