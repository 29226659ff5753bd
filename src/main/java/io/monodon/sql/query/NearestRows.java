package io.monodon.sql.query;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import io.monodon.arrow.BatchStream;
import io.monodon.arrow.Batches;
import io.monodon.base.ErrorCode;
import io.monodon.base.MonodonException;
import io.monodon.lance.query.SystemColumns;
import io.monodon.model.Name;
import io.monodon.sql.text.Edits;
import io.monodon.sql.text.SqlText;
import io.monodon.sql.text.Tokens;
import io.monodon.tables.read.TableSnapshot;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Gives `ORDER BY distance(column, vector) LIMIT k` to a search.
///
/// The query stays as it is, but its table holds only the rows that the search has chosen. If a WHERE or a join may
/// drop
/// rows, the search goes deeper until enough of its rows come through them. When none of this works, the table stays
/// whole, and DuckDB finds the same rows more slowly.
record NearestRows(ParsedQuery query, Session session, OwnFunctions calls) {
    private static final int DEEPENING = 8;
    private static final int DEEPEST = 100_000;
    private static final Set<String> PLAIN_JOINS = Set.of("REGULAR", "CROSS", "NATURAL");

    void choose(JsonNode select) {
        var shape = new SelectShape(select, query);
        JsonNode orders = shape.modifier("ORDER_MODIFIER").path("orders");
        OwnFunctions.Distance distance = calls.distanceAt(target(orders.path(0).path("expression"), select))
                .orElse(null);
        long wanted = shape.wantedRows().orElse(Long.MAX_VALUE);
        if (distance == null
                || wanted > DEEPEST
                || References.is(orders.path(0), "DESCENDING")
                || orders.path(0).path("null_order").asText().contains("FIRST")
                || !shape.isRowByRow()
                || shape.isRandom()
                || !keepsRows(select.path("from_table"), distance.column().use())) {
            return;
        }
        try {
            vectorOf(distance).ifPresent(vector -> deepen(select, distance, vector, (int) wanted, orders.size() > 1));
        } catch (MonodonException e) {
            // The vector or the filter needs the query around this one, or has a mistake that DuckDB will report.
            e.rethrowUnless(ErrorCode.INVALID_INPUT);
        }
    }

    /// The item of the select list that a key names by alias or position, or else the key.
    private static JsonNode target(JsonNode key, JsonNode select) {
        List<JsonNode> items = select.path("select_list").valueStream().toList();
        List<String> name = References.columnPath(key);
        int position = key.path("literal").path("kind").asText().equals("INTEGER")
                ? key.path("literal").path("text").asInt()
                : 0;
        if (position > 0
                && position <= items.size()
                && items.stream()
                        .limit(position)
                        .noneMatch(item -> item.findValuesAsText("class").contains("STAR")
                                || item.findValuesAsText("function_name").contains("unnest"))) {
            return items.get(position - 1);
        }
        List<JsonNode> named = items.stream()
                .filter(item -> name.size() == 1 && item.path("alias").asText().equalsIgnoreCase(name.getFirst()))
                .toList();
        return named.size() == 1 ? named.getFirst() : key;
    }

    /// Whether leaving out rows of the table only leaves out the rows that they would have given.
    private static boolean keepsRows(JsonNode from, TableUse table) {
        if (!References.is(from, "JOIN")) {
            return from.equals(table.reference.node()) && !from.has("sample") && table.source != null;
        }
        String kind = from.path("join_type").asText();
        return PLAIN_JOINS.contains(from.path("ref_type").asText())
                && !from.has("sample")
                && ((kind.matches("INNER|LEFT|SEMI|ANTI") && keepsRows(from.path("left"), table))
                        || (kind.equals("INNER") && keepsRows(from.path("right"), table)));
    }

    private Optional<float[]> vectorOf(OwnFunctions.Distance distance) {
        var _ = query.alone(distance.other(), query.edits);
        return Literals.vector(query.literals
                .of(distance.other())
                .filter(JsonNode::isArray)
                .orElseGet(() -> session.evaluate(SqlText.join("CAST(", calls.otherOf(distance), " AS FLOAT[])"))));
    }

    /// @param tied whether a further key orders the rows of one distance, which must then all be there
    private void deepen(JsonNode select, OwnFunctions.Distance distance, float[] vector, int wanted, boolean tied) {
        TableUse table = distance.column().use();
        var search = new Neighbours(
                distance.column().searchable().orElseThrow(), distance.column().path(), distance.metric(), false);
        requireNonNull(table.source).searched(search.nearest(List.of(vector), Math.max(1, wanted)));
        boolean drops = select.has("where_clause") || References.is(select.path("from_table"), "JOIN");
        var spent = new AtomicBoolean();
        var filter = new AtomicReference<@Nullable String>();
        for (int depth = wanted + (tied ? 1 : 0); depth <= DEEPEST && !spent.get(); depth *= DEEPENING) {
            int count = depth;
            Function<@Nullable String, long[]> candidates = hint -> {
                Neighbours.Found found = search.find(List.of(vector), count, hint, session.execution())
                        .getFirst();
                filter.set(hint);
                spent.set(found.addresses().length < count);
                return tied && !spent.get() ? found.beforeLastDistance() : found.addresses();
            };
            long[] rows = drops ? survivors(table, candidates) : candidates.apply(null);
            if (rows.length >= wanted) {
                requireNonNull(table.source)
                        .choose(_ -> rows, _ -> search.explain(vector, count, filter.get(), session.execution()));
                return;
            }
        }
    }

    /// The table's address in each row that the SELECT gives from some candidates.
    private long[] survivors(TableUse table, Function<@Nullable String, long[]> candidates) {
        Tokens tokens = query.tokens;
        int select = table.name.from();
        while (!tokens.get(select).is("SELECT")) {
            select = Math.min(select, tokens.partner(select)) - 1;
            if (select < 0 || (tokens.get(select).is("(") && tokens.partner(select) > table.name.from())) {
                throw tokens.mistake("The SELECT does not begin this query", table.name.from());
            }
        }
        var body = new Tokens.Range(select + 1, tokens.find(new Tokens.Range(select, tokens.size()), "ORDER", "BY"));
        if (Stream.of("SELECT", "UNION", "EXCEPT", "INTERSECT").anyMatch(word -> tokens.find(body, word) < body.to())) {
            throw tokens.mistake("The SELECT does not begin this query", table.name.from());
        }
        TableSnapshot snapshot = requireNonNull(table.snapshot);
        var source = new TableSource(snapshot, snapshot.systemColumns());
        source.choose(candidates, _ -> "");
        Edits edits = query.edits.copy();
        edits.replace(table.name, table.as(session.inputs().add(source)));
        String address = Tokens.quote(Name.of(table.alias(), SystemColumns.ROW_ADDRESS));
        SqlText sql = SqlText.join("SELECT #1 FROM (SELECT " + address + ", ", query.alone(body, edits), ")");
        var rows = LongStream.builder();
        try (BatchStream found = session.run(sql, DEEPEST).rows()) {
            Batches.forEach(
                    found,
                    batch -> Arrays.stream(batch.slots().getFirst().integers(batch.rowCount()))
                            .forEach(rows));
        }
        long[] addresses = rows.build().toArray();
        // A result that was cut short may lack the nearest rows.
        return addresses.length >= DEEPEST ? new long[0] : addresses;
    }
}
