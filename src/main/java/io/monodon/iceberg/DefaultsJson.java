package io.monodon.iceberg;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.DoubleNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import io.monodon.base.ErrorCode;
import java.math.BigDecimal;
import java.util.List;
import org.apache.iceberg.SingleValueParser;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;

/// Translates default values between the JSON that the specification allows and the narrower JSON that Iceberg's
/// library parses. Both directions take any document that holds schemas, and change it in place.
public final class DefaultsJson {
    private static final List<String> KEYS = List.of(NestedDefaults.INITIAL, "write-default");
    private static final String ESCAPED_MARK = "\\u0000";

    private DefaultsJson() {}

    /// A quick test that spares most documents [#toLibrary].
    public static boolean mayHaveDefaults(String json) {
        return json.contains("-default\"") || json.contains(ESCAPED_MARK);
    }

    /// A quick test that spares most documents [#fromLibrary].
    public static boolean mayHaveNested(byte[] json) {
        return new String(json, ISO_8859_1).contains(ESCAPED_MARK);
    }

    public static JsonNode toLibrary(JsonNode document) {
        document.forEach(DefaultsJson::toLibrary);
        fields(document).forEach(DefaultsJson::pack);
        return document;
    }

    public static JsonNode fromLibrary(JsonNode document) {
        document.forEach(DefaultsJson::fromLibrary);
        for (ObjectNode field : fields(document)) {
            NestedDefaults.unpack(field.path("doc").asText())
                    .ifPresent(packed -> field.<ObjectNode>without("doc").setAll(packed));
        }
        return document;
    }

    private static List<ObjectNode> fields(JsonNode node) {
        return node.path("type").asText().equals("struct")
                ? node.path("fields")
                        .valueStream()
                        .filter(JsonNode::isObject)
                        .map(ObjectNode.class::cast)
                        .toList()
                : List.of();
    }

    private static void pack(ObjectNode field) {
        ObjectNode packed = field.objectNode();
        JsonNode type = field.path("type");
        for (String key : KEYS) {
            JsonNode given = field.remove(key);
            if (given == null || given.isNull()) {
                continue;
            }
            try {
                (type.isObject() ? packed : field).set(key, normalize(type, given));
            } catch (RuntimeException e) {
                String typeName = (type.isObject() ? type.path("type") : type).asText();
                throw ErrorCode.INVALID_INPUT.error(
                        "The %s of '%s', %s, is not a valid default for its type, %s%s"
                                .formatted(key, field.path("name").asText(), given, typeName, hint(typeName)),
                        e);
            }
        }
        // A client's own text that looks packed is packed too, so that it comes back as it was.
        if (!packed.isEmpty() || field.path("doc").asText().startsWith(NestedDefaults.MARK)) {
            if (field.hasNonNull("doc")) {
                packed.set("doc", field.get("doc"));
            }
            field.put("doc", NestedDefaults.MARK + packed);
        }
    }

    private static String hint(String typeName) {
        return typeName.equals("struct") ? ". A struct's default is {} or null, and its fields have their own" : "";
    }

    /// Throws unless the value is of the type.
    private static JsonNode normalize(JsonNode type, JsonNode value) {
        switch (type.path("type").asText()) {
            case "struct" -> require(value.isObject() && value.isEmpty());
            case "list" ->
                normalizeAll(type.path("element"), type.path("element-required").asBoolean(), value);
            case "map" -> {
                require(value.path("keys").size() == value.path("values").size());
                normalizeAll(type.path("key"), true, value.path("keys"));
                normalizeAll(type.path("value"), type.path("value-required").asBoolean(), value.path("values"));
            }
            default -> {
                return primitive(Types.fromTypeName(type.asText()), value);
            }
        }
        return value;
    }

    private static void normalizeAll(JsonNode type, boolean required, JsonNode values) {
        require(values.isArray());
        for (int i = 0; i < values.size(); i++) {
            if (values.get(i).isNull()) {
                require(!required);
            } else {
                ((ArrayNode) values).set(i, normalize(type, values.get(i)));
            }
        }
    }

    private static JsonNode primitive(Type type, JsonNode value) {
        JsonNode normal = switch (type) {
            case Types.FloatType _, Types.DoubleType _ ->
                value.isNumber() ? DoubleNode.valueOf(value.doubleValue()) : value;
            case Types.DecimalType decimal -> {
                var number = new BigDecimal(value.asText()).stripTrailingZeros();
                require(number.scale() <= decimal.scale()
                        && (number.signum() == 0
                                || number.precision() - (long) number.scale()
                                        <= decimal.precision() - decimal.scale()));
                yield TextNode.valueOf(number.setScale(decimal.scale()).toPlainString());
            }
            default -> value;
        };
        var _ = SingleValueParser.fromJson(type, normal.toString());
        return normal;
    }

    private static void require(boolean fits) {
        if (!fits) {
            throw new IllegalArgumentException("The value does not fit the type");
        }
    }
}
