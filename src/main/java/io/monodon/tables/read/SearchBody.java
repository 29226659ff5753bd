package io.monodon.tables.read;

import static java.util.Objects.requireNonNull;

import io.monodon.base.ErrorCode;
import io.monodon.lance.index.text.TextQuery;
import io.monodon.lance.index.vector.Effort;
import io.monodon.lance.index.vector.SearchOptions;
import io.monodon.lance.kernel.Metric;
import io.monodon.lance.query.Fusion;
import io.monodon.lance.query.Query;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// A request of the search API, or of SQL's `search`.
public record SearchBody(
        @Nullable String branch,
        @Nullable Long version,
        @Nullable String tag,
        @Nullable List<String> columns,
        boolean withRowId,
        @Nullable String filter,
        @Nullable List<Order> orderBy,
        @Nullable Text text,
        @Nullable Vector vector,
        @Nullable Fusing fusion,
        @Nullable Long depth,
        long offset,
        @Nullable Long limit) {
    private static final long DEFAULT_LIMIT = 10;
    private static final long DEFAULT_DEPTH = 100;

    public record Order(String column, boolean descending) {}

    public enum Match {
        ANY,
        ALL,
        PHRASE
    }

    public record Text(
            String query, @Nullable String column, @Nullable Match match) {
        TextQuery decode() {
            return match == Match.PHRASE
                    ? new TextQuery.Phrase(column, query, 0)
                    : new TextQuery.Match(column, query, match == Match.ALL, 1, TextQuery.Fuzziness.NONE);
        }
    }

    public record Vector(
            @Nullable List<Float> values,
            @Nullable List<List<Float>> multivector,
            @Nullable String like,
            @Nullable String text,
            @Nullable String column,
            @Nullable Metric metric,
            boolean exact,
            int probes,
            int refineFactor,
            @Nullable Integer effort) {
        Search.Subject subject(Function<String, Search.Subject.Text> embedding) {
            if (Stream.of(values, multivector, like, text)
                            .filter(Objects::nonNull)
                            .count()
                    != 1) {
                throw ErrorCode.INVALID_INPUT.error(
                        "'vector' must have exactly one of 'values', 'multivector', 'like' and 'text'");
            }
            if (text != null) {
                return embedding.apply(text);
            }
            if (like != null) {
                return new Search.Subject.Row(like);
            }
            List<List<Float>> vectors = values == null ? requireNonNull(multivector) : List.of(values);
            return new Search.Subject.Vectors(
                    vectors.stream().map(Vector::unbox).toList());
        }

        private static float[] unbox(List<Float> items) {
            var vector = new float[items.size()];
            for (int i = 0; i < vector.length; i++) {
                vector[i] = items.get(i);
                if (!Float.isFinite(vector[i])) {
                    throw ErrorCode.INVALID_INPUT.error("A query vector must be finite, but holds " + vector[i]);
                }
            }
            return vector;
        }

        SearchOptions options() {
            if (probes < 0 || refineFactor < 0) {
                throw ErrorCode.INVALID_INPUT.error("'probes' and 'refine_factor' cannot be negative");
            }
            return new SearchOptions(
                    probes, 0, refineFactor, 0, exact, false, effort == null ? null : new Effort(effort));
        }
    }

    public record Fusing(
            Fusion.@Nullable Method method, @Nullable Double vectorWeight) {
        Fusion decode() {
            return new Fusion(
                    Objects.requireNonNullElse(method, Fusion.DEFAULT.method()),
                    Objects.requireNonNullElse(vectorWeight, Fusion.DEFAULT.vectorWeight()));
        }
    }

    public Search decode(Function<String, Search.Subject.Text> embedding) {
        if ((fusion != null && (text == null || vector == null)) || (depth != null && vector == null)) {
            throw ErrorCode.INVALID_INPUT.error("'depth' needs a 'vector', and 'fusion' needs a 'text' as well");
        }
        long rows = Objects.requireNonNullElse(limit, DEFAULT_LIMIT);
        return new Search(
                columns,
                withRowId,
                filter,
                Stream.ofNullable(orderBy)
                        .flatMap(List::stream)
                        .map(key -> new Query.Order(key.column, !key.descending, false))
                        .toList(),
                text == null ? null : text.decode(),
                vector == null
                        ? null
                        : new Search.Near(
                                vector.subject(embedding),
                                vector.column,
                                vector.metric,
                                vector.options(),
                                fusion == null ? Fusion.DEFAULT : fusion.decode(),
                                Objects.requireNonNullElse(depth, Math.max(DEFAULT_DEPTH, rows))),
                offset,
                rows);
    }
}
