package io.monodon.lance.index.text;

import java.util.List;

/// Some documents with an inverted index of their own.
interface Part {
    Documents documents();

    Postings postings(String token, boolean withPositions);

    /// Tokens near a word: at least the first `most` in the order of their bytes.
    List<String> near(EditAutomaton automaton, int most);

    /// The addresses of some of [Documents#rows], with [RowAddress#NONE] for those that no longer count.
    long[] addressesOf(long[] rows);
}
