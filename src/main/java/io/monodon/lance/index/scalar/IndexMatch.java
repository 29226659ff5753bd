package io.monodon.lance.index.scalar;

import io.monodon.lance.table.rowids.RowAddress;
import java.nio.LongBuffer;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/// What indexes say of a filter.
///
/// @param addresses ascending; every live row outside `uncovered` that the filter keeps is among them
/// @param exact whether the filter keeps all of them
/// @param uncovered the ids of the fragments of which it says nothing
/// @param indexes the names and kinds of the indexes that were read
public record IndexMatch(long[] addresses, boolean exact, Set<Long> uncovered, Set<String> indexes) {
    IndexMatch inexact() {
        return new IndexMatch(addresses, false, uncovered, indexes);
    }

    /// The rows that are in all of the matches, or else in any.
    static IndexMatch combine(List<IndexMatch> matches, boolean all) {
        if (matches.size() == 1) {
            return matches.getFirst();
        }
        var uncovered = new HashSet<Long>();
        var indexes = new TreeSet<String>();
        for (IndexMatch match : matches) {
            uncovered.addAll(match.uncovered);
            indexes.addAll(match.indexes);
        }
        long[] rows = occurring(matches.stream().map(IndexMatch::addresses).toList(), all ? matches.size() : 1);
        return new IndexMatch(
                uncovered.isEmpty()
                        ? rows
                        : Arrays.stream(rows)
                                .filter(address -> !uncovered.contains(RowAddress.fragmentId(address)))
                                .toArray(),
                matches.stream().allMatch(IndexMatch::exact),
                uncovered,
                indexes);
    }

    /// The addresses that occur at least so many times, ascending and each once.
    static long[] occurring(List<long[]> lists, int times) {
        var all =
                LongBuffer.allocate(lists.stream().mapToInt(list -> list.length).sum());
        lists.forEach(all::put);
        long[] addresses = all.array();
        // This merges runs that are in order already.
        Arrays.sort(addresses);
        int kept = 0;
        for (int from = 0, to = 0; from < addresses.length; from = to) {
            while (to < addresses.length && addresses[to] == addresses[from]) {
                to++;
            }
            if (to - from >= times && addresses[from] != RowAddress.NONE) {
                addresses[kept++] = addresses[from];
            }
        }
        return Arrays.copyOf(addresses, kept);
    }
}
