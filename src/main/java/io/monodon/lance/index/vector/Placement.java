package io.monodon.lance.index.vector;

import io.monodon.lance.kernel.Panel;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicLongArray;

/// Gives each row the nearest partition that has room. A partition is held whole, and left to itself one can draw most
/// of a table: that of a repeated vector, or in many dimensions that of the centroid nearest to the mean.
final class Placement {
    private final Model model;
    private final Panel panel;
    private final long capacity;
    private final AtomicLongArray sizes;

    /// @param capacity in rows; together the partitions must have room for all
    Placement(Model model, long capacity) {
        this.model = model;
        this.capacity = capacity;
        panel = Panel.centered(model.centroids());
        sizes = new AtomicLongArray(model.centroids().length);
    }

    /// The partition of each point. Any thread may ask.
    int[] place(Points points) {
        int[] partitions = panel.nearest(points.items(), 0, model.space().dimension(), points.count());
        for (int row = 0; row < partitions.length; row++) {
            if (!enter(partitions[row])) {
                partitions[row] = Arrays.stream(
                                model.rank(points.slice(row, row + 1).items()))
                        .mapToInt(Graph::node)
                        .filter(this::enter)
                        .findFirst()
                        .orElse(partitions[row]);
            }
        }
        return partitions;
    }

    private boolean enter(int partition) {
        return sizes.incrementAndGet(partition) <= capacity;
    }
}
