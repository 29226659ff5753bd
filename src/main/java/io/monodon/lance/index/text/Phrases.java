package io.monodon.lance.index.text;

import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.List;

/// Finds the documents of one part in which tokens follow each other.
final class Phrases {
    private final List<Postings> tokens;
    private final List<int[]> gapStarts;
    private final List<Integer> positions;
    private final int slop;

    /// `positions` are those of the tokens in the phrase.
    Phrases(List<Postings> tokens, List<Integer> positions, int slop) {
        this.tokens = tokens;
        this.positions = positions;
        this.slop = slop;
        var shared = new IdentityHashMap<Postings, int[]>();
        gapStarts = tokens.stream()
                .map(token -> shared.computeIfAbsent(token, Postings::gapStarts))
                .toList();
    }

    /// The document holds every token.
    boolean occursIn(int document) {
        long[] reached = starts(0, document);
        for (int token = 1; token < tokens.size() && reached.length > 0; token++) {
            long[] next = starts(token, document);
            int count = 0;
            int before = 0;
            for (long start : next) {
                while (before < reached.length && reached[before] + slop < start) {
                    before++;
                }
                if (before < reached.length && reached[before] <= start) {
                    next[count++] = start;
                }
            }
            reached = Arrays.copyOf(next, count);
        }
        return reached.length > 0;
    }

    /// Where the phrase would start, for each occurrence of one of its tokens.
    private long[] starts(int token, int document) {
        Postings postings = tokens.get(token);
        int at = Arrays.binarySearch(postings.documents(), document);
        var starts = new long[postings.frequencies()[at]];
        long start = -positions.get(token);
        for (int i = 0; i < starts.length; i++) {
            start += postings.gaps()[gapStarts.get(token)[at] + i];
            starts[i] = start;
        }
        return starts;
    }
}
