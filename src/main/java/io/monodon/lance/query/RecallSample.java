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
///
/// @param search of one query
/// @param found nearest first
public record RecallSample(
        LiveRecall index,
        ExactSearch search,
        List<TableFragment> fragments,
        @Nullable AllowedRows allowed,
        Effort effort,
        float[] found) {
    private static final int K = 10;

    /// Searches the same rows exactly, and tells the index the recall@10. A row that ties with a true neighbour counts
    /// as one. Empty if there was nothing to find.
    public OptionalDouble check(Execution execution) {
        Reading reading =
                Reading.of(List.of(search.column().column()), search.reading().snapshot(), execution);
        var exact =
                new ExactSearch(reading, search.column(), search.metric(), search.nearest(), Math.min(K, search.k()));
        float[] nearest = exact.scan(fragments, allowed)[0].drain().distances();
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
