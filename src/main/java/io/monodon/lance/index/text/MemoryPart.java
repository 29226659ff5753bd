package io.monodon.lance.index.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.monodon.arrow.Utf8;
import io.monodon.base.RadixSort;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/// A part on the heap: one to be written, or the unindexed rows of a search.
final class MemoryPart implements Part {
    /// A string, its number and their place in a map.
    private static final int TOKEN_BYTES = 112;

    private final Map<String, Integer> numbers;
    private final Documents documents;
    /// Where each token's occurrences start among `holders` and `positions`, and last where they all end.
    private final int[] starts;

    private final int[] holders;
    private final int[] positions;

    /// Sorts the chunks' occurrences by token, by counting them.
    MemoryPart(Map<String, Integer> numbers, List<PartBuilder.Chunk> chunks, boolean withPositions) {
        this.numbers = numbers;
        documents = new Documents(
                chunks.stream()
                        .flatMapToLong(chunk -> Arrays.stream(chunk.rows()))
                        .toArray(),
                chunks.stream()
                        .flatMapToInt(chunk -> Arrays.stream(chunk.lengths()))
                        .toArray());
        starts = new int[numbers.size() + 1];
        for (PartBuilder.Chunk chunk : chunks) {
            for (int token : chunk.tokens()) {
                starts[token + 1]++;
            }
        }
        for (int token = 1; token < starts.length; token++) {
            starts[token] = Math.addExact(starts[token], starts[token - 1]);
        }
        holders = new int[starts[starts.length - 1]];
        positions = new int[withPositions ? holders.length : 0];
        int[] next = starts.clone();
        int first = 0;
        for (PartBuilder.Chunk chunk : chunks) {
            scatter(chunk, first, next);
            first += chunk.rows().length;
        }
    }

    private void scatter(PartBuilder.Chunk chunk, int firstDocument, int[] next) {
        for (int document = 0, at = 0; document < chunk.rows().length; document++) {
            for (int end = chunk.ends()[document]; at < end; at++) {
                int place = next[chunk.tokens()[at]]++;
                holders[place] = firstDocument + document;
                if (positions.length > 0) {
                    positions[place] = chunk.positions()[at];
                }
            }
        }
    }

    long retainedBytes() {
        return (long) Integer.BYTES * (holders.length + positions.length)
                + (long) TOKEN_BYTES * numbers.size()
                + (long) (Long.BYTES + Integer.BYTES) * documents.rows().length;
    }

    List<String> sortedTokens() {
        String[] tokens = numbers.keySet().toArray(String[]::new);
        var heads = new long[tokens.length];
        Arrays.setAll(
                heads,
                i -> ByteBuffer.wrap(Arrays.copyOf(tokens[i].getBytes(UTF_8), Long.BYTES))
                                .getLong()
                        ^ Long.MIN_VALUE);
        // Once their first bytes are in order, the full sort finds little left to do.
        return Arrays.stream(RadixSort.sortWithPositions(heads))
                .mapToObj(i -> tokens[i])
                .sorted(Utf8::compare)
                .toList();
    }

    @Override
    public Documents documents() {
        return documents;
    }

    @Override
    public Postings postings(String token, boolean withPositions) {
        Integer number = numbers.get(token);
        if (number == null) {
            return Postings.NONE;
        }
        int from = starts[number];
        var found = new int[starts[number + 1] - from];
        var frequencies = new int[found.length];
        var gaps = new int[withPositions ? found.length : 0];
        int count = 0;
        for (int i = 0; i < found.length; i++) {
            boolean again = i > 0 && holders[from + i] == holders[from + i - 1];
            count += again ? 0 : 1;
            found[count - 1] = holders[from + i];
            frequencies[count - 1]++;
            if (withPositions) {
                gaps[i] = positions[from + i] - (again ? positions[from + i - 1] : 0);
            }
        }
        return Postings.of(Arrays.copyOf(found, count), Arrays.copyOf(frequencies, count), documents)
                .withGaps(gaps);
    }

    @Override
    public List<String> near(EditAutomaton automaton, int most) {
        return numbers.keySet().stream().filter(automaton::matches).toList();
    }

    @Override
    public long[] addressesOf(long[] addresses) {
        return addresses;
    }
}
