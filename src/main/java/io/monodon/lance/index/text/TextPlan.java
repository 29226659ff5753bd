package io.monodon.lance.index.text;

import io.monodon.base.ErrorCode;
import io.monodon.base.Execution;
import io.monodon.lance.index.IndexedColumn;
import io.monodon.lance.index.Segment;
import io.monodon.lance.table.Snapshot;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.LongPredicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// A full-text query, checked against a version's indexes.
public final class TextPlan {
    private static final int MOST_CLAUSES = 256;

    private final Snapshot snapshot;
    private final Execution execution;
    private final Map<Integer, List<Segment>> segmentsByField;
    private final Map<Use, TextColumn> columns = new LinkedHashMap<>();
    private final Function<Cutoff, Scores> root;
    private int clauses;

    private record Use(int field, String text, boolean fuzzy) {}

    public TextPlan(TextQuery query, Snapshot snapshot, Execution execution) {
        this.snapshot = snapshot;
        this.execution = execution;
        segmentsByField = Segment.all(snapshot).stream()
                .filter(TextSegment::isText)
                .collect(Collectors.groupingBy(
                        segment -> segment.column().field().id()));
        root = plan(query);
    }

    /// By address, the best `k` of the allowed rows that match, with all that tie and perhaps others.
    public Scores run(long k, LongPredicate allowed) {
        return root.apply(new Cutoff(k, allowed));
    }

    /// The indexes that it uses.
    public String describe() {
        return columns.values().stream()
                .map(TextColumn::toString)
                .distinct()
                .toList()
                .toString();
    }

    private Function<Cutoff, Scores> plan(TextQuery query) {
        if (++clauses > MOST_CLAUSES) {
            throw ErrorCode.LIMIT_EXCEEDED.error("The query passes the limit of " + MOST_CLAUSES + " clauses");
        }
        return switch (query) {
            case TextQuery.Match match ->
                combined(
                        columns(match.column(), match.text(), match.fuzziness().edits() > 0)
                                .map(column -> column.match(match)),
                        Scores.Rule.BEST);
            case TextQuery.Phrase phrase ->
                combined(
                        columns(phrase.column(), phrase.text(), false).map(column -> column.phrase(phrase)),
                        Scores.Rule.BEST);
            case TextQuery.Best best -> all(best.choices(), Scores.Rule.BEST);
            case TextQuery.Demote demote -> {
                Function<Cutoff, Scores> positive = plan(demote.positive());
                Function<Cutoff, Scores> negative = plan(demote.negative());
                yield cutoff -> positive.apply(cutoff.unlimited())
                        .with(negative.apply(cutoff.unlimited()).times(-demote.weight()), Scores.Rule.LEFT);
            }
            case TextQuery.Clauses given -> {
                Function<Cutoff, Scores> must = all(given.must(), Scores.Rule.BOTH);
                Function<Cutoff, Scores> should = all(given.should(), Scores.Rule.EITHER);
                Function<Cutoff, Scores> mustNot = all(given.mustNot(), Scores.Rule.EITHER);
                yield cutoff -> must.apply(cutoff.unlimited())
                        .with(
                                should.apply(cutoff.unlimited()),
                                given.must().isEmpty() ? Scores.Rule.EITHER : Scores.Rule.LEFT)
                        .with(mustNot.apply(cutoff.unlimited()), Scores.Rule.ONLY_LEFT);
            }
        };
    }

    private Function<Cutoff, Scores> all(List<TextQuery> queries, Scores.Rule rule) {
        return combined(queries.stream().map(this::plan), rule);
    }

    /// Scores one input at a time, so that many clauses take little more memory than one.
    private static Function<Cutoff, Scores> combined(Stream<Function<Cutoff, Scores>> inputs, Scores.Rule rule) {
        List<Function<Cutoff, Scores>> planned = inputs.toList();
        return cutoff -> planned.stream()
                .map(input -> input.apply(cutoff.fresh()))
                .reduce((left, right) -> left.with(right, rule))
                .orElse(Scores.NONE);
    }

    private Stream<TextColumn> columns(@Nullable String name, String text, boolean fuzzy) {
        if (name == null && segmentsByField.isEmpty()) {
            throw ErrorCode.INVALID_INPUT.error(
                    "The table has no full-text index; create one, or name the column to search");
        }
        Stream<IndexedColumn> searched = name == null
                ? segmentsByField.values().stream().map(all -> all.getFirst().column())
                : Stream.of(named(name));
        return searched.map(column -> columns.computeIfAbsent(
                new Use(column.field().id(), text, fuzzy),
                use -> segmentsByField.containsKey(use.field())
                        ? TextColumn.indexed(segmentsByField.get(use.field()), text, fuzzy, execution)
                        : TextColumn.withoutIndex(snapshot, column, text, execution)));
    }

    private IndexedColumn named(String name) {
        IndexedColumn column = IndexedColumn.named(name, snapshot.schema());
        snapshot.checkClear(column.path().getFirst().name());
        return column;
    }
}
