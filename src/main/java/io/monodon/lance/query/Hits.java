package io.monodon.lance.query;

import io.monodon.lance.kernel.TopK;
import java.util.Arrays;
import java.util.BitSet;
import org.apache.arrow.vector.types.pojo.Field;
import org.jspecify.annotations.Nullable;

/// Some rows by address, in the order of the result, with their distances or scores if a search found them.
///
/// @param query which of a search's queries found them
/// @param measure the column that shows the distances
public record Hits(long[] addresses, float @Nullable [] distances, int query, Field measure) {
    public static Hits of(long[] addresses) {
        return new Hits(addresses, null, 0, SystemColumns.DISTANCE);
    }

    /// The rows of a heap that was offered their scores negated, best first.
    static Hits scored(TopK best, Field measure) {
        TopK.Ranked ranked = best.drain();
        float[] scores = ranked.distances();
        for (int i = 0; i < scores.length; i++) {
            scores[i] = -scores[i];
        }
        return new Hits(ranked.addresses(), scores, 0, measure);
    }

    public int size() {
        return addresses.length;
    }

    Hits slice(int from, int to) {
        return to - from == size()
                ? this
                : new Hits(
                        Arrays.copyOfRange(addresses, from, to),
                        distances == null ? null : Arrays.copyOfRange(distances, from, to),
                        query,
                        measure);
    }

    public Hits keep(BitSet rows) {
        var keptAddresses = new long[rows.cardinality()];
        var keptDistances = new float[distances == null ? 0 : keptAddresses.length];
        for (int row = rows.nextSetBit(0), i = 0; row >= 0; row = rows.nextSetBit(row + 1), i++) {
            keptAddresses[i] = addresses[row];
            if (distances != null) {
                keptDistances[i] = distances[row];
            }
        }
        return new Hits(keptAddresses, distances == null ? null : keptDistances, query, measure);
    }
}
