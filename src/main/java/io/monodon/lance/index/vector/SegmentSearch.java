package io.monodon.lance.index.vector;

import io.monodon.base.Execution;
import io.monodon.base.Workers;
import io.monodon.lance.index.Segment;
import io.monodon.lance.kernel.Metric;
import io.monodon.lance.kernel.Scorer;
import io.monodon.lance.kernel.TopK;
import io.monodon.lance.proto.TableProto.Fragment;
import io.monodon.lance.table.TableFragment;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.LongPredicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// Finds candidates for the `k` nearest rows in one segment. Several threads may use it.
public final class SegmentSearch {
    private static final int MAX_CANDIDATES = 1_000_000;

    /// A multivector can be near a query although none of its vectors is among the very nearest. So this many times
    /// the results are sought for each of the query's vectors, and measured in the end.
    private static final int MULTIVECTOR_DEPTH = 30;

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
        Function<float[], TopK> search = vector -> search(vector, allowed == null ? null : allowed.get(), execution);
        if (query.size() == 1) {
            return search.apply(query.getFirst()).sortedAddresses();
        }
        var found = new TopK.Ranked[query.size()];
        Workers.forEach(found.length, i -> found[i] = search.apply(query.get(i)).drain());
        return MultivectorCandidates.best(List.of(found), refined);
    }

    private TopK search(float[] query, @Nullable LongPredicate allowed, Execution execution) {
        float[] point = index.model().space().point(query);
        Scorer scorer = index.model().quantizer().scorer(point);
        long[] ranked = index.model().rank(point);
        int width = options.ef() > 0
                ? Math.max(options.ef(), k)
                : Math.max(candidates, index.calibration().candidates());
        var partitions = new ProbedPartitions(segment, index, ranked, probes, execution.allocator());
        var found = new TopK(candidates);
        long usual = 0;
        long searched = 0;
        for (int rank = 0; rank < mostProbes; rank++) {
            // Rows that are filtered out or deleted are made up for by further partitions.
            if (rank >= probes && searched >= k && (options.fixesProbes() || searched >= 0.9 * usual)) {
                break;
            }
            execution.cancellation().check();
            int rows = partitions.rows(rank);
            if (rows > 0) {
                Partition partition = partitions.take(rank);
                Partition.Selection live = partition.live(segment, state);
                Partition.Selection selection = allowed == null ? live : live.where(allowed);
                partition.search(
                        partition.codes().estimator(scorer, Graph.distance(ranked[rank])), selection, width, found);
                usual += rank < probes ? rows : 0;
                searched += selection.picks().length;
            }
        }
        return found;
    }

    public String describe() {
        return "%s(%s, probes=%d/%d, candidates=%d)"
                .formatted(segment.name(), index.kind(), probes, index.model().centroids().length, refined);
    }
}
