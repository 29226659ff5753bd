package io.monodon.lance.query;

import io.monodon.base.Bisection;
import io.monodon.lance.table.rowids.RowAddress;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// The rows of two inputs that share none, in the order of their addresses.
final class Union extends RowSource {
    private final List<Side> sides;

    Union(RowSource one, RowSource other) {
        super(List.of(one, other));
        sides = List.of(new Side(one), new Side(other));
    }

    @Override
    @Nullable
    Hits produce() {
        long one = sides.getFirst().peek();
        long other = sides.getLast().peek();
        if (one == RowAddress.NONE && other == RowAddress.NONE) {
            return null;
        }
        // Without its sign, the address that stands for the end is the greatest.
        return Long.compareUnsigned(one, other) < 0
                ? sides.getFirst().takeBelow(other)
                : sides.getLast().takeBelow(one);
    }

    @Override
    String describe() {
        return "Union";
    }

    private static final class Side {
        private final RowSource source;
        private long[] rows = {};
        private int next;
        private boolean ended;

        Side(RowSource source) {
            this.source = source;
        }

        long peek() {
            if (next == rows.length && !ended) {
                Hits hits = source.next();
                ended = hits == null;
                rows = hits == null ? new long[0] : hits.addresses();
                next = 0;
            }
            return ended ? RowAddress.NONE : rows[next];
        }

        Hits takeBelow(long bound) {
            int from = next;
            next = Bisection.firstWhere(from + 1, rows.length, i -> Long.compareUnsigned(rows[i], bound) >= 0);
            return Hits.of(rows).slice(from, next);
        }
    }
}
