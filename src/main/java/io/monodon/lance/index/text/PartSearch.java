package io.monodon.lance.index.text;

import io.monodon.base.Cancellation;
import io.monodon.lance.table.rowids.RowAddress;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.IntPredicate;

/// Scores one part a window of documents at a time, and passes over blocks whose best score cannot reach the cutoff.
///
/// Rare terms come first. Once the terms that remain cannot reach the cutoff by themselves, they add only to documents
/// that are found already. Every document's score is summed in the same order, whatever the cutoff.
final class PartSearch {
    private static final int FIRST_WINDOW = 256;
    private static final int WINDOW = 4_096;

    private final Part part;
    private final Documents documents;
    private final Bm25 bm25;
    private final List<Term> terms;
    private final boolean all;
    private final Cutoff cutoff;
    private final float[] sums;
    private final BitSet candidates = new BitSet();
    /// The candidates that hold the current word.
    private final BitSet held = new BitSet();
    /// For each term, the most that it and those after it add to a document of the window.
    private final float[] remaining;

    private long[] addresses = new long[16];
    private float[] scores = new float[16];
    private int found;
    private int first;

    /// A token that stands for one of the query's words, and its postings within the window.
    static final class Term {
        private final int word;
        private final float weight;
        private final Postings postings;
        private float ceiling;
        private int from;
        private int to;

        Term(int word, float weight, Postings postings) {
            this.word = word;
            this.weight = weight;
            this.postings = postings;
        }

        private float bound(int block) {
            return ceiling * postings.bests()[block];
        }

        private float bound() {
            float best = 0;
            for (int block = from / Postings.BLOCK; from < to && block <= (to - 1) / Postings.BLOCK; block++) {
                best = Math.max(best, bound(block));
            }
            return best;
        }

        /// The first place, from one and up to another, whose document is not below this one.
        private int seek(int start, int end, int document) {
            int at = Arrays.binarySearch(postings.documents(), start, end, document);
            return at < 0 ? -at - 1 : at;
        }
    }

    /// @param terms in the order of their words
    /// @param all whether a document needs a term of each word
    PartSearch(Part part, Bm25 bm25, List<Term> terms, boolean all, Cutoff cutoff) {
        this.part = part;
        this.bm25 = bm25;
        this.terms = terms;
        this.all = all;
        this.cutoff = cutoff;
        documents = part.documents();
        sums = new float[Math.min(WINDOW, documents.size())];
        remaining = new float[terms.size() + 1];
        // Block bests are by the part's own average length. A score grows no faster than that average does.
        float stretch = Math.max(1, bm25.averageLength() / Bm25.of(documents).averageLength());
        terms.forEach(term -> term.ceiling = term.weight * stretch);
    }

    /// By address, the documents that `accepts` passes, but for some that are not among the best.
    Scores run(IntPredicate accepts, Cancellation cancellation) {
        for (int width = FIRST_WINDOW; advance(width); width = Math.min(WINDOW, 2 * width)) {
            cancellation.check();
            if (remaining[0] >= cutoff.least()) {
                score();
                collect(accepts);
            }
        }
        return new Scores(addresses, scores).at(Arrays.copyOf(addresses, found));
    }

    /// Moves the window to the next document that holds a term, if there is one.
    private boolean advance(int width) {
        first = Integer.MAX_VALUE;
        for (Term term : terms) {
            if (term.to < term.postings.size() && (!all || term.word == 0)) {
                first = Math.min(first, term.postings.documents()[term.to]);
            }
        }
        if (first == Integer.MAX_VALUE) {
            return false;
        }
        for (int i = terms.size() - 1; i >= 0; i--) {
            Term term = terms.get(i);
            term.from = all ? term.seek(term.to, term.postings.size(), first) : term.to;
            term.to = term.seek(term.from, Math.min(term.postings.size(), term.from + width), first + width);
            remaining[i] = remaining[i + 1] + term.bound();
        }
        return true;
    }

    private void score() {
        float before = 0;
        for (int i = 0; i < terms.size(); i++) {
            Term term = terms.get(i);
            boolean endsWord = i + 1 == terms.size() || terms.get(i + 1).word != term.word;
            if (all ? term.word == 0 : remaining[i] >= cutoff.least()) {
                scoreBlocks(term, cutoff.least() - before - remaining[i + 1]);
                before += term.bound();
            } else {
                scoreCandidates(term, cutoff.least() - remaining[i]);
                if (all && endsWord) {
                    candidates.and(held);
                    held.clear();
                }
            }
        }
    }

    private void scoreBlocks(Term term, float needed) {
        int[] holders = term.postings.documents();
        for (int at = term.from; at < term.to; ) {
            int block = at / Postings.BLOCK;
            int end = Math.min(term.to, (block + 1) * Postings.BLOCK);
            for (at = term.bound(block) < needed ? end : at; at < end; at++) {
                int slot = holders[at] - first;
                sums[slot] = (candidates.get(slot) ? sums[slot] : 0) + scoreAt(term, at);
                candidates.set(slot);
            }
        }
    }

    private void scoreCandidates(Term term, float needed) {
        int[] holders = term.postings.documents();
        int at = term.from;
        for (int slot = candidates.nextSetBit(0); slot >= 0 && at < term.to; slot = candidates.nextSetBit(slot + 1)) {
            if (sums[slot] >= needed && holders[at] <= first + slot) {
                at = term.seek(at, Math.min(term.to, at + first + slot - holders[at] + 1), first + slot);
                if (at < term.to && holders[at] == first + slot) {
                    sums[slot] += scoreAt(term, at);
                    held.set(slot, all);
                }
            }
        }
    }

    private float scoreAt(Term term, int at) {
        int length = documents.lengths()[term.postings.documents()[at]];
        return bm25.score(term.weight, term.postings.frequencies()[at], length);
    }

    private void collect(IntPredicate accepts) {
        var slots = new int[candidates.cardinality()];
        int count = 0;
        for (int slot = candidates.nextSetBit(0); slot >= 0; slot = candidates.nextSetBit(slot + 1)) {
            if (sums[slot] >= cutoff.least() && accepts.test(first + slot)) {
                slots[count++] = slot;
            }
        }
        candidates.clear();
        if (count == 0) {
            return;
        }
        var rows = new long[count];
        Arrays.setAll(rows, i -> documents.rows()[first + slots[i]]);
        long[] current = part.addressesOf(rows);
        if (found + count > addresses.length) {
            addresses = Arrays.copyOf(addresses, 2 * (found + count));
            scores = Arrays.copyOf(scores, addresses.length);
        }
        for (int i = 0; i < count; i++) {
            if (current[i] != RowAddress.NONE && cutoff.admit(current[i], sums[slots[i]])) {
                addresses[found] = current[i];
                scores[found++] = sums[slots[i]];
            }
        }
    }
}
