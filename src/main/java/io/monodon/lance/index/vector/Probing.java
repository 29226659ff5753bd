package io.monodon.lance.index.vector;

import io.monodon.base.Execution;
import io.monodon.base.Workers;
import io.monodon.lance.index.Segment;
import io.monodon.lance.kernel.Scorer;
import io.monodon.lance.kernel.TopK;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.LongPredicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// One vector's search of a segment's codes. It goes through the partitions, nearest centroid first, until those that
/// it has seen make it unlikely that the rest hold any of the nearest rows.
final class Probing {
    /// So many partitions must have given a row before the rest are judged by them.
    private static final int LEAST_SAMPLE = 8;

    /// Fewer rows than this are scanned sooner than another thread wakes.
    private static final int LANE_ROWS = 6000;

    /// @param state as for [Partition#live]
    /// @param allowed gives each thread a test of addresses; null allows every row
    record Scope(
            Segment segment,
            VectorIndex index,
            Object state,
            @Nullable Supplier<LongPredicate> allowed,
            Execution execution) {}

    /// @param k how many rows must be found with confidence
    /// @param pool how many candidates are kept
    /// @param beam the least width of a walk
    record Depth(int k, int pool, int beam) {}

    private final Scope scope;
    private final Depth depth;
    private final SearchOptions options;
    private final float[] point;
    private final ProbedPartitions partitions;
    private final List<Lane> lanes = new ArrayList<>();
    private final DistanceRegression forecast = new DistanceRegression();
    private TopK leaders;

    Probing(Scope scope, Depth depth, SearchOptions options, float[] query) {
        this.scope = scope;
        this.depth = depth;
        this.options = options;
        Model model = scope.index.model();
        point = model.space().point(query);
        partitions = new ProbedPartitions(scope.segment, scope.index, model.rank(point), scope.execution.allocator());
        leaders = new TopK(depth.k);
    }

    /// Searches as far as the estimates of the leading rows ask for.
    void start() {
        if (Settings.hasGraph(scope.index.kind())) {
            // What the nearest graph gives lets the walks of the others end sooner.
            searchUpTo(1);
        }
        int least = options.fixesProbes() ? options.minimumProbes() : Math.max(options.minimumProbes(), sample());
        searchUpTo(Math.min(most(), least));
        extend(Float.NEGATIVE_INFINITY);
    }

    /// Searches on until rows with estimates up to `bar` are unlikely to be left. Returns whether it had to.
    boolean extend(float bar) {
        int before = partitions.taken();
        for (int end = further(bar); end > partitions.taken(); end = further(bar)) {
            searchUpTo(end);
        }
        return partitions.taken() > before;
    }

    /// By address, with their estimates.
    TopK.Ranked candidates() {
        var pool = new TopK(depth.pool);
        lanes.forEach(lane -> pool.offerAll(lane.found.pool()));
        return pool.drain();
    }

    private int sample() {
        return options.effort().scale(LEAST_SAMPLE);
    }

    private int most() {
        return options.mostProbes(scope.index.partitions());
    }

    int probes() {
        return partitions.taken();
    }

    /// Where the next wave ends.
    private int further(float bar) {
        int most = most();
        int taken = partitions.taken();
        if (options.fixesProbes()) {
            // Rows that are filtered out or deleted are made up for by further partitions.
            return leaders.bar() < Float.POSITIVE_INFINITY ? taken : Math.min(most, taken + 1);
        }
        // Where the leaders come from few partitions, as near-duplicates do, one that is missed costs many of them.
        long sources = Arrays.stream(leaders.sortedAddresses()).distinct().count();
        int reach = forecast.count() < sample() || scope.index.model().hidesNeighbours()
                ? most
                : forecast.reach(
                        partitions::distance,
                        taken,
                        most,
                        Math.max(bar, leaders.bar()),
                        forecast.variance(),
                        options.effort().misses() * sources);
        // Each wave sharpens the forecast, but may wait for storage.
        int wave = Math.clamp(reach - taken, Math.ceilDiv(taken, 8), Math.ceilDiv(taken, 2));
        return reach == taken ? taken : Math.min(most, taken + wave);
    }

    private void searchUpTo(int end) {
        while (partitions.taken() < end) {
            List<ProbedPartitions.Probe> wave = partitions.wave(end);
            long rows = wave.stream()
                    .mapToLong(probe -> partitions.rows(probe.rank()))
                    .sum();
            // A walk of a graph is short, however many rows it has.
            long busy = Settings.hasGraph(scope.index.kind()) ? wave.size() / 2 : rows / LANE_ROWS;
            int threads = Math.clamp(Math.min(busy, wave.size()), 1, Workers.COUNT);
            while (lanes.size() < threads) {
                lanes.add(new Lane());
            }
            var beam = new GraphWalk.Beam(
                    depth.beam,
                    depth.k,
                    leaders.bar(),
                    options.ef() > 0
                            ? Double.POSITIVE_INFINITY
                            : options.effort().misses());
            var nearest = new float[wave.size()];
            Workers.forEach(
                    wave.size(), lanes.subList(0, threads), (lane, i) -> nearest[i] = lane.search(wave.get(i), beam));
            for (int i = 0; i < nearest.length; i++) {
                forecast.add(wave.get(i).distance(), nearest[i]);
            }
            leaders = new TopK(depth.k);
            lanes.forEach(lane -> leaders.offerAll(lane.found.leaders()));
        }
    }

    /// One thread's share of the partitions.
    private final class Lane {
        final Candidates found = new Candidates(depth.pool, depth.k);
        private final Scorer scorer = scope.index.model().quantizer().scorer(point);
        private final @Nullable LongPredicate allowed = scope.allowed == null ? null : scope.allowed.get();

        /// Returns the least estimate among the partition's rows, or infinity.
        float search(ProbedPartitions.Probe probe, GraphWalk.Beam beam) {
            scope.execution.cancellation().check();
            Partition partition = probe.partition();
            Partition.Selection live = partition.live(scope.segment, scope.state);
            found.enter(probe.rank());
            partition.search(
                    partition.codes().estimator(scorer, probe.distance()),
                    allowed == null ? live : live.where(allowed),
                    beam,
                    found);
            return found.nearest();
        }
    }
}
