package io.monodon.sql.query;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import io.monodon.lance.kernel.Metric;
import io.monodon.models.EmbeddingModel;
import io.monodon.models.EmbeddingModels;
import io.monodon.sql.query.References.Reference;
import io.monodon.sql.text.SqlText;
import io.monodon.sql.text.Tokens;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/// Rewrites the calls of `distance`, `embed` and `chunk` into the forms that a worker has.
final class OwnFunctions {
    private static final int LONGEST_NAME = 100;

    /// A call of `distance` that has a column of a table in its SELECT.
    ///
    /// @param other the tokens of its other vector
    record Distance(Reference call, Tokens.Range range, TableColumn column, Tokens.Range other, Metric metric) {}

    private final ParsedQuery query;
    private final Tokens tokens;
    private final Session session;
    private final EmbeddingModels models;
    private final ColumnUses columns;
    private final Map<EmbeddingModel, Integer> embeddings = new HashMap<>();
    private final IdentityHashMap<JsonNode, Distance> distances = new IdentityHashMap<>();
    private final IdentityHashMap<JsonNode, SqlText> others = new IdentityHashMap<>();

    OwnFunctions(ParsedQuery query, Session session, EmbeddingModels models, ColumnUses columns) {
        this.query = query;
        this.session = session;
        this.models = models;
        this.columns = columns;
        tokens = query.tokens;
    }

    Optional<Distance> distanceAt(JsonNode call) {
        return Optional.ofNullable(distances.get(call));
    }

    /// A distance's other vector as it has been rewritten.
    SqlText otherOf(Distance distance) {
        return requireNonNull(others.get(distance.call.node()));
    }

    Optional<Distance> rewrite(Reference call) {
        String name = References.functionName(call.node());
        int start = query.start(call.node());
        while (tokens.get(start).is("(")) {
            start++;
        }
        if (!tokens.are(start, name, "(")) {
            throw tokens.mistake("Call " + name + " by its name, with its arguments in brackets", Math.max(0, start));
        }
        var range = new Tokens.Range(start, tokens.partner(start + 1) + 1);
        List<Tokens.Range> arguments = tokens.split(tokens.inside(start + 1));
        SqlText rewritten = switch (name) {
            case "embed" -> embed(call, range, arguments);
            case "chunk" -> chunk(range, arguments);
            default -> distance(call, range, arguments);
        };
        query.edits.replace(range, rewritten, nameOf(call, range));
        return distanceAt(call.node());
    }

    /// A column of the result that has no name is named as the call was written.
    @SuppressWarnings("ReferenceEquality") // Two calls can be alike.
    private String nameOf(Reference call, Tokens.Range range) {
        boolean unnamed = !call.node().has("alias")
                && !tokens.get(range.from() - 1).is("(")
                && call.parent().path("select_list").valueStream().anyMatch(item -> item == call.node());
        String written = tokens.text(range).asWritten();
        return !unnamed
                ? ""
                : " AS "
                        + Tokens.quote(
                                written.length() > LONGEST_NAME ? References.functionName(call.node()) : written);
    }

    private SqlText distance(Reference call, Tokens.Range range, List<Tokens.Range> arguments) {
        if (arguments.size() < 2 || arguments.size() > 3) {
            throw tokens.mistake(
                    "distance takes two vectors, and perhaps a metric, as in distance(v, q, 'metric=cosine')",
                    range.from());
        }
        Metric metric = arguments.size() == 3
                ? Metric.parse(query.constant(arguments.getLast())
                        .asText()
                        .replaceFirst("(?i)^\\s*metric\\s*=", "")
                        .strip())
                : usualMetric(call, range);
        for (int side = 1; side >= 0; side--) {
            Tokens.Range other = arguments.get(1 - side);
            columns.own(argument(call.node(), side), call.selects())
                    .filter(column -> column.searchable().isPresent())
                    .filter(column -> !References.is(call.parent(), "JOIN")
                            || call.parent()
                                    .path("right")
                                    .equals(column.use().reference.node()))
                    .ifPresent(column -> {
                        distances.put(call.node(), new Distance(call, range, column, other, metric));
                        others.put(call.node(), query.edits.render(other));
                    });
        }
        return SqlText.join(
                "distance(CAST(",
                query.edits.render(arguments.get(0)),
                " AS FLOAT[]), CAST(",
                query.edits.render(arguments.get(1)),
                " AS FLOAT[]), '" + metric.label() + "')");
    }

    private static JsonNode argument(JsonNode call, int position) {
        return call.path("arguments").path(position).path("expression");
    }

    private Stream<TableColumn> comparedColumns(JsonNode distance, List<JsonNode> selects) {
        return Stream.of(0, 1).flatMap(side -> columns.likely(argument(distance, side), selects).stream());
    }

    /// That of the index of a column that is compared. A column that has come through a subquery is known only by its
    /// name, or not at all, so all that it could be must agree.
    private Metric usualMetric(Reference call, Tokens.Range range) {
        List<JsonNode> sides = List.of(argument(call.node(), 0), argument(call.node(), 1));
        List<Metric> own = sides.stream()
                .flatMap(side -> columns.own(side, call.selects()).stream())
                .map(TableColumn::metric)
                .toList();
        List<Metric> named = comparedColumns(call.node(), call.selects())
                .map(TableColumn::metric)
                .toList();
        // A plain column may well be compared with an indexed one.
        Stream<Metric> possible = !own.isEmpty()
                ? own.stream().filter(metric -> metric != Metric.L2)
                : !named.isEmpty() || sides.stream().allMatch(side -> side.findValue("column_names") == null)
                        ? named.stream()
                        : Stream.concat(
                                Stream.of(Metric.L2),
                                columns.everywhere().stream()
                                        .flatMap(TableUse::columns)
                                        .map(TableColumn::metric));
        List<Metric> metrics = possible.distinct().toList();
        if (metrics.size() > 1) {
            throw tokens.mistake(
                    "It is not clear which index's metric applies; name one, as in 'metric=cosine'", range.from());
        }
        return metrics.isEmpty() ? Metric.L2 : metrics.getFirst();
    }

    private SqlText embed(Reference call, Tokens.Range range, List<Tokens.Range> arguments) {
        if (arguments.isEmpty() || arguments.size() > 2) {
            throw tokens.mistake("embed takes a text and a model's name, as in embed(body, 'minilm')", range.from());
        }
        String named =
                arguments.size() == 2 ? query.constant(arguments.getLast()).asText() : null;
        List<TableColumn> compared = query.references.all.stream()
                .filter(outer -> References.functionName(outer.node()).equals("distance")
                        && (call.node().equals(argument(outer.node(), 0))
                                || call.node().equals(argument(outer.node(), 1))))
                .flatMap(outer -> comparedColumns(outer.node(), outer.selects()))
                .filter(column -> column.model().isPresent())
                .toList();
        List<String> names = Stream.concat(
                        Stream.ofNullable(named), compared.stream().flatMap(column -> column.model().stream()))
                .distinct()
                .toList();
        if (names.size() != 1) {
            throw tokens.mistake(
                    names.isEmpty()
                            ? "Name the model, as in embed(body, 'minilm'). Only beside an embedded column in distance() is it known"
                            : "Vectors of the models " + String.join(" and ", names) + " cannot be compared",
                    range.from());
        }
        EmbeddingModel model = compared.isEmpty()
                ? models.named(names.getFirst())
                : models.of(names.getFirst(), compared.getFirst().field());
        int function =
                embeddings.computeIfAbsent(model, _ -> session.inputs().add(new Embedding(session.embedding(model))));
        return SqlText.join("embed(", query.edits.render(arguments.getFirst()), ", " + function + ")");
    }

    private SqlText chunk(Tokens.Range range, List<Tokens.Range> arguments) {
        List<JsonNode> sizes = arguments.stream().skip(1).map(query::constant).toList();
        if (sizes.isEmpty() || sizes.size() > 2 || !sizes.stream().allMatch(JsonNode::isIntegralNumber)) {
            throw tokens.mistake(
                    "chunk takes a text, a size and perhaps an overlap, as in chunk(body, 500, 50)", range.from());
        }
        int function = session.inputs()
                .add(TextExpression.of(
                        sizes.stream().map(JsonNode::asText).collect(Collectors.joining(", ", "chunk(text, ", ")"))));
        return SqlText.join("chunk(", query.edits.render(arguments.getFirst()), ", " + function + ")");
    }
}
