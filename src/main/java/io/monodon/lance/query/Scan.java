package io.monodon.lance.query;

import io.monodon.arrow.RowRanges;
import io.monodon.base.Execution;
import io.monodon.base.Workers;
import io.monodon.lance.expr.Sql;
import io.monodon.lance.expr.eval.Expr;
import io.monodon.lance.index.scalar.SkippedRows;
import io.monodon.lance.table.Snapshot;
import io.monodon.lance.table.TableFragment;
import io.monodon.lance.table.rowids.RowAddress;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/// The live rows that a filter keeps. Spans are filtered on all cores in waves, which start small so that a query
/// with a limit reads little more than it needs.
final class Scan extends RowSource {
    private static final int SPAN_ROWS = 16_384;
    /// So few rows that their values stay in the processor's cache between the steps of a filter.
    private static final int STEP_ROWS = 4_096;

    private static final int LARGEST_WAVE_ROWS = 1 << 20;

    static final int LOOSE_WAVE_ROWS = 8 * SPAN_ROWS;

    /// Picking out more than one row in this many is slower than reading them all.
    static final int DENSE = 8;

    private final Snapshot snapshot;
    private final @Nullable Expr filter;
    private final Reading reading;
    private final SkippedRows skipped;
    private final Iterator<Span> spans;
    private final int fragmentCount;
    private int waveRows;
    private long scanned;
    private boolean loose;

    /// @param whole whether all rows are likely to be pulled
    Scan(Snapshot snapshot, List<TableFragment> fragments, @Nullable Expr filter, boolean whole, Execution execution) {
        super(List.of());
        waveRows = whole && filter != null ? LARGEST_WAVE_ROWS : SPAN_ROWS;
        this.snapshot = snapshot;
        this.filter = filter;
        reading = Reading.of(Stream.ofNullable(filter).toList(), snapshot, execution);
        skipped = new SkippedRows(snapshot, filter, execution);
        spans = Span.cover(fragments, SPAN_ROWS).iterator();
        fragmentCount = fragments.size();
    }

    /// Has it keep all the rows of a wave if the filter keeps many of its first span's.
    Scan loosely() {
        loose = true;
        waveRows = LOOSE_WAVE_ROWS;
        return this;
    }

    @Override
    @Nullable
    Hits produce() {
        reading.execution().cancellation().check();
        var wave = new ArrayList<Span>();
        for (long end = scanned + waveRows; scanned < end && spans.hasNext(); ) {
            Span span = spans.next();
            long rows = span.size() - skipped.in(span.fragment()).rangeCardinality(span.start(), span.end());
            if (rows > 0) {
                wave.add(span);
                scanned += rows;
            }
        }
        if (wave.isEmpty()) {
            return null;
        }
        var kept = new BitSet[wave.size()];
        BitSet sample = loose && filter != null ? matches(wave.getFirst(), filter) : null;
        if (filter == null
                || (sample != null && sample.cardinality() > wave.getFirst().size() / DENSE)) {
            Arrays.setAll(kept, i -> wave.get(i).live(snapshot));
        } else {
            Workers.forEach(
                    kept.length, i -> kept[i] = i == 0 && sample != null ? sample : matches(wave.get(i), filter));
            waveRows = loose ? waveRows : Math.min(LARGEST_WAVE_ROWS, 4 * waveRows);
        }
        var addresses =
                new long[Arrays.stream(kept).mapToInt(BitSet::cardinality).sum()];
        int count = 0;
        for (int i = 0; i < kept.length; i++) {
            long first = RowAddress.of(wave.get(i).fragment().id(), wave.get(i).start());
            for (int row = kept[i].nextSetBit(0); row >= 0; row = kept[i].nextSetBit(row)) {
                for (int end = kept[i].nextClearBit(row); row < end; row++) {
                    addresses[count++] = first + row;
                }
            }
        }
        return Hits.of(addresses);
    }

    private BitSet matches(Span span, Expr condition) {
        BitSet live = span.live(snapshot);
        RoaringBitmap ruledOut = skipped.in(span.fragment());
        for (long from = ruledOut.nextValue(span.start()), to;
                from >= 0 && from < span.end();
                from = ruledOut.nextValue((int) to)) {
            to = Math.min(span.end(), ruledOut.nextAbsentValue((int) from));
            live.clear((int) from - span.start(), (int) to - span.start());
        }
        var kept = new BitSet(span.size());
        try (var fragment = new FragmentColumns(reading, span.fragment())) {
            int step = Math.clamp(Lookups.BATCH_BYTES / fragment.bytesPerRow(), 1, STEP_ROWS);
            for (int from = live.nextSetBit(0); from >= 0; from = live.nextSetBit(from + step)) {
                int count = Math.min(step, span.size() - from);
                RowRanges rows = RowRanges.of(span.start() + from, span.start() + from + count);
                BitSet deleted = live.get(from, from + count);
                deleted.flip(0, count);
                try (var columns = new LazyColumns(count, name -> fragment.read(name, rows), reading.execution())) {
                    BitSet matches = columns.input().skipping(deleted).matches(condition);
                    for (int row = matches.nextSetBit(0); row >= 0; row = matches.nextSetBit(row + 1)) {
                        kept.set(from + row);
                    }
                }
            }
        }
        return kept;
    }

    @Override
    String describe() {
        return "Scan: version=" + snapshot.version() + ", fragments="
                + fragmentCount + (filter == null ? "" : ", filter=" + Sql.describe(filter))
                + (skipped.indexes().isEmpty() ? "" : ", indexes=" + skipped.indexes())
                + (scanned == 0 ? "" : ", scanned=" + scanned);
    }
}
