package io.monodon.testing;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;

/// One of the descriptions in `openapi/`, for holding real replies against it.
public record OpenApi(JsonNode document) {
    public static OpenApi read(Path file) {
        try {
            return new OpenApi(new YAMLMapper().readTree(file.toFile()));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /// Each operation, as in `POST /v1/table/{}/query`.
    public List<String> operations() {
        return document.get("paths")
                .propertyStream()
                .flatMap(path -> path.getValue()
                        .propertyStream()
                        .filter(method -> method.getValue().has("responses"))
                        .map(method -> operation(method.getKey(), path.getKey())))
                .toList();
    }

    public static String operation(String method, String template) {
        return method.toUpperCase(Locale.ROOT) + " " + template.replaceAll("\\{[^}]*}", "{}");
    }

    /// Fails unless a JSON reply has the described fields, and no others.
    public void checkReply(String method, String path, int status, JsonNode reply) {
        JsonNode responses = document.get("paths")
                .propertyStream()
                .filter(described -> path.matches(described.getKey().replaceAll("\\{[^}]*}", "[^/]+") + "/?"))
                .map(described -> described.getValue().at("/" + method.toLowerCase(Locale.ROOT) + "/responses"))
                .findFirst()
                .orElseThrow(() -> new AssertionError(path + " is not described"));
        JsonNode schema =
                resolve(responses.get(status < 300 ? "2XX" : "default")).at("/content/application~1json/schema");
        assertThat(fits(reply, schema)).as("%s answered %s", path, reply).isTrue();
    }

    private JsonNode resolve(JsonNode node) {
        return node.has("$ref") ? document.at(node.get("$ref").asText().substring(1)) : node;
    }

    private boolean fits(JsonNode value, JsonNode reference) {
        JsonNode schema = resolve(reference);
        if (schema.has("anyOf")) {
            return schema.get("anyOf").valueStream().anyMatch(option -> fits(value, option));
        }
        String type = value.isIntegralNumber()
                ? "integer"
                : value.getNodeType().name().toLowerCase(Locale.ROOT);
        return schema.path("type").toString().contains('"' + type + '"')
                && schema.path("required").valueStream().allMatch(name -> value.has(name.asText()))
                && (!value.isArray() || value.valueStream().allMatch(item -> fits(item, schema.path("items"))))
                && value.propertyStream()
                        .allMatch(field -> fits(
                                field.getValue(),
                                schema.has("additionalProperties")
                                        ? schema.get("additionalProperties")
                                        : schema.path("properties").path(field.getKey())));
    }
}
