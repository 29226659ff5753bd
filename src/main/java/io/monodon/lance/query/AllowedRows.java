package io.monodon.lance.query;

import io.monodon.lance.table.TableFragment;
import io.monodon.lance.table.rowids.RowAddress;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongPredicate;

/// The rows that a search's filter lets through.
final class AllowedRows {
    private static final BitSet NONE = new BitSet();

    private final Map<Long, BitSet> byFragment = new HashMap<>();

    AllowedRows(RowSource rows) {
        var current = new BitSet();
        long fragmentId = -1;
        for (Hits hits = rows.next(); hits != null; hits = rows.next()) {
            for (long address : hits.addresses()) {
                if (RowAddress.fragmentId(address) != fragmentId) {
                    fragmentId = RowAddress.fragmentId(address);
                    current = byFragment.computeIfAbsent(fragmentId, _ -> new BitSet());
                }
                current.set(RowAddress.offset(address));
            }
        }
    }

    private BitSet in(long fragmentId) {
        return byFragment.getOrDefault(fragmentId, NONE);
    }

    /// Counted from the span's start.
    BitSet in(Span span) {
        return in(span.fragment().id()).get(span.start(), span.end());
    }

    long countIn(List<TableFragment> fragments) {
        return fragments.stream()
                .mapToLong(fragment -> in(fragment.id()).cardinality())
                .sum();
    }

    /// A test of addresses for one thread. It is fastest when those of a fragment come together.
    LongPredicate test() {
        return new LongPredicate() {
            private long fragmentId = -1;
            private BitSet rows = NONE;

            @Override
            public boolean test(long address) {
                if (RowAddress.fragmentId(address) != fragmentId) {
                    fragmentId = RowAddress.fragmentId(address);
                    rows = in(fragmentId);
                }
                return rows.get(RowAddress.offset(address));
            }
        };
    }
}
