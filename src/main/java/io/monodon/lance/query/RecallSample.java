package io.monodon.lance.query;

import io.monodon.base.Execution;
import io.monodon.lance.index.vector.Effort;
import io.monodon.lance.index.vector.LiveRecall;
import io.monodon.lance.table.TableFragment;
import java.util.List;
import java.util.OptionalDouble;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// A search that left its effort to an index, and the distances that it found, for checking against an exact one.
public final class RecallSample {
    private static final int K = 10;

    private final LiveRecall index;
    private final ExactSearch search;
    private final List<TableFragment> fragments;
    private final @Nullable AllowedRows allowed;
    private final Effort effort;
    private final float[] found;

    /// @param search of one query
    /// @param found nearest first
    RecallSample(
            LiveRecall index,
            ExactSearch search,
            List<TableFragment> fragments,
            @Nullable AllowedRows allowed,
            Effort effort,
            float[] found) {
        this.index = index;
        this.search = search;
        this.fragments = fragments;
        this.allowed = allowed;
        this.effort = effort;
        this.found = found;
    }

    public LiveRecall index() {
        return index;
    }

    /// Searches the same rows exactly, and tells the index the recall@10. A row that ties with a true neighbour counts
    /// as
    /// one. Empty if there was nothing to find.
    public OptionalDouble check(Execution execution) {
        var reading =
                new Reading(List.of(search.column().column()), search.reading().snapshot(), execution);
        float[] nearest = new ExactSearch(
                        reading, search.column(), search.metric(), search.nearest(), Math.min(K, search.k()))
                .scan(fragments, allowed)[0]
                .drain()
                .distances();
        if (nearest.length == 0) {
            return OptionalDouble.empty();
        }
        long hits = IntStream.range(0, Math.min(found.length, nearest.length))
                .filter(i -> found[i] <= nearest[nearest.length - 1])
                .count();
        double recall = (double) hits / nearest.length;
        index.add(recall, effort);
        return OptionalDouble.of(recall);
    }
}
