package io.monodon.lance.index.vector;

import io.monodon.base.Execution;
import io.monodon.base.Workers;
import io.monodon.lance.index.Segment;
import io.monodon.lance.kernel.Metric;
import io.monodon.lance.kernel.Scorer;
import io.monodon.lance.kernel.TopK;
import io.monodon.lance.proto.TableProto.Fragment;
import io.monodon.lance.table.TableFragment;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.LongPredicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// Finds candidates for the `k` nearest rows in one segment. Several threads may use it.
public final class SegmentSearch {
    private static final int MAX_CANDIDATES = 1_000_000;

    /// A multivector can be near a query although none of its vectors is among the very nearest. So this many times
    /// the results are sought for each of the query's vectors, and measured in the end.
    private static final int MULTIVECTOR_DEPTH = 30;

    /// Fewer rows than this are scanned sooner than another thread wakes.
    private static final int LANE_ROWS = 6000;
    private final Segment segment;
    private final VectorIndex index;
    private final SearchOptions options;
    private final boolean multi;
    private final int k;
    private final int probes;
    private final int mostProbes;
    private final int candidates;
    private final int refined;
    /// Stands for the covered fragments as they are now, so it outlasts appends.
    private final Object state;

    public SegmentSearch(Segment segment, int results, boolean multi, SearchOptions options) {
        this.segment = segment;
        k = multi ? (int) Math.min((long) MULTIVECTOR_DEPTH * results, MAX_CANDIDATES) : results;
        this.options = options;
        this.multi = multi;
        index = VectorIndex.of(segment).orElseThrow();
        int partitions = index.model().centroids().length;
        // More results reach farther from the query, though far less than in proportion.
        double growth = Math.sqrt(Math.max(1, (double) k / Calibration.K));
        int calibrated = (int) Math.ceil(index.calibration().probes() * growth);
        mostProbes = options.capsProbes() ? Math.min(partitions, options.maximumProbes()) : partitions;
        probes = Math.min(
                mostProbes,
                options.fixesProbes() ? options.minimumProbes() : Math.max(options.minimumProbes(), calibrated));
        long usual = (long) Math.max(index.calibration().candidates() * growth + k - Calibration.K, k * 1.5);
        long asked = options.refineFactor() > 0 ? (long) results * options.refineFactor() : usual;
        refined = (int) Math.max(results, Math.min(asked, MAX_CANDIDATES));
        candidates = Math.max(k, refined);
        List<Fragment> fragments =
                segment.fragments().stream().map(TableFragment::stored).toList();
        state = segment.cached(
                fragments,
                Object.class,
                Object::new,
                _ -> fragments.stream().mapToLong(Fragment::getSerializedSize).sum());
    }

    /// The metric of a segment that can be searched for vectors of this length.
    public static Optional<Metric> metricOf(Segment segment, int length) {
        return VectorIndex.of(segment)
                .map(index -> index.model().space())
                .filter(space -> space.length() == length)
                .map(Space::metric);
    }

    public Segment segment() {
        return segment;
    }

    /// Whether the index measured too low a recall to be used by a caller who set nothing.
    public boolean isUnreliable() {
        return !options.isTuned() && index.calibration().recall() < Calibration.LEAST_RECALL;
    }

    /// Whether the candidates of so many query vectors would take more memory than an exact search is worth.
    public boolean isTooDeep(int vectors) {
        return multi && (long) vectors * candidates > MAX_CANDIDATES;
    }

    /// Whether a filter leaves so few rows that measuring them all costs no more than searching.
    public boolean isNarrow(long allowedRows) {
        long probed = segment.liveRows() * probes / index.model().centroids().length;
        return allowedRows <= Math.max(4L * candidates, probed / 8);
    }

    /// The addresses of live rows that are likely to be nearest, in ascending order.
    ///
    /// @param query one vector, or those of a multivector
    /// @param allowed gives each thread a test of addresses; null allows every row
    public long[] candidates(List<float[]> query, @Nullable Supplier<LongPredicate> allowed, Execution execution) {
        Function<float[], TopK> search = vector -> search(vector, allowed, execution);
        if (query.size() == 1) {
            return search.apply(query.getFirst()).sortedAddresses();
        }
        var found = new TopK.Ranked[query.size()];
        Workers.forEach(found.length, i -> found[i] = search.apply(query.get(i)).drain());
        return MultivectorCandidates.best(List.of(found), refined);
    }

    private TopK search(float[] query, @Nullable Supplier<LongPredicate> allowed, Execution execution) {
        float[] point = index.model().space().point(query);
        var partitions = new ProbedPartitions(segment, index, index.model().rank(point), execution.allocator());
        long usual = IntStream.range(0, probes).mapToLong(partitions::rows).sum();
        // A walk of a graph is short, however many rows it has.
        long busy = Settings.hasGraph(index.kind()) ? probes / 2 : usual / LANE_ROWS;
        var lanes = new Lane[Math.clamp(busy, 1, Math.min(probes, Workers.COUNT))];
        Arrays.setAll(lanes, _ -> new Lane(point, allowed == null ? null : allowed.get(), execution));
        while (partitions.taken() < probes) {
            List<ProbedPartitions.Probe> wave = partitions.wave(probes);
            var next = new AtomicInteger();
            Workers.forEachBrief(lanes.length, lane -> {
                for (int i = next.getAndIncrement(); i < wave.size(); i = next.getAndIncrement()) {
                    lanes[lane].search(wave.get(i));
                }
            });
        }
        Lane all = lanes[0];
        Arrays.stream(lanes).skip(1).forEach(all::absorb);
        // Rows that are filtered out or deleted are made up for by further partitions.
        long enough = Math.max(k, options.fixesProbes() ? 0 : (long) Math.ceil(0.9 * usual));
        while (partitions.taken() < mostProbes && all.searched < enough) {
            partitions.wave(partitions.taken() + 1).forEach(all::search);
        }
        return all.found;
    }

    /// One thread's share of the partitions.
    private final class Lane {
        final TopK found = new TopK(candidates);
        long searched;
        private final Scorer scorer;

        private final @Nullable LongPredicate allowed;
        private final Execution execution;

        Lane(float[] point, @Nullable LongPredicate allowed, Execution execution) {
            scorer = index.model().quantizer().scorer(point);

            this.allowed = allowed;
            this.execution = execution;
        }

        void search(ProbedPartitions.Probe probe) {
            execution.cancellation().check();
            Partition partition = probe.partition();
            int width = options.ef() > 0
                    ? Math.max(options.ef(), k)
                    : Math.max(candidates, index.calibration().candidates());
            Partition.Selection live = partition.live(segment, state);
            Partition.Selection selection = allowed == null ? live : live.where(allowed);
            partition.search(partition.codes().estimator(scorer, probe.distance()), selection, width, found);
            searched += selection.picks().length;
        }

        void absorb(Lane other) {
            found.offerAll(other.found);
            searched += other.searched;
        }
    }

    public String describe() {
        return "%s(%s, probes=%d/%d, candidates=%d)"
                .formatted(segment.name(), index.kind(), probes, index.model().centroids().length, refined);
    }
}
