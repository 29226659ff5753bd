package io.monodon.lance.query;

import io.monodon.lance.table.Snapshot;
import io.monodon.lance.table.TableFragment;
import java.util.BitSet;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.PeekableIntIterator;

/// Consecutive rows of a fragment, deleted ones included: the unit of work of a scan or a search.
record Span(TableFragment fragment, int start, int end) {
    /// Some fragments in spans of at most so many rows, in order.
    static Iterator<Span> cover(List<TableFragment> some, int rows) {
        Iterator<TableFragment> fragments = some.stream()
                .filter(fragment -> fragment.liveRows() > 0)
                .toList()
                .iterator();
        return new Iterator<>() {
            private @Nullable Span last;

            @Override
            public boolean hasNext() {
                return fragments.hasNext() || (last != null && last.end < last.fragment.physicalRows());
            }

            @Override
            public Span next() {
                Span from = last == null || last.end == last.fragment.physicalRows()
                        ? new Span(fragments.next(), 0, 0)
                        : last;
                last = new Span(
                        from.fragment, from.end, from.end + Math.min(rows, from.fragment.physicalRows() - from.end));
                return last;
            }
        };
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
