package io.monodon.api.iceberg;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.monodon.testing.Iceberg;
import io.restassured.response.Response;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.Table;
import org.apache.iceberg.util.JsonUtil;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/// The default values of format version 3. JSON is written here with single quotes.
class DefaultsIT extends IcebergFixture {
    private static final String STRUCT = """
            {'type': 'struct', 'fields': [{'id': 10, 'name': 'x', 'required': false, 'type': 'int', 'initial-default': 7}]}""";
    private static final String LIST =
            "{'type': 'list', 'element-id': 11, 'element': 'double', 'element-required': true}";
    private static final String MAP =
            "{'type': 'map', 'key-id': 12, 'key': 'string', 'value-id': 13, 'value': 'int', 'value-required': false}";

    static List<Arguments> valid() {
        return List.of(
                Arguments.of(STRUCT, "{}", "{}"),
                Arguments.of(LIST, "[]", "[]"),
                Arguments.of(LIST, "[1, 2.5]", "[1.0, 2.5]"),
                Arguments.of(MAP, "{'keys': ['a'], 'values': [null]}", "{'keys': ['a'], 'values': [null]}"),
                Arguments.of(STRUCT, "null", "null"),
                Arguments.of("'string'", "null", "null"),
                Arguments.of("'variant'", "null", "null"),
                Arguments.of("'double'", "1", "1.0"),
                Arguments.of("'float'", "1", "1.0"),
                Arguments.of("'decimal(4, 2)'", "1", "'1.00'"),
                Arguments.of("'date'", "'2020-02-29'", "'2020-02-29'"));
    }

    @ParameterizedTest
    @MethodSource("valid")
    void keepsADefault(String type, String given, String kept) throws IOException {
        createWith(3, field(3, "c", type, given)).then().statusCode(200);
        Response committed = post(base + "/tables/t", setProperty("a", "b"));
        String file = committed.path("metadata-location");
        Response registered =
                post(base + "/register", Map.of("name", "t", "metadata-location", file, "overwrite", true));

        for (JsonNode metadata : List.of(
                tree(Files.readString(Path.of(URI.create(file)))),
                tree(committed.asString()).path("metadata"),
                tree(registered.asString()).path("metadata"))) {
            JsonNode field = metadata.at("/schemas/0/fields/0");
            assertThat(field.path("doc").asText()).isEqualTo("about c");
            assertThat(List.of("initial-default", "write-default"))
                    .map(key -> String.valueOf(field.get(key)))
                    .containsOnly(tree(quoted(kept)).toString());
        }
    }

    static List<Arguments> invalid() {
        return List.of(
                Arguments.of(STRUCT, "{'10': 1}"),
                Arguments.of(LIST, "[null]"),
                Arguments.of(LIST, "['a']"),
                Arguments.of(MAP, "{'keys': ['a'], 'values': []}"),
                Arguments.of("'int'", "3000000000"),
                Arguments.of("'binary'", "'xyz'"),
                Arguments.of("'decimal(4, 2)'", "'100'"),
                Arguments.of("'date'", "'soon'"),
                Arguments.of("'variant'", "1"));
    }

    @ParameterizedTest
    @MethodSource("invalid")
    void namesTheColumnOfABadDefault(String type, String given) {
        Response refused = createWith(3, field(3, "c", type, given));
        assertThat(refused.statusCode()).isEqualTo(400);
        assertThat(refused.<String>path("error.message"))
                .startsWith("The initial-default of 'c'")
                .doesNotContain("java.", "org.", "Exception");
    }

    @ParameterizedTest
    @ValueSource(strings = {"[]", "", "{'name': {}}", "{'name': 't', 'properties': 1}", "{'name': 't', 'schema': 1}"})
    void speaksOfNoClassInAMalformedRequest(String body) {
        Response refused = post(base + "/tables", quoted(body));
        assertThat(refused.statusCode()).isEqualTo(400);
        assertThat(refused.<String>path("error.message")).doesNotContain("java.", "org.", "com.", "Exception");
    }

    @Test
    void refusesAnInitialDefaultBeforeVersion3() {
        assertThat(createWith(2, field(3, "c", LIST, "[]")).<String>path("error.message"))
                .contains("format version 3");
    }

    @Test
    void keepsACommentThatLooksLikePackedDefaults() {
        Response created =
                createWith(3, "{'id': 1, 'name': 'c', 'required': false, 'type': 'int', 'doc': '\\u0000{}'}");
        assertThat(created.<String>path("metadata.schemas[0].fields[0].doc")).isEqualTo("\0{}");
    }

    @Test
    void givesOlderRowsTheInitialDefaultsAlsoAfterACompaction() {
        Table table = catalog.createTable(id("t"), SCHEMA.select("id"), null, Map.of("format-version", "3"));
        Iceberg.append(table, List.of(List.of(1L)));
        Iceberg.append(table, List.of(List.of(1L)));
        String fields = String.join(
                ",",
                "{'id': 1, 'name': 'id', 'required': true, 'type': 'long'}",
                field(2, "s", STRUCT, "{}"),
                field(3, "l", LIST, "[1.5]"),
                field(4, "m", MAP, "{'keys': ['a'], 'values': [2]}"));
        post(base + "/tables/t", quoted("""
                        {'updates': [{'action': 'add-schema', 'schema': {'type': 'struct', 'fields': [%s]}},
                                     {'action': 'set-current-schema', 'schema-id': -1}]}""".formatted(fields))).then().statusCode(200);
        JsonNode before = preview();
        assertThat(before).hasSize(2).containsOnly(before.get(0));
        assertThat(before.get(0)).hasToString(quoted("{'id':1,'s':{'x':7},'l':[1.5],'m':[{'key':'a','value':2}]}"));

        String job = post("/api/v1/entries/" + namespace + ".t/maintain", Map.of("steps", List.of("compact")))
                .path("id");
        await().atMost(Duration.ofMinutes(1))
                .until(() -> server.request().get("/api/v1/jobs/" + job).path("state"), "done"::equals);
        JsonNode metadata = tree(server.request().get(base + "/tables/t").asString());
        assertThat(metadata.at("/metadata/snapshots").findValuesAsText("operation"))
                .contains("replace");
        assertThat(metadata.at("/metadata/schemas/1/fields/2/write-default")).hasToString("[1.5]");
        assertThat(preview()).isEqualTo(before);
    }

    private JsonNode preview() {
        Response reply = server.request().get("/api/v1/tables/" + namespace + ".t/preview");
        assertThat(reply.statusCode()).as(reply.asString()).isEqualTo(200);
        return tree(reply.asString()).path("rows");
    }

    private Response createWith(int version, String field) {
        return post(base + "/tables", quoted("""
                {'name': 't', 'properties': {'format-version': '%d'}, 'schema': {'type': 'struct', 'fields': [%s]}}""".formatted(version, field)));
    }

    private static String field(int id, String name, String type, String value) {
        return """
                {'id': %d, 'name': '%s', 'doc': 'about %2$s', 'required': false, 'type': %s,
                 'initial-default': %s, 'write-default': %4$s}""".formatted(id, name, type, value);
    }

    private static String quoted(String json) {
        return json.replace('\'', '"');
    }

    private static JsonNode tree(String json) {
        return JsonUtil.parse(json, node -> node);
    }
}
