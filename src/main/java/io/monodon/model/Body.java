package io.monodon.model;

import com.fasterxml.jackson.core.JacksonException;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.monodon.base.ErrorCode;
import io.monodon.base.MonodonException;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// A JSON object from a request. A null counts as absent, and a value of the wrong type is an error naming its field.
public final class Body {
    public static final ObjectMapper JSON = JsonMapper.builder()
            .enable(StreamReadFeature.USE_FAST_DOUBLE_PARSER)
            .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
            .build();

    private final JsonNode node;
    private final String path;

    private Body(JsonNode node, String path) {
        if (!node.isObject() && !node.isNull() && !node.isMissingNode()) {
            throw ErrorCode.INVALID_INPUT.error(
                    (path.isEmpty() ? "The body" : "'" + path + "'") + " must be a JSON object");
        }
        this.node = node;
        this.path = path;
    }

    /// No bytes at all, and the literal `null`, are both an empty object. `name` is empty for a request's body.
    public static Body parse(byte[] bytes, String name) {
        try {
            return new Body(bytes.length == 0 ? MissingNode.getInstance() : JSON.readTree(bytes), name);
        } catch (IOException e) {
            String cause = e instanceof JacksonException json ? json.getOriginalMessage() : e.getMessage();
            throw ErrorCode.INVALID_INPUT.error(
                    (name.isEmpty() ? "The body" : "'" + name + "'") + " is not valid JSON: " + cause, e);
        }
    }

    public static ObjectNode reply() {
        return JSON.createObjectNode();
    }

    public boolean isEmpty() {
        return node.isEmpty();
    }

    public boolean has(String name) {
        return node.hasNonNull(name);
    }

    /// The name of the one field, of these, that is there.
    public String oneOf(String... names) {
        List<String> given = Stream.of(names).filter(this::has).toList();
        if (given.size() != 1) {
            throw ErrorCode.INVALID_INPUT.error("Each of '" + path + "' must have exactly one of " + List.of(names));
        }
        return given.getFirst();
    }

    /// For the fields whose shape differs between the dialects.
    public JsonNode raw(String name) {
        return node.path(name);
    }

    public Optional<String> findText(String name) {
        return find(name, JsonNode::isTextual, "a string").map(JsonNode::textValue);
    }

    public String text(String name) {
        return findText(name).orElseThrow(() -> missing(name));
    }

    public Optional<Long> findNumber(String name) {
        return find(name, Body::isLong, "a 64-bit integer").map(JsonNode::longValue);
    }

    public static boolean isLong(JsonNode value) {
        return value.isIntegralNumber() && value.canConvertToLong();
    }

    public long number(String name) {
        return findNumber(name).orElseThrow(() -> missing(name));
    }

    public Optional<Float> findFloat(String name) {
        return find(name, JsonNode::isNumber, "a number").map(JsonNode::floatValue);
    }

    public Optional<Boolean> findFlag(String name) {
        return find(name, JsonNode::isBoolean, "true or false").map(JsonNode::booleanValue);
    }

    public boolean flag(String name) {
        return findFlag(name).orElse(false);
    }

    public Body object(String name) {
        return new Body(node.path(name), pathOf(name));
    }

    /// An array that must be there.
    public List<Body> objects(String name) {
        return array(name)
                .valueStream()
                .map(item -> new Body(item, pathOf(name)))
                .toList();
    }

    public List<String> texts(String name) {
        return texts(array(name), name);
    }

    public List<String> texts(JsonNode array, String name) {
        if (!array.isArray() || !array.valueStream().allMatch(JsonNode::isTextual)) {
            throw wrong(name, "an array of strings");
        }
        return array.valueStream().map(JsonNode::textValue).toList();
    }

    public JsonNode array(String name) {
        return find(name, JsonNode::isArray, "an array").orElseThrow(() -> missing(name));
    }

    /// This object's fields, in order, without those that are null.
    public Map<String, String> toTexts() {
        var texts = new LinkedHashMap<String, String>();
        node.fieldNames().forEachRemaining(name -> findText(name).ifPresent(text -> texts.put(name, text)));
        return texts;
    }

    /// This object's strings, numbers and flags, as text.
    public Map<String, String> scalars() {
        var texts = new LinkedHashMap<String, String>();
        node.forEachEntry((name, value) -> {
            if (value.isValueNode() && !value.isNull()) {
                texts.put(name, value.asText());
            }
        });
        return texts;
    }

    public Map<String, @Nullable String> toNullableTexts() {
        var texts = new LinkedHashMap<String, @Nullable String>();
        node.fieldNames()
                .forEachRemaining(name -> texts.put(name, findText(name).orElse(null)));
        return texts;
    }

    private Optional<JsonNode> find(String name, Predicate<JsonNode> fits, String expected) {
        if (has(name) && !fits.test(node.get(name))) {
            throw wrong(name, expected);
        }
        return has(name) ? Optional.of(node.get(name)) : Optional.empty();
    }

    public MonodonException wrong(String name, String expected) {
        return ErrorCode.INVALID_INPUT.error("'" + pathOf(name) + "' must be " + expected);
    }

    private MonodonException missing(String name) {
        return ErrorCode.INVALID_INPUT.error("'" + pathOf(name) + "' is missing");
    }

    private String pathOf(String name) {
        return path.isEmpty() ? name : path + "." + name;
    }
}
