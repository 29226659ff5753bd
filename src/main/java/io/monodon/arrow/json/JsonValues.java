package io.monodon.arrow.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.protobuf.ByteString;
import io.monodon.arrow.Fields;
import io.monodon.arrow.value.Conversions;
import io.monodon.arrow.value.JsonbEncoder;
import io.monodon.arrow.value.Kind;
import io.monodon.arrow.value.Types;
import io.monodon.base.ErrorCode;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.jspecify.annotations.Nullable;

/// Reads JSON as values of a column's type, in the forms that [JsonRows] writes. A value is never rounded to fit, but
/// for a fraction in a float.
public final class JsonValues {
    private static final long LARGEST_EXACT = 1L << 53;

    private JsonValues() {}

    /// Gives a value for [ValueWriter], or fails with a message that names the column.
    public interface Decoder {
        @Nullable
        Object decode(JsonNode node);
    }

    /// The decoder of whole rows, which gives the list of a row's values.
    public static Decoder ofRows(List<Field> columns) {
        return members(columns, "");
    }

    /// The decoder of one column's values.
    public static Decoder of(Field column) {
        return of(column, column.getName());
    }

    private static Decoder of(Field type, String path) {
        Decoder present = present(type, path);
        return node -> {
            if (node.isNull() || node.isMissingNode()) {
                if (!type.isNullable()) {
                    throw ErrorCode.INVALID_INPUT.error("'" + path + "' cannot be null or left out");
                }
                return null;
            }
            try {
                return present.decode(node);
            } catch (ArithmeticException | DateTimeException | IllegalArgumentException e) {
                throw ErrorCode.INVALID_INPUT.error(
                        "'%s' is of type %s, which %.80s is not".formatted(path, Fields.describe(type), node), e);
            }
        };
    }

    private static Decoder present(Field type, String path) {
        if (Types.isJson(type)) {
            return node -> ByteString.copyFrom(JsonbEncoder.encode(node.toString()));
        }
        return switch (Kind.of(type)) {
            case NULL -> node -> when(false, node);
            case BOOLEAN -> node -> when(node.isBoolean(), node).booleanValue();
            case TEXT ->
                node -> {
                    Conversions.require(node.isTextual() && UTF_8.newEncoder().canEncode(node.textValue()));
                    return node.textValue();
                };
            case BINARY -> {
                UnaryOperator<Object> fit = Conversions.between(Types.BINARY, type);
                yield node -> fit.apply(ByteString.copyFrom(
                        Base64.getDecoder().decode(when(node.isTextual(), node).textValue())));
            }
            case INTEGER, DECIMAL -> exact(type);
            case REAL -> real(type);
            case DATE -> {
                UnaryOperator<Object> fit = Conversions.between(Types.DATE, type);
                yield node -> fit.apply(LocalDate.parse(node.asText()).toEpochDay());
            }
            case TIME, TIMESTAMP -> {
                UnaryOperator<Object> parse = Conversions.between(Types.TEXT, type);
                yield node -> parse.apply(when(node.isTextual(), node).textValue());
            }
            case DURATION ->
                node -> Duration.parse(node.asText()).dividedBy(Duration.ofNanos(Types.nanosPerUnit(type)));
            case LIST -> list(type, of(Types.item(type), path + "[]"));
            case STRUCT -> members(type.getChildren(), path + ".");
        };
    }

    private static Decoder exact(Field type) {
        UnaryOperator<Object> parse = Conversions.between(Types.TEXT, type);
        int scale = type.getType() instanceof ArrowType.Decimal decimal ? decimal.getScale() : 0;
        return node -> {
            if (scale == 0 && node.isIntegralNumber()) {
                return parse.apply(node.asText());
            }
            var number = new BigDecimal(
                    when(node.isNumber() || node.isTextual(), node).asText());
            // An exponent could otherwise ask for a number of any length.
            Conversions.require(Math.abs(number.scale()) < 1000);
            return parse.apply(number.setScale(scale, RoundingMode.UNNECESSARY).toPlainString());
        };
    }

    private static Decoder real(Field type) {
        int bits = Types.bits(type);
        return node -> {
            if (node.isTextual()) {
                return Double.valueOf(
                        when(node.textValue().matches("NaN|-?Infinity"), node).textValue());
            }
            double value = when(node.isNumber(), node).doubleValue();
            boolean finite = Double.isFinite(Types.round(value, bits)) || (node.isDouble() && !Double.isFinite(value));
            Conversions.require(finite
                    && !(node.isIntegralNumber()
                            && (Math.abs(value) >= LARGEST_EXACT || Types.round(value, bits) != value)));
            return value;
        };
    }

    private static Decoder list(Field type, Decoder item) {
        return node -> {
            Conversions.require(node.isArray()
                    && !(type.getType() instanceof ArrowType.FixedSizeList fixed
                            && fixed.getListSize() != node.size()));
            var items = new ArrayList<@Nullable Object>(node.size());
            node.forEach(each -> items.add(item.decode(each)));
            return items;
        };
    }

    private static Decoder members(List<Field> fields, String prefix) {
        Set<String> names = fields.stream().map(Field::getName).collect(Collectors.toSet());
        List<Decoder> decoders = fields.stream()
                .map(field -> of(field, prefix + field.getName()))
                .toList();
        return node -> {
            when(node.isObject(), node).fieldNames().forEachRemaining(name -> {
                if (!names.contains(name)) {
                    throw ErrorCode.INVALID_INPUT.error("The table has no column '" + prefix + name + "'");
                }
            });
            var values = new ArrayList<@Nullable Object>(fields.size());
            for (int i = 0; i < fields.size(); i++) {
                values.add(decoders.get(i).decode(node.path(fields.get(i).getName())));
            }
            return values;
        };
    }

    private static JsonNode when(boolean fits, JsonNode node) {
        Conversions.require(fits);
        return node;
    }
}
