package io.monodon.lance.index.scalar;

import io.monodon.base.Execution;
import io.monodon.lance.expr.eval.Expr;
import io.monodon.lance.expr.functions.Like;
import io.monodon.lance.index.Coverage;
import io.monodon.lance.index.Segment;
import io.monodon.lance.table.Snapshot;
import io.monodon.lance.table.TableFragment;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Answers as much of one filter as the scalar indexes can. It works out only where terms are true, or under `NOT`
/// where they are false, so a null never counts as either.
public final class IndexSearch {
    /// In the order in which a filter prefers them.
    static final List<KeyIndex> KEYED = List.of(new BitmapIndex(), new BTreeIndex(), new LabelListIndex());

    private static final NGramIndex NGRAM = new NGramIndex();
    public static final List<ScalarIndex> KINDS = Stream.of(KEYED, List.of(NGRAM), SkippedRows.KINDS)
            .<ScalarIndex>flatMap(List::stream)
            .toList();

    /// A scan is quicker than an index that finds more than one row in this many.
    private static final int SELECTIVE_ONE_IN = 8;
    /// Finding this many rows is quick in any table.
    private static final long FEW_ROWS = 8_192;
    /// Reading this many rows to check a term is quicker than finding all the rows that a wide term keeps.
    private static final long CHECKED_ROWS = 1_024;
    /// Matches are held on the heap, so all the terms of a filter may find no more than this.
    private static final long MOST_ROWS = 1 << 21;

    private final Snapshot snapshot;
    private final Execution execution;
    private final long selective;
    private long rowsLeft = MOST_ROWS;

    private IndexSearch(Snapshot snapshot, Execution execution) {
        this.snapshot = snapshot;
        this.execution = execution;
        selective = Math.max(FEW_ROWS, snapshot.rowCount() / SELECTIVE_ONE_IN);
    }

    /// Null when no index helps.
    public static @Nullable IndexMatch of(Snapshot snapshot, Expr filter, Execution execution) {
        return snapshot.manifest().indexes().isEmpty()
                ? null
                : new IndexSearch(snapshot, execution).all(List.of(filter), false);
    }

    /// The rows for which every term is true or, if `negated`, false.
    private @Nullable IndexMatch all(List<Expr> terms, boolean negated) {
        var conjunction = new Conjunction();
        terms.forEach(term -> conjunction.add(term, negated));
        var matches = new ArrayList<@Nullable IndexMatch>(conjunction.others);
        var wide = new ArrayList<Condition>();
        for (Condition condition : conjunction.byColumn.values()) {
            IndexMatch match = conjunction.byColumn.size() > 1 ? find(condition, FEW_ROWS) : null;
            if (match == null) {
                wide.add(condition);
            } else {
                matches.add(match);
            }
        }
        boolean narrowed =
                matches.stream().anyMatch(match -> match != null && match.addresses().length <= CHECKED_ROWS);
        wide.forEach(condition -> matches.add(narrowed ? null : find(condition, selective)));
        List<IndexMatch> known = matches.stream().flatMap(Stream::ofNullable).toList();
        if (known.isEmpty()) {
            return null;
        }
        IndexMatch match = IndexMatch.combine(known, true);
        return known.size() == matches.size() ? match : match.inexact();
    }

    private @Nullable IndexMatch any(List<Expr> terms, boolean negated) {
        var matches = new ArrayList<IndexMatch>();
        for (Expr term : terms) {
            IndexMatch match = all(List.of(term), negated);
            if (match == null) {
                return null;
            }
            matches.add(match);
        }
        IndexMatch match = IndexMatch.combine(matches, false);
        return match.addresses().length <= selective ? match : null;
    }

    /// Terms that must all hold. Those on one column become one lookup, so that two wide bounds make a narrow range.
    private final class Conjunction {
        final Map<List<String>, Condition> byColumn = new LinkedHashMap<>();
        final List<@Nullable IndexMatch> others = new ArrayList<>();

        void add(Expr term, boolean negated) {
            if (term instanceof Expr.Call call && call.name().equals("not")) {
                add(call.arguments().getFirst(), !negated);
            } else if (term instanceof Expr.Junction junction && junction.all() != negated) {
                junction.arguments().forEach(part -> add(part, negated));
            } else if (term instanceof Expr.Junction junction) {
                others.add(any(junction.arguments(), negated));
            } else {
                addSimple(term, negated);
            }
        }

        private void addSimple(Expr term, boolean negated) {
            Condition condition = Condition.of(term, negated);
            List<Condition> labels = negated ? List.of() : Condition.ofLabels(term);
            // A prefix is a range of keys, but an n-gram index may be the only one.
            IndexMatch candidates = negated ? null : candidates(term);
            if (candidates != null) {
                others.add(candidates);
            } else if (condition != null) {
                byColumn.merge(condition.column(), condition, Condition::and);
            } else if (labels.isEmpty()) {
                others.add(null);
            } else {
                labels.forEach(label -> others.add(find(label, selective)));
            }
        }
    }

    private @Nullable IndexMatch find(Condition condition, long limit) {
        for (KeyIndex kind : KEYED) {
            Optional<Coverage> index = kind.on(condition.column(), snapshot);
            if (index.isPresent()) {
                return find(
                        kind,
                        index.get(),
                        limit,
                        (segment, most) -> kind.find(segment, condition.keys(), most, execution));
            }
        }
        return null;
    }

    /// The rows that hold the trigrams of the text which a term looks for.
    private @Nullable IndexMatch candidates(Expr term) {
        Like.Literals literals = Like.literalsOf(term);
        int[] grams = literals == null ? new int[0] : Trigrams.required(literals.parts());
        if (literals == null || grams.length == 0) {
            return null;
        }
        return NGRAM.on(literals.column().path(), snapshot)
                .map(index ->
                        find(NGRAM, index, selective, (segment, most) -> NGRAM.find(segment, grams, most, execution)))
                .map(IndexMatch::inexact)
                .orElse(null);
    }

    private interface Finder {
        /// Null when there are more than `most`.
        long @Nullable [] rowIds(Segment segment, long most);
    }

    private @Nullable IndexMatch find(ScalarIndex kind, Coverage index, long limit, Finder finder) {
        var found = new ArrayList<long[]>();
        long floor = rowsLeft - Math.min(rowsLeft, limit);
        for (Segment segment : index.segments()) {
            long[] rowIds = Segment.ifReadable(() -> finder.rowIds(segment, rowsLeft - floor));
            if (rowIds == null) {
                return null;
            }
            rowsLeft -= rowIds.length;
            found.add(segment.addressesOf(rowIds));
        }
        return new IndexMatch(
                IndexMatch.occurring(found, 1),
                true,
                index.uncovered().stream().map(TableFragment::id).collect(Collectors.toSet()),
                Set.of(kind.label(index)));
    }
}
