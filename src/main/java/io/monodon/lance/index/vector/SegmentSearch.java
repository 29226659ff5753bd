package io.monodon.lance.index.vector;

import io.monodon.base.Execution;
import io.monodon.base.Workers;
import io.monodon.lance.index.Segment;
import io.monodon.lance.kernel.Metric;
import io.monodon.lance.kernel.TopK;
import io.monodon.lance.proto.TableProto.Fragment;
import io.monodon.lance.table.TableFragment;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.LongPredicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// Finds the `k` nearest rows of one segment. Each query goes on until its own result is settled: [Probing] decides on
/// the partitions, [GraphWalk] on the beam, and [Refinement] on the rows to measure. Several threads may use it.
public final class SegmentSearch {
    private static final int MAX_CANDIDATES = 1_000_000;

    /// A multivector can be near a query although none of its vectors is among the very nearest. So this many times
    /// the results are sought for each of the query's vectors.
    private static final int MULTIVECTOR_DEPTH = 30;

    /// The narrowest beam that may end a walk.
    private static final int LEAST_BEAM = 96;

    /// Fetching a candidate costs as much as scanning this many bytes of vectors besides its own.
    private static final int CANDIDATE_BYTES = 16 << 10;

    /// A search that runs out of candidates starts again with this many times as many.
    private static final int GROWTH = 4;

    /// Measures one query's candidates by their stored vectors, and keeps the nearest.
    public interface Measure {
        /// Takes ascending addresses, each only once, and gives those that have a distance.
        TopK.Ranked measure(long[] addresses);

        /// The distance that a row must beat to be in the result.
        float bar();
    }

    private final Segment segment;
    private final VectorIndex index;
    private final SearchOptions options;
    private final boolean multi;
    private final int k;

    /// What the queries have taken so far.
    private final LongAdder searches = new LongAdder();
    private final LongAdder scans = new LongAdder();
    private final LongAdder probed = new LongAdder();
    private final LongAdder measured = new LongAdder();

    /// Stands for the covered fragments as they are now, so it outlasts appends.
    private final Object state;

    public SegmentSearch(Segment segment, int k, boolean multi, SearchOptions options) {
        this.segment = segment;
        this.k = k;
        this.options = options;
        this.multi = multi;
        index = VectorIndex.of(segment).orElseThrow();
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

    /// Whether the candidates of so many query vectors would take more memory than an exact search is worth.
    public boolean isTooDeep(int vectors) {
        return multi && (long) vectors * firstDepth().pool() > MAX_CANDIDATES;
    }

    /// Whether a filter leaves so few rows that measuring them all costs no more than searching.
    public boolean isNarrow(long allowedRows) {
        return allowedRows <= Math.max(Math.max(200, 8L * k), segment.liveRows() / 64);
    }

    /// Has the rows measured that are likely to be nearest. Returns false if the codes tell too little of this query,
    /// so that all rows should be.
    ///
    /// @param query one vector, or those of a multivector
    /// @param allowed gives each thread a test of addresses; null allows every row
    /// @param segments how many the search has, which share the misses that it may expect
    public boolean search(
            List<float[]> query,
            @Nullable Supplier<LongPredicate> allowed,
            Measure measure,
            int segments,
            Execution execution) {
        double misses = options.effort().misses() * k / segments;
        // Under dot, errors grow with the rows' lengths, and a few are far larger than the rest.
        var refinement = new Refinement(
                measure, k, options.effort(), index.model().space().metric() == Metric.DOT ? misses / 2 : 2 * misses);
        var scope = new Probing.Scope(segment, index, state, allowed, execution);
        Probing.Depth depth = firstDepth();
        List<Probing> probings = probe(scope, depth, query);
        int needed = refine(probings, depth, refinement);
        while (needed > 0
                && (options.isTuned() || 2L * needed < affordable())
                && (long) depth.pool() * GROWTH * query.size() <= MAX_CANDIDATES) {
            depth = new Probing.Depth(depth.k(), depth.pool() * GROWTH, depth.beam() * (options.ef() > 0 ? 1 : GROWTH));
            probings = probe(scope, depth, query);
            needed = refine(probings, depth, refinement);
        }
        boolean settled = needed == 0 || options.isTuned();
        searches.increment();
        scans.add(settled ? 0 : 1);
        probed.add(probings.getFirst().probes());
        measured.add(refinement.measured());
        return settled;
    }

    private List<Probing> probe(Probing.Scope scope, Probing.Depth depth, List<float[]> query) {
        var probings = new Probing[query.size()];
        Workers.forEach(probings.length, i -> {
            probings[i] = new Probing(scope, depth, options, query.get(i));
            probings[i].start();
        });
        return List.of(probings);
    }

    /// Returns 0 once the result is settled, and otherwise how many candidates that would take at least.
    private int refine(List<Probing> probings, Probing.Depth depth, Refinement refinement) {
        while (true) {
            List<TopK.Ranked> each = probings.stream().map(Probing::candidates).toList();
            TopK.Ranked candidates = multi ? likeliest(each, depth.pool()) : each.getFirst();
            if (options.refineFactor() > 0 || (!multi && index.model().quantizer() instanceof FlatQuantizer)) {
                refinement.measure(candidates, options.refineFactor() > 0 ? refined() : depth.pool());
                return 0;
            }
            // The forecast knows nothing of the rows beyond a full pool, nor a walk much of those beyond its beam.
            int size = candidates.addresses().length;
            int trusted = each.stream().allMatch(rows -> rows.addresses().length < depth.pool()) && size < depth.pool()
                    ? size
                    : Math.min(size / 2, Settings.hasGraph(index.kind()) && options.ef() == 0 ? depth.beam() : size);
            Refinement.Outcome outcome = refinement.settle(candidates, trusted);
            if (outcome.needed() > trusted) {
                return outcome.needed();
            }
            // Where rough codes put true neighbours behind other rows, further partitions may hold more like them.
            if (multi || !probings.getFirst().extend(outcome.worstEstimate())) {
                return 0;
            }
        }
    }

    /// Joins what each vector of a multivector query found into a guess at the nearest rows. A row that one of them did
    /// not find is taken to be as far from it as the last row that it did. Each estimate differs from its distance
    /// by a constant.
    private static TopK.Ranked likeliest(List<TopK.Ranked> found, int count) {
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

    /// How many candidates cost as much as a scan.
    private long affordable() {
        long bytes = index.rowCount() * index.model().space().vectorBytes();
        return bytes / (CANDIDATE_BYTES + bytes / Math.max(1, segment.liveRows()));
    }

    private int refined() {
        return (int) Math.min((long) k * options.refineFactor(), MAX_CANDIDATES);
    }

    private Probing.Depth firstDepth() {
        int sought = (int) Math.min(multi ? (long) MULTIVECTOR_DEPTH * k : k, MAX_CANDIDATES);
        long spare = options.effort().scale(index.model().quantizer().spareCandidates());
        int pool = options.refineFactor() > 0
                ? Math.max(sought, refined())
                : (int) Math.min(
                        spare + (multi || index.model().quantizer() instanceof FlatQuantizer ? 1L : 4L) * sought,
                        MAX_CANDIDATES);
        int usual = Math.max(options.effort().scale(LEAST_BEAM), options.refineFactor() > 0 ? pool : pool / 4);
        return new Probing.Depth(
                sought, pool, options.ef() > 0 ? Math.max(options.ef(), sought) : Math.max(usual, sought + sought / 2));
    }

    /// Once it has run, it gives the means over its queries. Before, it gives the numbers that the options fix.
    public String describe() {
        long count = searches.sum();
        int fixed = Math.min(options.minimumProbes(), options.mostProbes(index.partitions()));
        return "%s(%s, probes=%s/%d, candidates=%s%s)"
                .formatted(
                        segment.name(),
                        index.kind(),
                        count > 0 ? probed.sum() / count : options.fixesProbes() ? fixed : "auto",
                        index.partitions(),
                        count > 0 ? measured.sum() / count : options.refineFactor() > 0 ? refined() : "auto",
                        scans.sum() == 0 ? "" : ", exact_queries=" + scans.sum());
    }
}
