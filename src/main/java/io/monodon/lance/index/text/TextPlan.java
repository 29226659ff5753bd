package io.monodon.lance.index.text;

import io.monodon.base.ErrorCode;
import io.monodon.base.Execution;
import io.monodon.lance.index.IndexedColumn;
import io.monodon.lance.index.Segment;
import io.monodon.lance.table.Snapshot;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// A full-text query, checked against a version's indexes.
public final class TextPlan {
    private static final int MOST_CLAUSES = 256;

    private final Snapshot snapshot;
    private final Execution execution;
    private final Map<Integer, List<Segment>> segmentsByField;
    private final Map<Integer, TextColumn> columns = new TreeMap<>();
    private final Supplier<Scores> root;
    private int clauses;

    public TextPlan(TextQuery query, Snapshot snapshot, Execution execution) {
        this.snapshot = snapshot;
        this.execution = execution;
        segmentsByField = Segment.all(snapshot).stream()
                .filter(TextSegment::isText)
                .collect(Collectors.groupingBy(
                        segment -> segment.column().field().id()));
        root = plan(query);
    }

    /// Every live row that matches, by address.
    public Scores run() {
        return root.get();
    }

    /// The indexes that it uses.
    public String describe() {
        return columns.values().toString();
    }

    private Supplier<Scores> plan(TextQuery query) {
        if (++clauses > MOST_CLAUSES) {
            throw ErrorCode.LIMIT_EXCEEDED.error("The query passes the limit of " + MOST_CLAUSES + " clauses");
        }
        return switch (query) {
            case TextQuery.Match match ->
                combined(columns(match.column()).map(column -> column.match(match)), Scores.Rule.BEST);
            case TextQuery.Phrase phrase ->
                combined(columns(phrase.column()).map(column -> column.phrase(phrase)), Scores.Rule.BEST);
            case TextQuery.Best best -> all(best.choices(), Scores.Rule.BEST);
            case TextQuery.Demote demote -> {
                Supplier<Scores> positive = plan(demote.positive());
                Supplier<Scores> negative = plan(demote.negative());
                yield () -> positive.get().with(negative.get().times(-demote.weight()), Scores.Rule.LEFT);
            }
            case TextQuery.Clauses given -> {
                Supplier<Scores> must = all(given.must(), Scores.Rule.BOTH);
                Supplier<Scores> should = all(given.should(), Scores.Rule.EITHER);
                Supplier<Scores> mustNot = all(given.mustNot(), Scores.Rule.EITHER);
                yield () -> must.get()
                        .with(should.get(), given.must().isEmpty() ? Scores.Rule.EITHER : Scores.Rule.LEFT)
                        .with(mustNot.get(), Scores.Rule.ONLY_LEFT);
            }
        };
    }

    private Supplier<Scores> all(List<TextQuery> queries, Scores.Rule rule) {
        return combined(queries.stream().map(this::plan), rule);
    }

    /// Scores one input at a time, so that many clauses take little more memory than one.
    private static Supplier<Scores> combined(Stream<Supplier<Scores>> inputs, Scores.Rule rule) {
        List<Supplier<Scores>> planned = inputs.toList();
        return () -> planned.stream()
                .map(Supplier::get)
                .reduce((left, right) -> left.with(right, rule))
                .orElse(Scores.NONE);
    }

    private Stream<TextColumn> columns(@Nullable String name) {
        Set<Integer> fields = name == null
                ? segmentsByField.keySet()
                : Set.of(IndexedColumn.named(name, snapshot.schema()).field().id());
        if (fields.isEmpty() || !segmentsByField.keySet().containsAll(fields)) {
            throw ErrorCode.INVALID_INPUT.error((name == null ? "The table" : "Column '" + name + "'")
                    + " has no full-text index; create one first");
        }
        return fields.stream()
                .map(field -> columns.computeIfAbsent(
                        field, _ -> new TextColumn(segmentsByField.getOrDefault(field, List.of()), execution)));
    }
}
