package io.monodon.lance.index.vector;

import io.monodon.lance.kernel.TopK;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;

/// Joins what each vector of a multivector query found into a guess at the nearest rows. A row that one of them did
/// not find is taken to be as far from it as the last row that it did.
final class MultivectorCandidates {
    private MultivectorCandidates() {}

    /// The likeliest rows, each with an estimate that differs from its distance by a constant.
    static TopK.Ranked best(List<TopK.Ranked> found, int count) {
        var leads = new HashMap<Long, Float>();
        for (TopK.Ranked ranked : found) {
            float[] distances = ranked.distances();
            var seen = new HashSet<Long>();
            for (int i = 0; i < distances.length; i++) {
                if (seen.add(ranked.addresses()[i])) {
                    leads.merge(ranked.addresses()[i], distances[i] - distances[distances.length - 1], Float::sum);
                }
            }
        }
        var best = new TopK(count);
        leads.forEach((address, lead) -> best.offer(lead, address, address));
        return best.drain();
    }
}
