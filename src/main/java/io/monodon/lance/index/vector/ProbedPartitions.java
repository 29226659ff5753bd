package io.monodon.lance.index.vector;

import static java.util.Objects.requireNonNull;

import io.monodon.base.Workers;
import io.monodon.lance.index.Segment;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.arrow.memory.BufferAllocator;

/// The partitions of one search, nearest first. When one is not in the cache, the next few that the search is sure to
/// need are read with it, so that a cold search waits for storage once and not for each.
final class ProbedPartitions {
    private static final int MOST_AHEAD = 32;
    private static final long AHEAD_BYTES = 16 << 20;

    private final Segment segment;
    private final VectorIndex index;
    private final long[] ranked;
    private final int certain;
    private final long rowBytes;
    private final BufferAllocator allocator;
    /// Held here, since a full cache may not keep them.
    private final Map<Integer, Partition> ahead = new ConcurrentHashMap<>();

    /// @param certain how many of the ranked partitions will be searched in any case
    ProbedPartitions(Segment segment, VectorIndex index, long[] ranked, int certain, BufferAllocator allocator) {
        this.segment = segment;
        this.index = index;
        this.ranked = ranked;
        this.certain = certain;
        rowBytes = VectorIndex.columnsOf(index.model()).stream()
                .mapToLong(CodeColumn::width)
                .sum();
        this.allocator = allocator;
    }

    int rows(int rank) {
        return index.codeRows().getRowCounts(Graph.node(ranked[rank]));
    }

    /// A partition that has rows.
    Partition take(int rank) {
        Partition known = ahead.remove(rank);
        if (known == null) {
            known = segment.findCached(Graph.node(ranked[rank]), Partition.class);
        }
        if (known != null) {
            return known;
        }
        Workers.forEachWaiting(countFrom(rank), MOST_AHEAD, i -> {
            if (rows(rank + i) > 0) {
                ahead.put(rank + i, index.partition(segment, Graph.node(ranked[rank + i]), allocator));
            }
        });
        return requireNonNull(ahead.remove(rank));
    }

    /// The size of a partition's codes.
    long bytes(int rank) {
        return rows(rank) * rowBytes;
    }

    private int countFrom(int rank) {
        long bytes = bytes(rank);
        int count = 1;
        for (; count < MOST_AHEAD && rank + count < certain; count++) {
            bytes += bytes(rank + count);
            if (bytes > AHEAD_BYTES) {
                break;
            }
        }
        return count;
    }
}
