package io.monodon.lance.index.vector;

import io.monodon.lance.kernel.TopK;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.IntStream;

/// Measures one query's candidates exactly, likeliest first, until the errors of their estimates make it unlikely that
/// any of the rest is among the nearest.
final class Refinement {
    /// About how many candidates, spread over all ranks, show the errors. Neighbouring ones may be near-duplicates,
    /// which share theirs.
    private static final int SAMPLE = 16;

    /// It goes at least this many times as far past the `k`th candidate as the last that proved to be in the result.
    private static final int PATIENCE = 3;

    private final SegmentSearch.Measure measure;
    private final int k;
    private final Effort effort;
    private final double misses;

    /// NaN for a row that has none.
    private final Map<Long, Float> distances = new HashMap<>();

    /// @param needed how many candidates it would take to settle the result
    /// @param worstEstimate the highest among the rows of the result so far
    record Outcome(int needed, float worstEstimate) {}

    /// @param misses how many of the nearest rows it may expect to leave
    Refinement(SegmentSearch.Measure measure, int k, Effort effort, double misses) {
        this.measure = measure;
        this.k = k;
        this.effort = effort;
        this.misses = misses;
    }

    /// Measures the first candidates.
    void measure(TopK.Ranked candidates, int count) {
        measure(candidates, IntStream.range(0, Math.min(count, candidates.addresses().length)));
    }

    /// Measures as many of the first `most` candidates as it needs.
    Outcome settle(TopK.Ranked candidates, int most) {
        float[] estimates = candidates.distances();
        int size = estimates.length;
        int done = Math.min(size, k + k / 2);
        int steps = effort.scale(SAMPLE);
        int[] sample = IntStream.rangeClosed(0, size == 0 ? -1 : steps)
                .map(step -> (int) ((size - 1L) * step * step / steps / steps))
                .distinct()
                .toArray();
        measure(candidates, IntStream.concat(IntStream.range(0, done), Arrays.stream(sample)));
        var spread = new DistanceRegression();
        for (int rank : sample) {
            spread.add(estimates[rank], distanceOf(candidates, rank));
        }
        // The leading rows may err more than the sample does, as the longest do under dot.
        var leading = new DistanceRegression();
        for (int fitted = 0; ; ) {
            for (; fitted < done; fitted++) {
                leading.add(estimates[fitted], distanceOf(candidates, fitted));
            }
            float bar = measure.bar();
            int last = done - 1;
            while (last >= 0 && !(distanceOf(candidates, last) <= bar)) {
                last--;
            }
            double variance = Math.max(spread.variance(), leading.variance());
            int needed = Math.max(
                    spread.reach(rank -> estimates[rank], done, size, bar, variance, misses),
                    Math.min(size, k + PATIENCE * (last + 1 - k)));
            if (needed == done || done >= most) {
                return new Outcome(needed, last < 0 ? Float.NEGATIVE_INFINITY : estimates[last]);
            }
            int end = Math.min(Math.min(needed, most), 3 * done);
            measure(candidates, IntStream.range(done, end));
            done = end;
        }
    }

    int measured() {
        return distances.size();
    }

    private float distanceOf(TopK.Ranked candidates, int rank) {
        return distances.getOrDefault(candidates.addresses()[rank], Float.NaN);
    }

    private void measure(TopK.Ranked candidates, IntStream ranks) {
        long[] addresses = ranks.mapToLong(rank -> candidates.addresses()[rank])
                .filter(address -> distances.putIfAbsent(address, Float.NaN) == null)
                .sorted()
                .toArray();
        if (addresses.length > 0) {
            TopK.Ranked measured = measure.measure(addresses);
            for (int i = 0; i < measured.addresses().length; i++) {
                distances.put(measured.addresses()[i], measured.distances()[i]);
            }
        }
    }
}
