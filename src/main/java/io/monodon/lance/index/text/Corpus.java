package io.monodon.lance.index.text;

import io.monodon.arrow.Utf8;
import io.monodon.base.Cancellation;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.stream.Stream;

/// All the parts of a column, scored against their joint statistics so that indexed and unindexed rows rank alike.
final class Corpus {
    private final List<Part> parts;
    private final Cancellation cancellation;
    private final Bm25 bm25;
    private final Map<String, List<Postings>> postings = new HashMap<>();

    Corpus(List<Part> parts, Cancellation cancellation) {
        this.parts = parts;
        this.cancellation = cancellation;
        bm25 = Bm25.of(parts.stream().map(Part::documents).toList());
    }

    /// A word and the first tokens near it.
    List<String> expand(String word, EditAutomaton automaton, int most) {
        cancellation.check();
        Stream<String> others = parts.stream()
                .flatMap(part -> part.near(automaton, most + 1).stream())
                .filter(token -> !token.equals(word))
                .distinct()
                .sorted(Utf8::compare)
                .limit(most);
        return Stream.concat(Stream.of(word), others).toList();
    }

    /// Each of `words` lists the tokens that stand for one word.
    Scores match(List<List<String>> words, boolean all, Cutoff cutoff) {
        return search(words, all, _ -> _ -> true, cutoff);
    }

    Scores phrase(List<String> tokens, List<Integer> positions, int slop, Cutoff cutoff) {
        Function<Part, IntPredicate> inOrder = part -> {
            var read = new HashMap<String, Postings>();
            List<Postings> each = tokens.stream()
                    .map(token -> read.computeIfAbsent(token, _ -> part.postings(token, true)))
                    .toList();
            return new Phrases(each, positions, slop)::occursIn;
        };
        return search(tokens.stream().map(List::of).toList(), true, inOrder, cutoff);
    }

    private Scores search(List<List<String>> words, boolean all, Function<Part, IntPredicate> accepts, Cutoff cutoff) {
        var rareFirst = new ArrayList<>(words);
        rareFirst.sort(Comparator.comparingLong(
                tokens -> tokens.stream().mapToLong(this::holders).sum()));
        var found = new ArrayList<Scores>();
        for (int i = 0; i < parts.size(); i++) {
            var terms = new ArrayList<PartSearch.Term>();
            int wordsHeld = 0;
            for (int word = 0; word < rareFirst.size(); word++) {
                int before = terms.size();
                for (String token : rareFirst.get(word)) {
                    Postings inPart = postingsOf(token).get(i);
                    if (inPart.size() > 0) {
                        terms.add(new PartSearch.Term(word, bm25.weight(holders(token)), inPart));
                    }
                }
                wordsHeld += terms.size() > before ? 1 : 0;
            }
            if (wordsHeld > 0 && (!all || wordsHeld == words.size())) {
                Part part = parts.get(i);
                found.add(new PartSearch(part, bm25, terms, all, cutoff).run(accepts.apply(part), cancellation));
            }
        }
        return Scores.combine(found, Scores.Rule.BEST);
    }

    private long holders(String token) {
        long holders = 0;
        for (Postings inPart : postingsOf(token)) {
            holders += inPart.size();
        }
        return holders;
    }

    /// In each part.
    private List<Postings> postingsOf(String token) {
        cancellation.check();
        return postings.computeIfAbsent(
                token,
                _ -> parts.stream().map(part -> part.postings(token, false)).toList());
    }
}
