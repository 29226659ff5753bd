package io.monodon.sql.query;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.monodon.base.Execution;
import io.monodon.lance.index.text.TextQuery;
import io.monodon.lance.kernel.Metric;
import io.monodon.lance.query.Fusion;
import io.monodon.lance.query.Query;
import io.monodon.model.Body;
import io.monodon.models.EmbeddingModels;
import io.monodon.models.ModelIdentity;
import io.monodon.sql.pool.Source;
import io.monodon.sql.text.Tokens;
import io.monodon.tables.read.LanceSnapshot;
import io.monodon.tables.read.Search;
import io.monodon.tables.read.SearchBody;
import io.monodon.tables.read.TextQueryJson;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// A call of `search(table, …)`, which gives the search API's ranking, or of `fts(table, query)`.
final class SearchCall {
    private static final List<String> OPTIONS = List.of(
            "text",
            "text_column",
            "match",
            "vector",
            "similar_to",
            "vector_column",
            "metric",
            "exact",
            "filter",
            "k",
            "depth",
            "fusion",
            "vector_weight",
            "version",
            "tag",
            "branch",
            "release");

    private final ParsedQuery query;
    private final Tokens tokens;
    private final int start;
    private final List<Tokens.Range> positional;
    private final Map<String, Tokens.Range> named;
    final TableCall call;

    SearchCall(ParsedQuery query, JsonNode node) {
        this.query = query;
        tokens = query.tokens;
        call = new TableCall(query, node, OPTIONS);
        start = call.start;
        positional = call.positional;
        named = call.named;
        boolean sound = isSdkForm()
                ? positional.size() == 2 && Travel.UNITS.containsAll(named.keySet())
                : positional.size() == 1 || positional.size() == 2;
        if (!sound) {
            throw tokens.mistake(
                    isSdkForm()
                            ? "fts takes a table and a query"
                            : "search takes a table and options, as in search(shop.items, text => 'coat')",
                    start);
        }
    }

    private boolean isSdkForm() {
        return tokens.get(start).is("fts");
    }

    Travel travel() {
        return Travel.of(tokens, named, query.literals);
    }

    Source source(TableUse use, EmbeddingModels models, Execution execution) {
        if (!(use.snapshot instanceof LanceSnapshot table)) {
            throw tokens.mistake(use.written + " is an Iceberg table, and a search needs a Lance table", start);
        }
        if (isSdkForm()) {
            return new SearchSource(
                    table,
                    Query.builder()
                            .text(sdkQuery(query.constant(positional.getLast()).asText()))
                            .build(),
                    true,
                    execution);
        }
        Search search = body(table)
                .decode(text -> (schema, column) -> models.embed(text, schema, column, execution.cancellation()));
        return new SearchSource(table, table.toQuery(search, execution), false, execution);
    }

    /// The SDK's query as JSON, or plain words.
    private static TextQuery sdkQuery(String given) {
        ObjectNode words = JsonNodeFactory.instance.objectNode().put("query", given);
        String json = given.stripLeading().startsWith("{") ? "{\"query\": " + given + "}" : words.toString();
        return TextQueryJson.decode(Body.parse(json.getBytes(UTF_8), "query"));
    }

    private SearchBody body(LanceSnapshot table) {
        ObjectNode given = JsonNodeFactory.instance.objectNode();
        named.forEach((name, value) -> given.set(name, query.constant(value)));
        // Words alone are searched by their meaning if a column has a model, and as words if one has a text index.
        if (positional.size() == 2) {
            JsonNode subject = query.constant(positional.getLast());
            boolean embedded = table.schema().getFields().stream()
                    .anyMatch(field -> ModelIdentity.of(field).isPresent());
            if (!subject.isTextual() || embedded) {
                given.putIfAbsent("vector", subject);
            }
            if (subject.isTextual() && (!embedded || table.hasTextIndex())) {
                given.putIfAbsent("text", subject);
            }
        }
        if (Stream.of("text", "vector", "similar_to")
                .anyMatch(name -> given.path(name).isNull())) {
            throw tokens.mistake("What to search for is null", start);
        }
        Body options = Body.parse(given.toString().getBytes(UTF_8), "");
        boolean fused = options.has("fusion") || options.has("vector_weight");
        return new SearchBody(
                null,
                null,
                null,
                null,
                false,
                options.findText("filter").orElse(null),
                null,
                options.findText("text")
                        .map(text -> new SearchBody.Text(
                                text,
                                options.findText("text_column").orElse(null),
                                choice(options, "match", SearchBody.Match.class)))
                        .orElse(null),
                options.has("vector") || options.has("similar_to") ? vector(options) : null,
                fused
                        ? new SearchBody.Fusing(
                                choice(options, "fusion", Fusion.Method.class),
                                options.has("vector_weight")
                                        ? options.raw("vector_weight").asDouble(Double.NaN)
                                        : null)
                        : null,
                options.findNumber("depth").orElse(null),
                0,
                options.findNumber("k").orElse(null));
    }

    private static SearchBody.Vector vector(Body options) {
        JsonNode vector = options.raw("vector");
        boolean multi = vector.path(0).isArray();
        return new SearchBody.Vector(
                vector.isArray() && !multi ? floats(vector, options) : null,
                multi ? vector.valueStream().map(each -> floats(each, options)).toList() : null,
                options.findText("similar_to").orElse(null),
                vector.isArray() ? null : options.findText("vector").orElse(null),
                options.findText("vector_column").orElse(null),
                options.findText("metric").map(Metric::parse).orElse(null),
                options.flag("exact"),
                0,
                0,
                null);
    }

    /// DuckDB reads a literal such as `0.5` as a decimal, which comes as text.
    private static List<Float> floats(JsonNode list, Body options) {
        List<Float> values = list.valueStream()
                .map(item -> item.isNull() ? Float.NaN : (float) item.asDouble(Double.NaN))
                .toList();
        if (values.isEmpty()) {
            throw options.wrong("vector", "a list of numbers, or a text to embed");
        }
        return values;
    }

    private static <T extends Enum<T>> @Nullable T choice(Body options, String name, Class<T> type) {
        return options.findText(name)
                .map(text -> Stream.of(type.getEnumConstants())
                        .filter(each -> each.name().equalsIgnoreCase(text))
                        .findFirst()
                        .orElseThrow(() -> options.wrong(
                                name,
                                "one of "
                                        + Arrays.toString(type.getEnumConstants())
                                                .toLowerCase(Locale.ROOT))))
                .orElse(null);
    }
}
