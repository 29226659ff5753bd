package io.monodon.lance.index.vector;

import java.util.Arrays;
import java.util.stream.IntStream;

/// The nodes that a walk measures without following a link to them.
///
/// @param first all nodes of the lowest upper level that has few enough, and those that no link leads to. A
///     descent from the top would enter only one of two clusters that are equally near
/// @param strays those that few links lead to. They lie apart, and are nearest only to queries that do too
record EntryPoints(int[] first, int[] strays) {
    private static final int MOST_UPPER_NODES = 8192;
    private static final int STRAY_LINKS = 4;

    static EntryPoints of(Graph graph) {
        int[][][] links = graph.links();
        var inbound = new int[links[0].length];
        for (int[] neighbours : links[0]) {
            for (int node : neighbours) {
                inbound[node]++;
            }
        }
        int[][] upper = Arrays.stream(links)
                .skip(1)
                .filter(level ->
                        Arrays.stream(level).filter(own -> own.length > 0).count() <= MOST_UPPER_NODES)
                .findFirst()
                .orElseGet(() -> Graph.emptyLevel(inbound.length));
        return new EntryPoints(
                IntStream.range(0, inbound.length)
                        .filter(node -> node == graph.entry() || upper[node].length > 0 || inbound[node] == 0)
                        .toArray(),
                IntStream.range(0, inbound.length)
                        .filter(node -> inbound[node] <= STRAY_LINKS)
                        .toArray());
    }

    long byteSize() {
        return (long) Integer.BYTES * (first.length + strays.length);
    }
}
