package io.monodon.lance.index.vector;

import io.monodon.lance.kernel.TopK;
import java.util.Arrays;
import java.util.BitSet;
import org.apache.lucene.util.LongHeap;
import org.jspecify.annotations.Nullable;

/// One query's walk of a graph. It doubles its beam for as long as the nodes that a wider one meets come near the best.
final class GraphWalk {
    /// How many of a round's nearest finds tell what the next would bring. Fewer could all be near-duplicates.
    private static final int TAIL = 40;

    /// So many finds thin out faster than exponentially, so the forecast overstates: by this factor on skewed clusters,
    /// and by more on other rows.
    private static final int OVERSTATED = 2;

    /// Where the `horizon` of a hard query lies, between its `k`th row and an average one.
    private static final double MARGIN = 0.4;

    /// A node of a walk costs as much as this many rows of a scan.
    private static final int STEP_COST = 3;

    private final Graph graph;
    private final CodedRows.Estimator estimator;
    private final @Nullable BitSet selected;
    private final int budget;
    private final long[] seen;

    /// The [Graph#key]s of the nodes whose links are still to be followed.
    private final LongHeap open = new LongHeap(256);

    /// Those of the selected nodes that have been met.
    private long[] met = new long[256];

    /// For each of those, the `steps` when it was met.
    private int[] metAt = new int[met.length];
    private int metCount;

    /// How many nodes have been measured.
    private int steps;

    private int width;

    /// Nodes nearer than this are followed however many there are, so that one dense cluster cannot fill the beam.
    private float horizon = Float.NEGATIVE_INFINITY;

    private int[] fresh = new int[64];
    private float[] distances = new float[64];

    /// @param selected the nodes that may be found; null for all. The others are still walked through
    GraphWalk(Graph graph, CodedRows.Estimator estimator, @Nullable BitSet selected) {
        this.graph = graph;
        this.estimator = estimator;
        this.selected = selected;
        int nodes = graph.links()[0].length;
        budget = (selected == null ? nodes : selected.cardinality()) / STEP_COST;
        seen = new long[(nodes + 63) >> 6];
    }

    /// The keys of the selected nodes that it met, in no order. Null if a scan is the surer or the cheaper way.
    long @Nullable [] run(EntryPoints entrances, Beam beam) {
        if (entrances.first().length > budget) {
            return null;
        }
        meet(entrances.first(), null);
        int sampled = metCount;
        if (!widen(beam.isFixed() ? beam.width() : beam.width() / 2, new TopK(1))) {
            return null;
        }
        for (int round = 0; !beam.isFixed(); round++) {
            if (round == 1 && !lookFarther(entrances.strays(), beam, sampled)) {
                return null;
            }
            var finds = new TopK(TAIL + 1);
            for (int wider = 2 * width; finds.bar() == Float.POSITIVE_INFINITY; wider += wider / 4) {
                if (!widen(wider, finds)) {
                    return null;
                }
            }
            if (isSettled(beam, finds.drain().distances())) {
                break;
            }
        }
        return Arrays.copyOf(met, metCount);
    }

    /// Readies the walk for a query that one round did not settle, which lies far from the crowd. False if that would
    /// cost more than a scan.
    ///
    /// @param sampled how many of the nodes met are entrances, which stand for all
    private boolean lookFarther(int[] strays, Beam beam, int sampled) {
        float bar = Math.min(beam.bar(), nearest(beam.k()).bar());
        double usual = Arrays.stream(met, 0, sampled)
                .mapToDouble(Graph::distance)
                .average()
                .orElse(bar);
        horizon = (float) (bar + MARGIN * (usual - bar));
        long within = Arrays.stream(met, 0, sampled)
                .filter(key -> Graph.distance(key) <= horizon)
                .count();
        // Following a node also measures some that lie beyond the horizon.
        long ahead = 3 * within * graph.links()[0].length / Math.max(1, sampled);
        if (steps + strays.length + ahead > budget) {
            return false;
        }
        meet(strays, null);
        return true;
    }

    /// @param width of the first beam that may be the last
    /// @param bar the estimate of the `k`th row in other partitions
    /// @param misses the share of the nodes below the bar that it may expect to leave; infinite to keep the width
    record Beam(int width, int k, float bar, double misses) {
        boolean isFixed() {
            return Double.isInfinite(misses);
        }
    }

    /// The nearest selected nodes so far, each with the step that met it.
    private TopK nearest(int count) {
        var nearest = new TopK(count);
        for (int i = 0; i < metCount; i++) {
            if (Graph.distance(met[i]) <= nearest.bar()) {
                nearest.offer(Graph.distance(met[i]), i, metAt[i]);
            }
        }
        return nearest;
    }

    /// Follows links, nearest first, until so many nearest selected nodes have none left. False if it gave up.
    ///
    /// @param finds takes the nearest new node of each step
    private boolean widen(int wider, TopK finds) {
        width = wider;
        TopK beam = nearest(width);
        while (open.size() > 0 && steps <= budget) {
            if (Graph.distance(open.top()) > Math.max(beam.bar(), horizon)) {
                return true;
            }
            float nearest = meet(graph.links()[0][Graph.node(open.pop())], beam);
            if (nearest < Float.POSITIVE_INFINITY) {
                finds.offer(nearest, steps, steps);
            }
        }
        return false;
    }

    /// Measures those of the nodes that are new, and returns the distance of the nearest selected one.
    private float meet(int[] nodes, @Nullable TopK beam) {
        if (nodes.length > fresh.length) {
            fresh = new int[nodes.length];
            distances = new float[nodes.length];
        }
        int count = Graph.unseen(nodes, seen, fresh);
        estimator.estimate(fresh, count, distances);
        steps += count;
        if (metCount + count > met.length) {
            met = Arrays.copyOf(met, 2 * (metCount + count));
            metAt = Arrays.copyOf(metAt, met.length);
        }
        float nearest = Float.POSITIVE_INFINITY;
        for (int i = 0; i < count; i++) {
            long key = Graph.key(distances[i], fresh[i]);
            open.push(key);
            if ((selected == null || selected.get(fresh[i])) && !Float.isNaN(distances[i])) {
                nearest = Math.min(nearest, distances[i]);
                if (beam != null && distances[i] <= beam.bar()) {
                    beam.offer(distances[i], metCount, metCount);
                }
                metAt[metCount] = steps;
                met[metCount++] = key;
            }
        }
        return nearest;
    }

    /// Whether a round like the last would hardly find a row to join the result. The nearest finds are taken to thin
    /// out exponentially, as the least of many distances do.
    private boolean isSettled(Beam beam, float[] finds) {
        TopK leaders = nearest(beam.k());
        float bar = Math.min(beam.bar(), leaders.bar());
        double edge = finds[TAIL];
        double scale = 0;
        for (int i = 0; i < TAIL; i++) {
            scale += (edge - finds[i]) / TAIL;
        }
        // Near-duplicates are met in one step, and missed together.
        long sources = Arrays.stream(leaders.sortedAddresses()).distinct().count();
        return edge > bar && TAIL * Math.exp((bar - edge) / scale) <= OVERSTATED * beam.misses() * sources;
    }
}
