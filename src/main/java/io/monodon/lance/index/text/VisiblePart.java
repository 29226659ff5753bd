package io.monodon.lance.index.text;

import io.monodon.base.RadixSort;
import java.util.Arrays;
import java.util.List;

/// A stored part as if it held only some of its documents. A restricted caller's scores then rest on their own rows,
/// and say nothing of the words in any others.
final class VisiblePart implements Part {
    private final StoredPart whole;

    /// The number that each document has in the whole, in ascending order.
    private final int[] numbers;

    private final Documents documents;

    /// A part's rows in ascending order, and the number of each one's document.
    private record Order(long[] rows, int[] numbers) {}

    private record Key(long part) {}

    /// @param rows the `_rowid`s of the documents that count, as the part has them
    VisiblePart(StoredPart whole, long[] rows) {
        this.whole = whole;
        Documents all = whole.documents();
        Order order =
                whole.segment().cached(new Key(whole.number()), Order.class, () -> orderOf(all), _ -> 12L * all.size());
        numbers = Arrays.stream(rows)
                .mapToInt(row -> Arrays.binarySearch(order.rows, row))
                .filter(place -> place >= 0)
                .map(place -> order.numbers[place])
                .sorted()
                .toArray();
        documents = new Documents(
                Arrays.stream(numbers).mapToLong(number -> all.rows()[number]).toArray(),
                Arrays.stream(numbers).map(number -> all.lengths()[number]).toArray());
    }

    private static Order orderOf(Documents documents) {
        long[] rows = documents.rows().clone();
        return new Order(rows, RadixSort.sortWithPositions(rows));
    }

    @Override
    public Documents documents() {
        return documents;
    }

    @Override
    public Postings postings(String token, boolean withPositions) {
        Postings all = whole.postings(token, withPositions);
        int[] holders = all.documents();
        var own = new int[Math.min(holders.length, numbers.length)];
        var places = new int[own.length];
        int count = 0;
        for (int mine = 0, theirs = 0; mine < numbers.length && theirs < holders.length; ) {
            if (numbers[mine] < holders[theirs]) {
                mine = seek(numbers, mine, holders[theirs]);
            } else if (numbers[mine] > holders[theirs]) {
                theirs = seek(holders, theirs, numbers[mine]);
            } else {
                own[count] = mine++;
                places[count++] = theirs++;
            }
        }
        Postings kept = Postings.of(
                Arrays.copyOf(own, count),
                Arrays.stream(places, 0, count)
                        .map(place -> all.frequencies()[place])
                        .toArray(),
                documents);
        if (!withPositions) {
            return kept;
        }
        int[] starts = all.gapStarts();
        return kept.withGaps(Arrays.stream(places, 0, count)
                .flatMap(place -> Arrays.stream(all.gaps(), starts[place], starts[place + 1]))
                .toArray());
    }

    /// The first place after `from` whose value is not below the wanted one, in time that follows the distance.
    private static int seek(int[] ascending, int from, int wanted) {
        int step = 1;
        while (step < ascending.length - from && ascending[from + step] < wanted) {
            step *= 2;
        }
        int found =
                Arrays.binarySearch(ascending, from + step / 2, Math.min(ascending.length, from + step + 1), wanted);
        return found < 0 ? -found - 1 : found;
    }

    @Override
    public List<String> near(EditAutomaton automaton, int most) {
        return whole.near(automaton, Integer.MAX_VALUE).stream()
                .filter(token -> postings(token, false).size() > 0)
                .limit(most)
                .toList();
    }

    @Override
    public long[] addressesOf(long[] rows) {
        return whole.addressesOf(rows);
    }
}
