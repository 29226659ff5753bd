package io.monodon.lance.index.vector;

import io.monodon.base.Workers;
import io.monodon.lance.kernel.Scorer;
import java.util.List;
import java.util.function.IntToLongFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// Measures a segment while it is built, with some of its own rows as queries. The pass that encodes the rows finds
/// each query's true neighbours, whose partitions tell how many to probe. The pass that writes the partitions then
/// finds how deep a search of those must go. A query never finds its own row.
final class Calibrator {
    static final int QUERIES = 128;

    /// The share of the true neighbours that the probed partitions must hold. A quarter more are then probed.
    private static final double PROBED_SHARE = 0.995;

    /// Above the goal of 0.95 by what a sample of this size can be off, and more for queries unlike the rows.
    private static final double TARGET = 0.98;

    private static final int EXACT_CANDIDATES = 24;

    private final List<Trial> trials;
    private final int probes;

    /// Null when whole vectors are scanned, which finds every neighbour that is probed.
    private final @Nullable Depths depths;

    /// A query, and what the first pass has found for it.
    ///
    /// @param ranked as [Model#rank] gives them
    record Trial(long rowId, Scorer scorer, long[] ranked, List<Neighbours.Row> neighbours) {
        /// Where a partition comes among the query's first, or -1.
        int rankOf(int partition, int first) {
            for (int rank = 0; rank < first; rank++) {
                if (Graph.node(ranked[rank]) == partition) {
                    return rank;
                }
            }
            return -1;
        }

        CodedRows.Estimator estimator(Partition partition, int rank) {
            return partition.codes().estimator(scorer, Graph.distance(ranked[rank]));
        }
    }

    /// Finds how many true neighbours a search of the probed partitions gives, at each of several depths.
    sealed interface Depths permits ScanDepths, BeamDepths {
        /// Ascending numbers of candidates.
        int[] steps();

        /// How many steps to go beyond what the sample needs.
        int margin();

        /// Searches the partition that has this rank for a trial. Only one thread at a time has a trial.
        void search(int trial, int rank, Partition partition, Partition.Selection all);

        int hits(int trial, int step);
    }

    /// Follows the first pass.
    Calibrator(Model model, boolean graph, Neighbours neighbours) {
        Points queries = neighbours.queries();
        trials = IntStream.range(0, queries.count())
                .mapToObj(query -> {
                    float[] point = queries.slice(query, query + 1).items();
                    return new Trial(
                            queries.rowIds()[query],
                            model.quantizer().scorer(point),
                            model.rank(point),
                            neighbours.of(query));
                })
                .toList();
        int partitions = model.centroids().length;
        int[] needed = trials.stream()
                .flatMapToInt(trial ->
                        trial.neighbours().stream().mapToInt(row -> 1 + trial.rankOf(row.partition(), partitions)))
                .sorted()
                .toArray();
        int enough = needed.length == 0 ? 1 : needed[(int) (PROBED_SHARE * needed.length)];
        probes = Math.min(partitions, enough + enough / 4);
        depths = scansCodes(model, graph)
                ? new ScanDepths(model, trials, probes)
                : graph ? new BeamDepths(trials) : null;
    }

    private static boolean scansCodes(Model model, boolean graph) {
        return !graph && !(model.quantizer() instanceof FlatQuantizer);
    }

    static Neighbours firstPass(Model model, boolean graph, Points queries) {
        return new Neighbours(model.space(), queries, scansCodes(model, graph));
    }

    /// Takes a partition of the second pass.
    void search(int number, Supplier<Partition> load) {
        if (depths == null) {
            return;
        }
        Partition partition = load.get();
        var all = Partition.Selection.live(partition.rowIds());

        Workers.forEachBrief(trials.size(), trial -> {
            int rank = trials.get(trial).rankOf(number, probes);
            if (rank >= 0) {
                depths.search(trial, rank, partition, all);
            }
        });
    }

    Calibration finish() {
        if (depths == null) {
            return new Calibration(
                    probes,
                    EXACT_CANDIDATES,
                    recall(trial -> trials.get(trial).neighbours().stream()
                            .filter(row -> trials.get(trial).rankOf(row.partition(), probes) >= 0)
                            .count()));
        }
        int last = depths.steps().length - 1;
        int step = 0;
        while (step < last && recall(depths, step) < TARGET) {
            step++;
        }
        step = Math.min(last, step + depths.margin());
        return new Calibration(probes, depths.steps()[step], recall(depths, step));
    }

    private double recall(Depths found, int step) {
        return recall(trial -> found.hits(trial, step));
    }

    private double recall(IntToLongFunction hits) {
        int wanted =
                trials.stream().mapToInt(trial -> trial.neighbours().size()).sum();
        return wanted == 0
                ? 1
                : (double) IntStream.range(0, trials.size()).mapToLong(hits).sum() / wanted;
    }
}
