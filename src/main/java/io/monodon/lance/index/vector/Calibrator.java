package io.monodon.lance.index.vector;

import static java.util.Objects.requireNonNull;

import io.monodon.base.Workers;
import io.monodon.lance.kernel.Metric;
import io.monodon.lance.kernel.Panel;
import io.monodon.lance.kernel.Scorer;
import io.monodon.lance.kernel.TopK;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// Measures a segment while it is built, with some of its own rows as queries. The pass that encodes the rows finds
/// each query's true neighbours, whose partitions tell how many to probe. The pass that writes the partitions then
/// searches them with ever more candidates. A query never finds its own row.
final class Calibrator {
    static final int QUERIES = 128;
    private static final int[] CANDIDATES = {16, 24, 32, 48, 64, 96, 128, 192, 256, 384, 512, 768, 1024, 1536, 2048};
    private static final int[] BEAMS = {24, 48, 96, 192, 384, 768};
    /// The share of the true neighbours that the probed partitions must hold. A quarter more are then probed.
    private static final double PROBED_SHARE = 0.995;
    /// Above the goal of 0.95 by what a sample of this size can be off, and more for queries unlike the rows.
    private static final double TARGET = 0.98;

    private final Model model;
    private final boolean graph;
    private final Points queries;
    private final float[][] points;
    private final @Nullable Panel panel;
    private final TopK[] truth;
    /// For each query, the partition of each row that has been among its true neighbours.
    private final List<Map<Long, Integer>> homes = new ArrayList<>();
    private final TopK[][] found;
    private long[][] neighbours = {};
    private long[][] probed = {};
    private Scorer[] scorers = {};
    private int probes = 1;

    Calibrator(Model model, boolean graph, Points queries) {
        this.model = model;
        this.graph = graph;
        this.queries = queries;
        points = new float[queries.count()][];
        truth = new TopK[points.length];
        found = new TopK[points.length][];
        for (int query = 0; query < points.length; query++) {
            points[query] = queries.slice(query, query + 1).items();
            truth[query] = new TopK(Calibration.K);
            found[query] = Arrays.stream(widths()).mapToObj(TopK::new).toArray(TopK[]::new);
            homes.add(new HashMap<>());
        }
        panel = points.length == 0
                ? null
                : model.space().inner() == Metric.DOT ? Panel.of(points) : Panel.centered(points);
    }

    /// One scan's ranking answers for every number of candidates, but each beam is a walk of its own.
    private int[] widths() {
        return graph ? BEAMS : new int[] {CANDIDATES[CANDIDATES.length - 1]};
    }

    /// Takes rows of the first pass, on any thread.
    void observe(Points rows, int[] partitions) {
        if (panel == null) {
            return;
        }
        int dimension = model.space().dimension();
        var distances = new float[rows.count() * panel.pitch()];
        boolean dot = model.space().inner() == Metric.DOT;
        if (dot) {
            panel.products(rows.items(), 0, dimension, rows.count(), distances);
        } else {
            panel.squaredDistances(rows.items(), rows.count(), distances);
        }
        synchronized (this) {
            for (int row = 0; row < rows.count(); row++) {
                long rowId = rows.rowIds()[row];
                for (int query = 0; query < points.length; query++) {
                    float distance = distances[row * panel.pitch() + query] * (dot ? -1 : 1);
                    if (distance <= truth[query].bar() && rowId != queries.rowIds()[query]) {
                        truth[query].offer(distance, rowId, rowId);
                        homes.get(query).put(rowId, partitions[row]);
                        forgetBeaten(query);
                    }
                }
            }
        }
    }

    private void forgetBeaten(int query) {
        if (homes.get(query).size() > 16 * Calibration.K) {
            homes.get(query)
                    .keySet()
                    .retainAll(Arrays.stream(truth[query].sortedAddresses())
                            .boxed()
                            .toList());
        }
    }

    /// Ends the first pass.
    void chooseProbes() {
        neighbours = Arrays.stream(truth).map(TopK::sortedAddresses).toArray(long[][]::new);
        probed = Arrays.stream(points).map(model::rank).toArray(long[][]::new);
        scorers = Arrays.stream(points).map(model.quantizer()::scorer).toArray(Scorer[]::new);
        int[] needed = IntStream.range(0, points.length)
                .flatMap(query -> Arrays.stream(neighbours[query])
                        .mapToInt(rowId -> 1
                                + rankOf(query, requireNonNull(homes.get(query).get(rowId)), probed[query].length)))
                .sorted()
                .toArray();
        int enough = needed.length == 0 ? 1 : needed[(int) (PROBED_SHARE * needed.length)];
        probes = Math.min(model.centroids().length, enough + enough / 4);
    }

    /// Where a partition comes among a query's first, or -1.
    private int rankOf(int query, int partition, int first) {
        for (int rank = 0; rank < first; rank++) {
            if (Graph.node(probed[query][rank]) == partition) {
                return rank;
            }
        }
        return -1;
    }

    /// Takes a partition of the second pass.
    void search(int number, Partition partition) {
        long[] rowIds = partition.rowIds();
        var all = Partition.Selection.live(rowIds);
        int[] widths = widths();
        Workers.forEach(points.length, query -> {
            int rank = rankOf(query, number, probes);
            if (rank < 0) {
                return;
            }
            CodedRows.Estimator estimator =
                    partition.codes().estimator(scorers[query], Graph.distance(probed[query][rank]));
            CodedRows.Estimator others = (picks, count, out) -> {
                estimator.estimate(picks, count, out);
                for (int i = 0; i < count; i++) {
                    out[i] = rowIds[picks[i]] == queries.rowIds()[query] ? Float.NaN : out[i];
                }
            };
            for (int i = 0; i < widths.length; i++) {
                partition.search(others, all, widths[i], found[query][i]);
            }
        });
    }

    Calibration finish() {
        int[] steps = graph ? BEAMS : CANDIDATES;
        var hits = new int[steps.length];
        int wanted = 0;
        for (int query = 0; query < points.length; query++) {
            long[][] ranked = Arrays.stream(found[query])
                    .map(top -> top.drain().addresses())
                    .toArray(long[][]::new);
            Set<Long> near = Arrays.stream(neighbours[query]).boxed().collect(Collectors.toSet());
            wanted += near.size();
            for (int step = 0; step < steps.length; step++) {
                hits[step] += (int) Arrays.stream(ranked[graph ? step : 0])
                        .limit(steps[step])
                        .filter(near::contains)
                        .distinct()
                        .count();
            }
        }
        int step = 0;
        while (step < steps.length - 1 && hits[step] < TARGET * wanted) {
            step++;
        }
        // Queries unlike the rows need more than the sample shows, and a scan refines more at little cost.
        step = graph ? step : Math.min(steps.length - 1, step + 1);
        return new Calibration(probes, steps[step], wanted == 0 ? 1 : (double) hits[step] / wanted);
    }
}
