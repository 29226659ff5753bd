package io.monodon.transfer;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeType;
import io.monodon.arrow.Fields;
import io.monodon.arrow.value.Types;
import io.monodon.base.ErrorCode;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.apache.arrow.vector.types.FloatingPointPrecision;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.jspecify.annotations.Nullable;

/// What the values seen so far at one place in JSON records have in common, and so the type of their column.
final class JsonShape {
    private static final int MOST_MEMBERS = 10_000;
    private static final int DEEPEST = 32;

    private final String path;
    private final int depth;
    private final Map<String, JsonShape> members = new LinkedHashMap<>();
    private JsonNodeType type = JsonNodeType.NULL;
    private boolean fractional;
    private boolean negative;

    /// The most that a whole number has taken, without its sign.
    private int bits;

    /// Whether some number would not read the same from a float32.
    private boolean precise;
    private @Nullable JsonShape items;
    /// Of the first list that was not empty.
    private int length;

    JsonShape() {
        this("", 0);
    }

    private JsonShape(String path, int depth) {
        if (depth > DEEPEST) {
            throw ErrorCode.LIMIT_EXCEEDED.error("Values are nested more than " + DEEPEST + " deep");
        }
        this.path = path;
        this.depth = depth;
    }

    void add(JsonNode value) {
        if (value.isNull()) {
            return;
        }
        if (type != JsonNodeType.NULL && type != value.getNodeType()) {
            throw ErrorCode.INVALID_INPUT.error("'%s' is %.80s, but earlier it was of the type %s"
                    .formatted(path, value, type.name().toLowerCase(Locale.ROOT)));
        }
        type = value.getNodeType();
        fractional |= value.isFloatingPointNumber();
        negative |= value.isNumber() && value.doubleValue() < 0;
        bits = value.isBigInteger() ? Math.max(bits, value.bigIntegerValue().bitLength()) : bits;
        precise = precise || (value.isNumber() && !fitsFloat(value));

        if (value.isArray() && !value.isEmpty()) {
            items = items == null ? new JsonShape(path + "[]", depth + 1) : items;
            length = length == 0 ? value.size() : length;
            value.forEach(items::add);
        }
        value.properties().forEach(member -> member(member.getKey()).add(member.getValue()));
    }

    private static boolean fitsFloat(JsonNode number) {
        double value = number.doubleValue();
        float rounded = (float) value;
        return number.isIntegralNumber()
                ? number.canConvertToInt() && rounded == value
                : Double.compare(rounded, value) == 0 || Double.parseDouble(Float.toString(rounded)) == value;
    }

    private JsonShape member(String name) {
        if (members.size() == MOST_MEMBERS && !members.containsKey(name)) {
            throw ErrorCode.LIMIT_EXCEEDED.error(
                    "The records have more than " + MOST_MEMBERS + " different keys in one place");
        }
        return members.computeIfAbsent(name, _ -> new JsonShape(depth == 0 ? name : path + "." + name, depth + 1));
    }

    List<Field> columns(VectorColumns vectors) {
        return members.entrySet().stream()
                .map(column -> column.getValue().toColumn(column.getKey(), vectors))
                .toList();
    }

    /// A vector that was asked for is of float32. One that is guessed from its name keeps every value.
    private Field toColumn(String name, VectorColumns vectors) {
        Field list = toField(name);
        if (items == null || items.type != JsonNodeType.NUMBER || !vectors.includes(name)) {
            return list;
        }
        if (vectors.named().contains(name)) {
            return VectorColumns.vector(list, length);
        }
        if (!items.fractional && (items.precise || !VectorColumns.isNamedVector(name))) {
            return list;
        }
        return items.precise
                ? Fields.withType(list, new ArrowType.FixedSizeList(length))
                : VectorColumns.vector(list, length);
    }

    /// What was only ever null is text, and an object that never had a member is kept as JSON.
    private Field toField(String name) {
        return switch (type) {
            case BOOLEAN -> Field.nullable(name, ArrowType.Bool.INSTANCE);
            case NUMBER ->
                Field.nullable(
                        name,
                        fractional
                                ? new ArrowType.FloatingPoint(FloatingPointPrecision.DOUBLE)
                                : bits <= (negative ? Long.SIZE - 1 : Long.SIZE)
                                        ? new ArrowType.Int(Long.SIZE, bits < Long.SIZE)
                                        : Types.decimal(38, 0).getType());
            case ARRAY ->
                new Field(
                        name,
                        FieldType.nullable(ArrowType.List.INSTANCE),
                        List.of(Objects.requireNonNullElseGet(items, JsonShape::new)
                                .toField("item")));
            case OBJECT ->
                members.isEmpty()
                        ? Fields.named(Types.JSON, name)
                        : new Field(
                                name,
                                FieldType.nullable(ArrowType.Struct.INSTANCE),
                                members.entrySet().stream()
                                        .map(member -> member.getValue().toField(member.getKey()))
                                        .toList());
            default -> Field.nullable(name, ArrowType.Utf8.INSTANCE);
        };
    }
}
