package io.monodon.tables.iceberg;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.annotation.JsonAutoDetect;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import com.fasterxml.jackson.annotation.PropertyAccessor;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.util.ByteArrayBuilder;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.fasterxml.jackson.databind.exc.MismatchedInputException;
import com.fasterxml.jackson.databind.node.IntNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.monodon.base.ErrorCode;
import io.monodon.iceberg.DefaultsJson;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Objects;
import java.util.stream.Collectors;
import org.apache.iceberg.rest.RESTMessage;
import org.apache.iceberg.rest.RESTSerializers;
import org.apache.iceberg.rest.requests.CreateTableRequest;
import org.apache.iceberg.util.JsonUtil;

/// JSON as Iceberg's REST protocol spells it.
public final class IcebergJson {
    private static final ObjectMapper MAPPER = new ObjectMapper()
            .setVisibility(PropertyAccessor.FIELD, JsonAutoDetect.Visibility.ANY)
            .setPropertyNamingStrategy(PropertyNamingStrategies.KEBAB_CASE)
            // Some clients send null for what they leave unset.
            .setDefaultSetterInfo(JsonSetter.Value.forValueNulls(Nulls.SKIP))
            .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES);

    static {
        RESTSerializers.registerAll(MAPPER);
    }

    private IcebergJson() {}

    public interface Writer {
        void write(JsonGenerator json) throws IOException;
    }

    /// Parses a request's body, and validates it if it is one of Iceberg's.
    public static <T> T read(byte[] body, Class<T> type) {
        try {
            T request = type == CreateTableRequest.class || DefaultsJson.mayHaveDefaults(new String(body, UTF_8))
                    ? MAPPER.treeToValue(withIds(DefaultsJson.toLibrary(MAPPER.readTree(body))), type)
                    : MAPPER.readValue(body, type);
            if (request == null) {
                throw ErrorCode.INVALID_INPUT.error("The request has no body");
            }
            if (request instanceof RESTMessage message) {
                message.validate();
            }
            return request;
        } catch (MismatchedInputException e) {
            // Jackson's own message speaks of Java's classes.
            String field = e.getPath().stream()
                    .map(step -> Objects.requireNonNullElse(step.getFieldName(), Integer.toString(step.getIndex())))
                    .collect(Collectors.joining("."));
            throw ErrorCode.INVALID_INPUT.error(
                    "Malformed request: "
                            + (field.isEmpty()
                                    ? "the body is not a JSON object"
                                    : "'" + field + "' has the wrong type"),
                    e);
        } catch (JsonProcessingException e) {
            throw ErrorCode.INVALID_INPUT.error("Malformed request: " + e.getOriginalMessage(), e);
        } catch (IOException | RuntimeException e) {
            throw ErrorCode.INVALID_INPUT.error(String.valueOf(e.getMessage()), e);
        }
    }

    /// The specification leaves these ids to the server, but Iceberg's parser insists on them.
    private static JsonNode withIds(JsonNode creation) {
        if (creation.get("partition-spec") instanceof ObjectNode spec) {
            spec.putIfAbsent("spec-id", IntNode.valueOf(0));
        }
        if (creation.get("write-order") instanceof ObjectNode order) {
            order.putIfAbsent("order-id", IntNode.valueOf(order.path("fields").isEmpty() ? 0 : 1));
        }
        return creation;
    }

    /// A metadata file's text, as Iceberg's library can parse it.
    static String forLibrary(String metadata) {
        return DefaultsJson.mayHaveDefaults(metadata)
                ? JsonUtil.parse(metadata, DefaultsJson::toLibrary).toString()
                : metadata;
    }

    /// What the library writes for a table or view, as the specification spells it.
    static byte[] metadata(Writer writer) {
        byte[] json = generate(writer);
        return DefaultsJson.mayHaveNested(json)
                ? bytes(JsonUtil.parse(new String(json, UTF_8), DefaultsJson::fromLibrary))
                : json;
    }

    public static byte[] bytes(Object value) {
        return generate(json -> json.writeObject(value));
    }

    public static byte[] generate(Writer writer) {
        var bytes = new ByteArrayBuilder(4096);
        try (JsonGenerator json = MAPPER.createGenerator(bytes)) {
            writer.write(json);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }
}
