package io.monodon.lance.query;

import io.monodon.lance.table.Snapshot;
import io.monodon.lance.table.TableFragment;
import java.util.BitSet;
import java.util.List;
import java.util.stream.Stream;
import org.roaringbitmap.PeekableIntIterator;

/// Consecutive rows of a fragment, deleted ones included: the unit of work of a scan or a search.
record Span(TableFragment fragment, int start, int end) {
    /// Some fragments in spans of at most so many rows, in order.
    static Stream<Span> cover(List<TableFragment> fragments, int rows) {
        return fragments.stream().filter(fragment -> fragment.liveRows() > 0).mapMulti((fragment, spans) -> {
            for (int start = 0, end; start < fragment.physicalRows(); start = end) {
                end = start + Math.min(rows, fragment.physicalRows() - start);
                spans.accept(new Span(fragment, start, end));
            }
        });
    }

    int size() {
        return end - start;
    }

    /// The rows that are not deleted, counted from the span's start.
    BitSet live(Snapshot snapshot) {
        var live = new BitSet(size());
        live.set(0, size());
        PeekableIntIterator deleted = snapshot.deletions(fragment).getIntIterator();
        deleted.advanceIfNeeded(start);
        while (deleted.hasNext() && deleted.peekNext() < end) {
            live.clear(deleted.next() - start);
        }
        return live;
    }
}
