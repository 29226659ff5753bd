package io.monodon.lance.index.scalar;

import io.monodon.lance.index.text.LetterFolding;
import java.util.List;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;

/// Runs of three ASCII letters or digits, as numbers in base 37.
final class Trigrams {
    /// What a row whose text is null is filed under.
    static final int OF_NULL = 0;

    private static final int BASE = 37;
    /// Above every number. It is wider than three digits because of the capitals that folding can leave.
    static final int BOUND = 256 * (BASE * BASE + BASE + 1);
    /// Further trigrams cost more to read than the rows that they would rule out.
    private static final int MOST_REQUIRED = 24;

    private Trigrams() {}

    /// Those of a text in lower case and without accents, with repeats.
    static void of(String text, IntConsumer action) {
        forEach(LetterFolding.fold(LetterFolding.lower(text)), action);
    }

    /// Trigrams of every text that holds all the parts, ascending. Only letters that are ASCII already count, because
    /// Lance's releases fold the others in different ways.
    static int[] required(List<String> parts) {
        IntStream.Builder grams = IntStream.builder();
        parts.forEach(part -> of(part.replaceAll("\\P{ASCII}", " "), grams));
        return grams.build().distinct().limit(MOST_REQUIRED).sorted().toArray();
    }

    private static void forEach(String text, IntConsumer action) {
        for (int at = 0, first = 0, second = 0, run = 0; at < text.length(); at++) {
            char letter = text.charAt(at);
            boolean numeral = letter >= '0' && letter <= '9';
            run = numeral || (char) ((letter | 0x20) - 'a') < 26 ? run + 1 : 0;
            // Lance counts in one byte, so the capitals that '™' folds to wrap around.
            int third = (numeral ? letter - '0' + 1 : letter - 'a' + 11) & 0xFF;
            if (run >= 3) {
                action.accept((first * BASE + second) * BASE + third);
            }
            first = second;
            second = third;
        }
    }
}
