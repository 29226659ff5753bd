package io.monodon.db;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.monodon.base.ErrorCode;
import io.monodon.model.Name;
import java.io.UncheckedIOException;
import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;

/// An entry's properties as the JSON text of their column.
public final class PropertiesColumn {
    /// Every request for an entry reads its properties, so they stay small.
    private static final int LARGEST = 256 << 10;

    private static final ObjectMapper JSON = new ObjectMapper();
    private static final TypeReference<TreeMap<String, String>> TYPE = new TypeReference<>() {};

    private PropertiesColumn() {}

    public static String write(Map<String, String> properties) {
        properties.forEach((key, value) -> {
            if (value == null || !Name.isStorable(key) || !Name.isStorable(value)) {
                throw ErrorCode.INVALID_INPUT.error(
                        "Property '" + key + "' is null, or holds a NUL character or half a surrogate pair");
            }
        });
        String text = JSON.valueToTree(properties).toString();
        if (text.length() > LARGEST) {
            throw ErrorCode.LIMIT_EXCEEDED.error("Properties are limited to " + LARGEST + " characters in all");
        }
        return text;
    }

    public static Map<String, String> read(String text) {
        try {
            return text.equals("{}") ? Map.of() : Collections.unmodifiableMap(JSON.readValue(text, TYPE));
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }
}
