package io.monodon.lance.index.text;

import io.monodon.base.Cancellation;
import io.monodon.lance.batch.Utf8;
import io.monodon.lance.table.RowAddress;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/// All the parts of a column, scored against their joint statistics so that indexed and unindexed rows rank alike.
final class Corpus {
    private final List<Part> parts;
    private final Cancellation cancellation;
    private final Bm25 bm25;
    private final Map<String, Float> weights = new HashMap<>();

    Corpus(List<Part> parts, Cancellation cancellation) {
        this.parts = parts;
        this.cancellation = cancellation;
        bm25 = Bm25.of(parts.stream().map(Part::documents).toList());
    }

    /// A word and the first tokens near it.
    List<String> expand(String word, Typos typos, int most) {
        cancellation.check();
        Stream<String> others = parts.stream()
                .flatMap(part -> part.near(typos, most + 1).stream())
                .filter(token -> !token.equals(word))
                .distinct()
                .sorted(Utf8::compare)
                .limit(most);
        return Stream.concat(Stream.of(word), others).toList();
    }

    /// Each of `words` lists the tokens that stand for one word.
    Scores match(List<List<String>> words, boolean all) {
        return byAddress(part -> match(part, words, all));
    }

    Scores phrase(List<String> tokens, List<Integer> positions, int slop) {
        return byAddress(part -> {
            Scores holders = match(part, tokens.stream().map(List::of).toList(), true);
            if (holders.size() == 0) {
                return holders;
            }
            var read = new HashMap<String, Postings>();
            var phrases = new Phrases(
                    tokens.stream()
                            .map(token -> read.computeIfAbsent(token, _ -> part.postings(token, true)))
                            .toList(),
                    positions,
                    slop);
            return holders.at(Arrays.stream(holders.rows())
                    .map(document -> phrases.occursIn((int) document) ? document : RowAddress.NONE)
                    .toArray());
        });
    }

    private Scores byAddress(Function<Part, Scores> byDocument) {
        var found = new ArrayList<Scores>();
        for (Part part : parts) {
            Scores scores = byDocument.apply(part);
            long[] known = part.documents().rows();
            var rows = new long[scores.size()];
            Arrays.setAll(rows, i -> known[(int) scores.rows()[i]]);
            found.add(scores.at(part.addressesOf(rows)));
        }
        return Scores.combine(found, Scores.Rule.BEST);
    }

    private Scores match(Part part, List<List<String>> words, boolean all) {
        Scores total = null;
        for (List<String> tokens : words) {
            Scores word = Scores.NONE;
            for (String token : tokens) {
                word = word.with(score(part, token), Scores.Rule.EITHER);
            }
            total = total == null ? word : total.with(word, all ? Scores.Rule.BOTH : Scores.Rule.EITHER);
        }
        return total == null ? Scores.NONE : total;
    }

    private Scores score(Part part, String token) {
        cancellation.check();
        float weight = weights.computeIfAbsent(
                token,
                _ -> bm25.weight(parts.stream()
                        .mapToLong(any -> any.postings(token, false).size())
                        .sum()));
        Postings postings = part.postings(token, false);
        int[] lengths = part.documents().lengths();
        var documents = new long[postings.size()];
        var scores = new float[documents.length];
        for (int i = 0; i < documents.length; i++) {
            int document = postings.documents()[i];
            documents[i] = document;
            scores[i] = bm25.score(weight, postings.frequencies()[i], lengths[document]);
        }
        return new Scores(documents, scores);
    }
}
