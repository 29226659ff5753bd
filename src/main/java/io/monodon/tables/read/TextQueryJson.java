package io.monodon.tables.read;

import com.fasterxml.jackson.databind.JsonNode;
import io.monodon.base.ErrorCode;
import io.monodon.lance.index.text.TextQuery;
import io.monodon.model.Body;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// A query's `full_text_query`, in either dialect.
public final class TextQueryJson {
    private static final int MOST_EDITS = 3;
    private static final int MOST_EXPANSIONS = 1000;
    private static final int DEEPEST = 32;

    private TextQueryJson() {}

    public static TextQuery decode(Body given) {
        String shape = given.oneOf("query", "string_query", "structured_query");
        Body body = shape.equals("query") ? given : given.object(shape);
        if (body.raw("query").isObject()) {
            return query(body.object("query"), 0);
        }
        String text = body.text("query");
        List<String> columns = body.has("columns") ? body.texts("columns") : List.of();
        return columns.isEmpty()
                ? plain(null, text)
                : new TextQuery.Best(
                        columns.stream().map(column -> plain(column, text)).toList());
    }

    /// Text in double quotes is a phrase.
    private static TextQuery plain(@Nullable String column, String text) {
        return text.length() > 1 && text.startsWith("\"") && text.endsWith("\"")
                ? new TextQuery.Phrase(column, text.substring(1, text.length() - 1), 0)
                : new TextQuery.Match(column, text);
    }

    private static TextQuery query(Body choice, int depth) {
        if (depth > DEEPEST) {
            throw ErrorCode.LIMIT_EXCEEDED.error("'full_text_query' passes the limit of " + DEEPEST + " levels");
        }
        String kind = choice.oneOf("match", "phrase", "boost", "multi_match", "boolean");
        Body body = choice.object(kind);
        return switch (kind) {
            case "match" -> match(body);
            case "phrase" ->
                new TextQuery.Phrase(column(body), body.text("terms"), count(body, "slop", 0, Integer.MAX_VALUE));
            case "boost" ->
                new TextQuery.Demote(
                        query(body.object("positive"), depth + 1),
                        query(body.object("negative"), depth + 1),
                        body.findFloat("negative_boost").orElse(0.5f));
            case "multi_match" -> multiMatch(body);
            default ->
                new TextQuery.Clauses(
                        clauses(body, "must", depth), clauses(body, "should", depth), clauses(body, "must_not", depth));
        };
    }

    private static List<TextQuery> clauses(Body body, String name, int depth) {
        return body.has(name)
                ? body.objects(name).stream()
                        .map(clause -> query(clause, depth + 1))
                        .toList()
                : List.of();
    }

    private static TextQuery match(Body body) {
        return new TextQuery.Match(
                column(body),
                body.text("terms"),
                needsAll(body),
                body.findFloat("boost").orElse(1f),
                new TextQuery.Fuzziness(
                        count(body, "fuzziness", 0, MOST_EDITS),
                        count(body, "max_expansions", 50, MOST_EXPANSIONS),
                        count(body, "prefix_length", 0, Integer.MAX_VALUE)));
    }

    private static TextQuery multiMatch(Body body) {
        List<TextQuery> matches = body.has("match_queries")
                ? body.objects("match_queries").stream()
                        .map(TextQueryJson::match)
                        .toList()
                : byColumn(body);
        if (matches.isEmpty()) {
            throw ErrorCode.INVALID_INPUT.error("'multi_match' names no column");
        }
        return new TextQuery.Best(matches);
    }

    private static List<TextQuery> byColumn(Body body) {
        List<String> columns = body.texts("columns");
        JsonNode boosts = body.raw("boost");
        if (body.has("boost")
                && (boosts.size() != columns.size()
                        || !body.array("boost").valueStream().allMatch(JsonNode::isNumber))) {
            throw body.wrong("boost", "one number for each column");
        }
        return IntStream.range(0, columns.size())
                .<TextQuery>mapToObj(i -> new TextQuery.Match(
                        columns.get(i),
                        body.text("query"),
                        needsAll(body),
                        (float) boosts.path(i).asDouble(1),
                        TextQuery.Fuzziness.NONE))
                .toList();
    }

    private static @Nullable String column(Body body) {
        if (!body.findText("document_granularity").orElse("row").equalsIgnoreCase("row")) {
            throw ErrorCode.UNSUPPORTED.error("Full-text search finds whole rows, not the elements of a list");
        }
        return body.findText("column").orElse(null);
    }

    private static boolean needsAll(Body body) {
        return switch (body.findText("operator").orElse("or").toLowerCase(Locale.ROOT)) {
            case "and" -> true;
            case "or" -> false;
            default -> throw body.wrong("operator", "'And' or 'Or'");
        };
    }

    private static int count(Body body, String name, long unset, int most) {
        long value = body.findNumber(name).orElse(unset);
        if (value < 0 || value > most) {
            throw body.wrong(name, "from 0 to " + most);
        }
        return (int) value;
    }
}
