package io.monodon.testing;

import io.monodon.lance.dataset.edit.MergeClauses;
import io.monodon.lance.index.vector.SearchOptions;
import io.monodon.lance.query.Nearest;
import java.util.List;

/// Merges and searches, with the choices that most tests make.
public final class Shorthands {
    private Shorthands() {}

    /// Updates the rows that match and inserts the others.
    public static MergeClauses upsert(String... on) {
        return new MergeClauses(List.of(on), true, null, true, false, null);
    }

    /// The `k` rows nearest to one vector, with everything else left to its default.
    public static Nearest nearest(float[] vector, long k) {
        return new Nearest(null, List.of(vector), null, k, null, null, SearchOptions.DEFAULT);
    }
}
