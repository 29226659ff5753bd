package io.monodon.api.lance;

import com.fasterxml.jackson.databind.JsonNode;
import io.monodon.lance.index.vector.SearchOptions;
import io.monodon.lance.kernel.Metric;
import io.monodon.lance.query.Nearest;
import io.monodon.lance.query.Query;
import io.monodon.model.Body;
import io.monodon.tables.read.TextQueryJson;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/// A query's body in either dialect. They differ in shape rather than in field names, so no flag is needed.
final class QueryJson {
    private QueryJson() {}

    static Query decode(Body body) {
        long k = body.findNumber("k").orElse(Long.MAX_VALUE);
        List<float[]> vectors = vectors(body);
        Query.Builder query = Query.builder()
                .filter(body.findText("filter").orElse(null))
                .prefilter(body.findFlag("prefilter").orElse(true))
                .offset(body.findNumber("offset").orElse(0L))
                .withRowId(body.flag("with_row_id"));
        project(body, query);
        if (body.has("full_text_query")) {
            query.text(TextQueryJson.decode(body.object("full_text_query")));
        }
        if (body.has("order_by")) {
            query.orderBy(body.objects("order_by").stream()
                    .map(key -> new Query.Order(
                            key.text("column_name"), key.findFlag("ascending").orElse(true), key.flag("nulls_first")))
                    .toList());
        }
        if (vectors.isEmpty()) {
            return query.limit(k).build();
        }
        return query.nearest(new Nearest(
                        body.findText("vector_column").orElse(null),
                        vectors,
                        body.findText("distance_type").map(QueryJson::metric).orElse(null),
                        k == Long.MAX_VALUE ? Nearest.DEFAULT_K : k,
                        body.findFloat("lower_bound").orElse(null),
                        body.findFloat("upper_bound").orElse(null),
                        options(body)))
                .build();
    }

    private static SearchOptions options(Body body) {
        int minimum = count(body, body.has("minimum_nprobes") ? "minimum_nprobes" : "nprobes");
        int maximum = count(body, body.has("maximum_nprobes") ? "maximum_nprobes" : "nprobes");
        return new SearchOptions(
                minimum,
                maximum,
                count(body, "refine_factor"),
                count(body, "ef"),
                body.flag("bypass_vector_index"),
                body.flag("fast_search"));
    }

    private static int count(Body body, String name) {
        long count = body.findNumber(name).orElse(0L);
        if (count < 0) {
            throw body.wrong(name, "a number that is not negative");
        }
        return (int) Math.min(count, Integer.MAX_VALUE);
    }

    private static Metric metric(String name) {
        return name.equalsIgnoreCase("euclidean") ? Metric.L2 : Call.choice("distance_type", name, Metric.class);
    }

    private static void project(Body body, Query.Builder query) {
        JsonNode columns = body.raw("columns");
        if (columns.isArray()) {
            query.columns(body.texts("columns"));
            return;
        }
        Body object = body.object("columns");
        // The SDK's aliases map to strings, so an alias named like the specification's fields is not mistaken for one.
        boolean names = object.raw("column_names").isArray();
        boolean aliases = object.raw("column_aliases").isObject();
        if (names
                && aliases
                && !object.raw("column_names").isEmpty()
                && !object.raw("column_aliases").isEmpty()) {
            throw body.wrong("columns", "either 'column_names' or 'column_aliases', not both");
        }
        if (names && !object.raw("column_names").isEmpty()) {
            query.columns(object.texts("column_names"));
        } else if (aliases || !names) {
            Map<String, String> sqlByName = (aliases ? object.object("column_aliases") : object).toTexts();
            if (!sqlByName.isEmpty()) {
                query.projections(sqlByName);
            }
        }
    }

    private static List<float[]> vectors(Body body) {
        JsonNode given = body.raw("vector");
        if (given.isObject()) {
            JsonNode single = given.path("single_vector");
            JsonNode several = given.path("multi_vector");
            if (!single.isEmpty() && !several.isEmpty()) {
                throw body.wrong("vector", "either 'single_vector' or 'multi_vector', not both");
            }
            given = several.isEmpty() ? single : several;
        }
        if (given.isMissingNode() || given.isNull() || (given.isArray() && given.isEmpty())) {
            return List.of();
        }
        return (given.path(0).isArray() ? given.valueStream() : Stream.of(given))
                .map(vector -> floats(vector, body))
                .toList();
    }

    private static float[] floats(JsonNode vector, Body body) {
        var values = new float[vector.size()];
        for (int i = 0; i < values.length && vector.path(i).isNumber(); i++) {
            values[i] = vector.get(i).floatValue();
        }
        if (!vector.isArray() || !vector.valueStream().allMatch(JsonNode::isNumber)) {
            throw body.wrong("vector", "an array of numbers, or an array of such arrays");
        }
        return values;
    }
}
