package io.monodon.lance.index.vector;

import static java.util.Objects.requireNonNull;

import io.monodon.lance.index.Segment;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.arrow.memory.BufferAllocator;

/// The partitions of one search, nearest first, in waves. Those of a wave that are not cached are read together, so
/// that a cold search waits for storage once and not for each.
final class ProbedPartitions {
    /// Bounds the codes that one search holds, which a full cache may not keep for it.
    private static final long WAVE_BYTES = 16 << 20;

    private final Segment segment;
    private final VectorIndex index;
    private final long[] ranked;
    private final long rowBytes;
    private final BufferAllocator allocator;
    private int next;

    /// @param distance from the query to its centroid
    record Probe(Partition partition, int rank, float distance) {}

    ProbedPartitions(Segment segment, VectorIndex index, long[] ranked, BufferAllocator allocator) {
        this.segment = segment;
        this.index = index;
        this.ranked = ranked;
        rowBytes = VectorIndex.columnsOf(index.model()).stream()
                .mapToLong(CodeColumn::width)
                .sum();
        this.allocator = allocator;
    }

    int rows(int rank) {
        return index.codeRows().getRowCounts(Graph.node(ranked[rank]));
    }

    float distance(int rank) {
        return Graph.distance(ranked[rank]);
    }

    /// How many have been given, or passed over as empty.
    int taken() {
        return next;
    }

    /// The next partitions that have rows, before the rank `end`.
    List<Probe> wave(int end) {
        var ranks = new ArrayList<Integer>();
        for (long bytes = 0; next < end && (bytes == 0 || bytes + rows(next) * rowBytes <= WAVE_BYTES); next++) {
            if (rows(next) > 0) {
                ranks.add(next);
                bytes += rows(next) * rowBytes;
            }
        }
        var partitions = new Partition[ranks.size()];
        var missing = new HashMap<Integer, Integer>();
        for (int i = 0; i < partitions.length; i++) {
            partitions[i] = segment.findCached(Graph.node(ranked[ranks.get(i)]), Partition.class);
            if (partitions[i] == null) {
                missing.put(Graph.node(ranked[ranks.get(i)]), i);
            }
        }
        if (!missing.isEmpty()) {
            index.load(segment, missing.keySet(), allocator)
                    .forEach((number, loaded) -> partitions[requireNonNull(missing.get(number))] = loaded);
        }
        return IntStream.range(0, partitions.length)
                .mapToObj(i -> new Probe(partitions[i], ranks.get(i), distance(ranks.get(i))))
                .toList();
    }
}
