package io.monodon.lance.index.vector;

import io.monodon.base.Cancellation;
import io.monodon.base.Workers;
import io.monodon.lance.kernel.Element;
import io.monodon.lance.kernel.Scorer;
import java.lang.foreign.ValueLayout;
import java.util.Arrays;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// Builds a partition's graph on all cores. Nodes join in batches: each finds its neighbours in the graph as it was,
/// and then those link back. So there are no locks, and the graph does not depend on the number of threads.
final class GraphBuilder {
    static final int LEVELS = 7;
    private static final int LARGEST_BATCH = 1024;

    private final Space space;
    private final CodedRows points;
    private final @Nullable Function<float[], CodedRows.Estimator> rough;
    private final Settings settings;
    private final int[] heights;
    private final int[] order;
    private final Graph graph;
    private final float[][][] distances;

    /// @param rough estimates the distances from a point, if that is quicker than measuring them and near enough
    GraphBuilder(
            Space space, byte[] floats, @Nullable Function<float[], CodedRows.Estimator> rough, Settings settings) {
        this.rough = rough;
        this.space = space;
        this.settings = settings;
        points = CodedRows.vectors(floats, Float.BYTES * space.dimension());
        int nodes = floats.length / points.width();
        var random = new Random(nodes);
        heights = new int[nodes];
        order = new int[nodes];
        for (int node = 0; node < nodes; node++) {
            heights[node] = Math.min(LEVELS - 1, (int) (random.nextExponential() / Math.log(settings.links())));
            int other = random.nextInt(node + 1);
            order[node] = order[other];
            order[other] = node;
        }
        heights[order[0]] = Arrays.stream(heights).max().orElseThrow();
        var links = new int[heights[order[0]] + 1][][];
        Arrays.setAll(links, _ -> Graph.emptyLevel(nodes));
        graph = new Graph(links, order[0]);
        distances = new float[links.length][nodes][];
        Arrays.stream(distances).forEach(level -> Arrays.fill(level, new float[0]));
    }

    Graph build(Cancellation cancellation) {
        for (int done = 1; done < order.length; ) {
            int[] batch = Arrays.copyOfRange(
                    order, done, Math.min(order.length, done + Math.clamp(done / 32, 1, LARGEST_BATCH)));
            Workers.forEach(batch.length, i -> {
                cancellation.check();
                findLinks(batch[i]);
            });
            int shares = Math.min(batch.length, Workers.COUNT);
            Workers.forEach(shares, share -> linkBack(batch, share, shares));
            done += batch.length;
        }
        return graph;
    }

    Graph graph() {
        return graph;
    }

    int[] nodesOn(int level) {
        return IntStream.range(0, heights.length)
                .filter(node -> heights[node] >= level)
                .toArray();
    }

    float[] distances(int level, int node) {
        return distances[level][node];
    }

    private float[] point(int node) {
        return points.memory()
                .asSlice((long) node * points.width(), points.width())
                .toArray(ValueLayout.JAVA_FLOAT_UNALIGNED);
    }

    private CodedRows.Estimator from(int node) {
        return points.estimator(Scorer.of(space.inner(), Element.FLOAT32, point(node)), 0);
    }

    private void findLinks(int node) {
        CodedRows.Estimator estimator = rough == null ? from(node) : rough.apply(point(node));
        int start = graph.entry();
        for (int level = distances.length - 1; level >= 0; level--) {
            boolean member = level <= heights[node];
            long[] near = graph.walk(estimator, level, start, member ? settings.buildWidth() : 1);
            start = Graph.node(near[0]);
            if (member) {
                link(level, node, diverse(rough == null ? near : measured(node, near), settings.links()));
            }
        }
    }

    private long[] measured(int node, long[] keys) {
        int[] picks = Arrays.stream(keys).mapToInt(Graph::node).toArray();
        var exact = new float[picks.length];
        from(node).estimate(picks, picks.length, exact);
        var sorted = new long[picks.length];
        Arrays.setAll(sorted, i -> Graph.key(exact[i], picks[i]));
        Arrays.sort(sorted);
        return sorted;
    }

    /// Each thread changes only the nodes of its own share.
    private void linkBack(int[] batch, int share, int shares) {
        for (int node : batch) {
            for (int level = 0; level <= heights[node]; level++) {
                int[] neighbours = graph.links()[level][node];
                for (int i = 0; i < neighbours.length; i++) {
                    if (neighbours[i] % shares == share) {
                        addLink(level, neighbours[i], Graph.key(distances[level][node][i], node));
                    }
                }
            }
        }
    }

    private void addLink(int level, int node, long added) {
        int[] neighbours = graph.links()[level][node];
        var keys = new long[neighbours.length + 1];
        for (int i = 0; i < neighbours.length; i++) {
            keys[i] = Graph.key(distances[level][node][i], neighbours[i]);
        }
        keys[neighbours.length] = added;
        Arrays.sort(keys);
        // Choosing leaves some room, or it would follow every further link.
        link(level, node, keys.length > capacity(level) ? diverse(keys, Math.ceilDiv(3 * capacity(level), 4)) : keys);
    }

    private int capacity(int level) {
        return level == 0 ? 2 * settings.links() : settings.links();
    }

    /// Takes the nearest candidate, drops those that lie nearer to it than to the node, and repeats.
    private long[] diverse(long[] keys, int most) {
        var picks = new int[keys.length];
        var between = new float[keys.length];
        int end = keys.length;
        int chosen = 0;
        while (chosen < Math.min(most, end)) {
            int newest = Graph.node(keys[chosen++]);
            int rest = end - chosen;
            for (int i = 0; i < rest; i++) {
                picks[i] = Graph.node(keys[chosen + i]);
            }
            from(newest).estimate(picks, rest, between);
            end = chosen;
            for (int i = 0; i < rest; i++) {
                if (between[i] >= Graph.distance(keys[chosen + i])) {
                    keys[end++] = keys[chosen + i];
                }
            }
        }
        return Arrays.copyOf(keys, chosen);
    }

    private void link(int level, int node, long[] keys) {
        var neighbours = new int[keys.length];
        var lengths = new float[keys.length];
        for (int i = 0; i < keys.length; i++) {
            neighbours[i] = Graph.node(keys[i]);
            lengths[i] = Graph.distance(keys[i]);
        }
        graph.links()[level][node] = neighbours;
        distances[level][node] = lengths;
    }
}
