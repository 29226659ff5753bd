package io.monodon.lance.index.text;

import io.monodon.lance.batch.Utf8;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.apache.arrow.vector.FieldVector;
import org.jspecify.annotations.Nullable;

/// A part that grows on the heap: one to be written, or the unindexed rows of a search.
final class MemoryPart implements Part {
    private static final int TOKEN_BYTES = 200;

    private final Analyzer analyzer;
    private final boolean positions;
    private final Predicate<String> wanted;
    private final Map<String, Occurrences> byToken = new HashMap<>();
    private long[] rows = new long[16];
    private int[] lengths = new int[16];
    private int size;
    private long bytes;
    private @Nullable Documents documents;

    /// Other tokens than the `wanted` only count towards a document's length.
    MemoryPart(Analyzer analyzer, boolean positions, Predicate<String> wanted) {
        this.analyzer = analyzer;
        this.positions = positions;
        this.wanted = wanted;
    }

    /// A row's text, where a list's strings run on as one. Null for a null.
    static @Nullable String textAt(FieldVector values, int row) {
        return switch (values.getObject(row)) {
            case null -> null;
            case List<?> list ->
                list.stream().filter(Objects::nonNull).map(Object::toString).collect(Collectors.joining(" "));
            case Object text -> text.toString();
        };
    }

    void add(long row, @Nullable String text) {
        if (text == null) {
            return;
        }
        if (size == rows.length) {
            rows = Arrays.copyOf(rows, 2 * size);
            lengths = Arrays.copyOf(lengths, 2 * size);
        }
        analyzer.tokenize(text, (token, position) -> {
            lengths[size]++;
            if (wanted.test(token)) {
                byToken.computeIfAbsent(token, this::begin).add(size, position);
            }
        });
        if (lengths[size] > 0) {
            bytes += Integer.BYTES * (3 + (positions ? 3L : 2L) * lengths[size]);
            rows[size++] = row;
        }
    }

    private Occurrences begin(String token) {
        bytes += TOKEN_BYTES + token.length();
        return new Occurrences();
    }

    /// About how much heap it takes.
    long byteSize() {
        return bytes;
    }

    List<String> sortedTokens() {
        return byToken.keySet().stream().sorted(Utf8::compare).toList();
    }

    /// No rows may be added after this.
    @Override
    public Documents documents() {
        if (documents == null) {
            documents = new Documents(Arrays.copyOf(rows, size), Arrays.copyOf(lengths, size));
        }
        return documents;
    }

    @Override
    public Postings postings(String token, boolean withPositions) {
        Occurrences found = byToken.get(token);
        return found == null
                ? Postings.NONE
                : new Postings(
                        Arrays.copyOf(found.holders, found.count),
                        Arrays.copyOf(found.frequencies, found.count),
                        Arrays.copyOf(found.gaps, withPositions ? found.gapCount : 0));
    }

    @Override
    public List<String> near(Typos typos, int most) {
        return byToken.keySet().stream().filter(typos::matches).toList();
    }

    @Override
    public long[] addressesOf(long[] addresses) {
        return addresses;
    }

    private final class Occurrences {
        int[] holders = new int[2];
        int[] frequencies = new int[2];
        int[] gaps = new int[2];
        int count;
        int gapCount;
        int lastPosition;

        void add(int document, int position) {
            if (count == 0 || holders[count - 1] != document) {
                if (count == holders.length) {
                    holders = Arrays.copyOf(holders, 2 * count);
                    frequencies = Arrays.copyOf(frequencies, 2 * count);
                }
                holders[count++] = document;
                lastPosition = 0;
            }
            frequencies[count - 1]++;
            if (positions) {
                gaps = gapCount == gaps.length ? Arrays.copyOf(gaps, 2 * gapCount) : gaps;
                gaps[gapCount++] = position - lastPosition;
                lastPosition = position;
            }
        }
    }
}
