package io.monodon.lance.query;

import io.monodon.base.ErrorCode;
import io.monodon.lance.index.vector.SearchOptions;
import io.monodon.lance.kernel.Metric;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// A search for the rows nearest to some vectors. The result gains `_distance`, and comes nearest first, with ties
/// in the order of their `_rowid`.
///
/// @param column null for the only vector column of the vectors' length
/// @param vectors on a multivector column, one query; otherwise a query each, numbered by `query_index` if several
/// @param metric null for that of the column's index; without one, for hamming on a `uint8` column, and l2 on any other
/// @param k how many rows each query gives, after the query's offset
/// @param lowerBound the least distance that is kept
/// @param upperBound the least distance that is too far
public record Nearest(
        @Nullable String column,
        List<float[]> vectors,
        @Nullable Metric metric,
        long k,
        @Nullable Float lowerBound,
        @Nullable Float upperBound,
        SearchOptions options) {
    public static final int DEFAULT_K = 10;

    /// The most vectors in one search.
    public static final int MAX_VECTORS = 4_096;

    /// The most rows that one search finds, over all its queries and with the offset.
    public static final int MAX_RESULTS = 1_000_000;

    public Nearest {
        if (k <= 0) {
            throw ErrorCode.INVALID_INPUT.error("k must be positive, but it is " + k);
        }
        if (vectors.isEmpty()) {
            throw ErrorCode.INVALID_INPUT.error("A search needs a query vector");
        }
        if (vectors.size() > MAX_VECTORS) {
            throw ErrorCode.LIMIT_EXCEEDED.error("The search passes the limit of " + MAX_VECTORS + " query vectors");
        }
        vectors = List.copyOf(vectors);
    }

    Nearest only(int query) {
        return new Nearest(column, List.of(vectors.get(query)), metric, k, lowerBound, upperBound, options);
    }

    Nearest unbounded() {
        return new Nearest(column, vectors, metric, k, null, null, options);
    }

    float lowest() {
        return lowerBound == null ? Float.NEGATIVE_INFINITY : lowerBound;
    }

    /// The greatest distance that is kept.
    float highest() {
        return upperBound == null ? Float.POSITIVE_INFINITY : Math.nextDown(upperBound);
    }
}
