package io.monodon.lance.expr.functions;

import com.google.protobuf.ByteString;
import io.monodon.arrow.Fields;
import io.monodon.arrow.value.Boxing;
import io.monodon.arrow.value.Conversions;
import io.monodon.arrow.value.Jsonb;
import io.monodon.arrow.value.Kind;
import io.monodon.arrow.value.NumberCasts;
import io.monodon.arrow.value.Types;
import io.monodon.base.ErrorCode;
import io.monodon.lance.expr.eval.Expr;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.arrow.vector.types.pojo.Field;
import org.jspecify.annotations.Nullable;

/// Functions of JSON columns. The `json_get` family takes one key or array index, and the others a [JsonPath].
final class JsonFunctions {
    private static final Pattern INDEX = Pattern.compile("\\d{1,9}");

    private JsonFunctions() {}

    static void define(Functions table) {
        get(table, "json_get", Types.JSON, value -> ByteString.copyFrom(value.toDocument()));
        get(table, "json_get_string", Types.TEXT, value -> switch (value.type()) {
            case NULL -> null;
            case STRING -> value.string();
            default -> value.toString();
        });
        scalar(table, "json_get_int", Types.BIGINT);
        scalar(table, "json_get_float", Types.DOUBLE);
        scalar(table, "json_get_bool", Types.BOOLEAN);
        path(table, "json_exists", 2, Types.BOOLEAN, (found, _) -> !found.isEmpty());
        path(table, "json_extract", 2, Types.TEXT, (found, _) -> switch (found.size()) {
            case 0 -> null;
            case 1 -> found.getFirst().toString();
            default -> found.stream().map(Jsonb::toString).collect(Collectors.joining(",", "[", "]"));
        });
        path(
                table,
                "json_array_length",
                2,
                Types.BIGINT,
                (found, _) -> found.isEmpty() ? null : items(found.getFirst()).size());
        path(
                table,
                "json_array_contains",
                3,
                Types.BOOLEAN,
                (found, row) -> found.stream()
                        .flatMap(array -> items(array).stream())
                        .map(Jsonb::toString)
                        .anyMatch(item -> item.equals(row.text(2)) || item.equals('"' + row.text(2) + '"')));
    }

    private static List<Jsonb> items(Jsonb value) {
        return value.type() == Jsonb.Type.ARRAY ? value.values() : List.of();
    }

    /// The document, which may also be JSON text, and then strings.
    private static List<Expr> conform(List<Expr> arguments) {
        var conformed = new ArrayList<>(List.of(Functions.conform(arguments.getFirst(), Types.JSON)));
        arguments.stream().skip(1).forEach(argument -> conformed.add(Casts.cast(argument, Types.TEXT, false)));
        return conformed;
    }

    private static void get(Functions table, String name, Field type, Function<Jsonb, @Nullable Object> convert) {
        table.define(
                name,
                2,
                2,
                arguments -> RowCalls.of(name, conform(arguments), type, row -> {
                    Jsonb root = Jsonb.of(Boxing.bytes(row.at(0)));
                    String key = row.text(1);
                    Jsonb value = root.type() == Jsonb.Type.ARRAY
                                    && INDEX.matcher(key).matches()
                            ? JsonPath.item(root, Long.parseLong(key) + 1)
                            : root.member(key);
                    return value == null ? null : convert.apply(value);
                }));
    }

    private static void scalar(Functions table, String name, Field type) {
        UnaryOperator<Object> fromText = Conversions.between(Types.TEXT, type);
        UnaryOperator<Object> fromNumber = NumberCasts.between(Types.DOUBLE, type);
        Kind kind = Kind.of(type);
        get(table, name, type, value -> switch (value.type()) {
            case NULL -> null;
            case TRUE, FALSE -> fromNumber.apply(value.type() == Jsonb.Type.TRUE);
            case STRING -> fromText.apply(value.string());
            case NUMBER -> {
                if (value.number() instanceof BigInteger whole) {
                    yield fromNumber.apply(new BigDecimal(whole));
                }
                double real = value.number().doubleValue();
                yield fromNumber.apply(
                        kind == Kind.INTEGER ? new BigDecimal(real).setScale(0, RoundingMode.HALF_UP) : real);
            }
            case ARRAY, OBJECT ->
                throw new IllegalArgumentException("the JSON value is not a " + Fields.describe(type));
        });
    }

    private static void path(
            Functions table,
            String name,
            int count,
            Field type,
            BiFunction<List<Jsonb>, RowCalls.Row, @Nullable Object> body) {
        table.define(name, count, count, given -> {
            List<Expr> arguments = conform(given);
            JsonPath fixed = arguments.get(1) instanceof Expr.Constant(String path, Field _) ? parse(path) : null;
            return RowCalls.of(name, arguments, type, row -> {
                JsonPath path = fixed == null ? new JsonPath(row.text(1)) : fixed;
                return body.apply(path.select(Jsonb.of(Boxing.bytes(row.at(0)))), row);
            });
        });
    }

    private static JsonPath parse(String path) {
        try {
            return new JsonPath(path);
        } catch (IllegalArgumentException e) {
            throw ErrorCode.INVALID_INPUT.error("In a JSON function, " + e.getMessage(), e);
        }
    }
}
