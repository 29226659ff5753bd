package io.monodon.lance.index.vector;

import static java.util.Objects.requireNonNull;

import io.monodon.lance.index.Segment;
import io.monodon.lance.table.rowids.RowAddress;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.Arrays;
import java.util.BitSet;
import java.util.function.LongPredicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// The rows nearest to one centroid, loaded for searching.
final class Partition {
    private static final int BLOCK_ROWS = 512;
    /// A walk costs as much as a scan of about this many rows for each that its beam holds.
    private static final int ROWS_PER_BEAM_SLOT = 32;

    /// The rows that a search may give.
    ///
    /// @param addresses what to report for each row of the partition; [RowAddress#NONE] if it is gone
    /// @param picks the rows, in ascending order
    record Selection(long[] addresses, int[] picks) {
        static Selection live(long[] addresses) {
            return new Selection(addresses, IntStream.range(0, addresses.length).toArray())
                    .where(address -> address != RowAddress.NONE);
        }

        BitSet asSet() {
            var set = new BitSet(addresses.length);
            for (int row : picks) {
                set.set(row);
            }
            return set;
        }

        Selection where(LongPredicate allowed) {
            var kept = new int[picks.length];
            int count = 0;
            for (int row : picks) {
                kept[count] = row;
                count += allowed.test(addresses[row]) ? 1 : 0;
            }
            return count == picks.length ? this : new Selection(addresses, Arrays.copyOf(kept, count));
        }
    }

    private record Resolved(Object state, Selection live) {}

    private final long[] rowIds;
    private final CodedRows codes;
    private final @Nullable Graph graph;
    private final @Nullable EntryPoints entrances;
    private volatile @Nullable Resolved resolved;

    /// @param columns the row ids, and then the quantizer's columns as the file has them
    Partition(Model model, int number, byte[][] columns, @Nullable Graph graph) {
        this.graph = graph;
        entrances = graph == null ? null : EntryPoints.of(graph);
        rowIds = MemorySegment.ofArray(columns[0]).toArray(ValueLayout.JAVA_LONG_UNALIGNED);
        codes = model.quantizer()
                .load(Arrays.copyOfRange(columns, 1, columns.length), rowIds.length, model.centroids()[number]);
    }

    CodedRows codes() {
        return codes;
    }

    /// The rows that still count. The answer is kept for as long as callers pass the same `state`.
    Selection live(Segment segment, Object state) {
        Resolved known = resolved;
        if (known == null || !known.state.equals(state)) {
            resolved = known = new Resolved(state, Selection.live(segment.addressesOf(rowIds)));
        }
        return known.live;
    }

    /// Offers the selected rows: all of them in a scan, or those that a walk of the graph meets.
    void search(CodedRows.Estimator estimator, Selection selection, GraphWalk.Beam beam, Candidates found) {
        int[] picks = selection.picks;
        long walked = (long) beam.width() * rowIds.length / Math.max(1, picks.length);
        if (graph != null && walked * ROWS_PER_BEAM_SLOT < picks.length) {
            long[] met = new GraphWalk(graph, estimator, picks.length < rowIds.length ? selection.asSet() : null)
                    .run(requireNonNull(entrances), beam);
            if (met != null) {
                for (long key : met) {
                    found.offer(Graph.distance(key), rowIds[Graph.node(key)], selection.addresses[Graph.node(key)]);
                }
                return;
            }
        }
        var block = new int[Math.min(BLOCK_ROWS, picks.length)];
        var distances = new float[block.length];
        for (int first = 0; first < picks.length; first += BLOCK_ROWS) {
            int count = Math.min(BLOCK_ROWS, picks.length - first);
            System.arraycopy(picks, first, block, 0, count);
            estimator.estimate(block, count, distances);
            for (int i = 0; i < count; i++) {
                found.offer(distances[i], rowIds[block[i]], selection.addresses[block[i]]);
            }
        }
    }

    long byteSize() {
        return codes.byteSize()
                + (2L * Long.BYTES + Integer.BYTES) * rowIds.length
                + (graph == null
                        ? 0
                        : graph.byteSize() + requireNonNull(entrances).byteSize());
    }
}
