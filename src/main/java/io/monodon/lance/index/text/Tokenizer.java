package io.monodon.lance.index.text;

import java.util.List;
import java.util.Locale;
import java.util.function.IntPredicate;

/// The ways to cut text into words.
enum Tokenizer {
    SIMPLE,
    WHITESPACE,
    RAW,
    NGRAM,
    ICU,
    /// As `icu`, and then each word as `simple`.
    ICU_SPLIT,
    /// As `icu/split` for a text that has a script without spaces, and as `simple` for any other. Lance knows it as
    /// `icu/split`, which differs only in cutting words such as `CO₂`.
    MIXED;

    /// Those that a request can name, the default first.
    static final List<Tokenizer> NAMED = List.of(SIMPLE, WHITESPACE, RAW, NGRAM, ICU, ICU_SPLIT);

    /// Takes the bounds of some characters of a text.
    interface Pieces {
        void accept(int start, int end);
    }

    /// Its name among an index's parameters.
    String label() {
        return (this == MIXED ? ICU_SPLIT : this)
                .name()
                .toLowerCase(Locale.ROOT)
                .replace('_', '/');
    }

    /// Whether some of the text is in a script without spaces, of which `simple` would take a sentence for a word.
    static boolean hasUnspaced(String text) {
        return !LetterFolding.isAscii(text)
                && text.codePoints()
                        .anyMatch(letter -> UnicodeWords.isUnspaced(letter)
                                || (letter >= '゠'
                                        && Character.UnicodeScript.of(letter) == Character.UnicodeScript.KATAKANA));
    }

    void split(String text, TextOptions options, Pieces words) {
        switch (this) {
            case MIXED -> (hasUnspaced(text) ? ICU_SPLIT : SIMPLE).split(text, options, words);
            case SIMPLE -> runs(text, 0, text.length(), Tokenizer::isAlphanumeric, words);
            case WHITESPACE -> runs(text, 0, text.length(), letter -> " \t\n\f\r".indexOf(letter) < 0, words);
            case RAW -> words.accept(0, text.length());
            case NGRAM -> grams(text, options, words);
            case ICU ->
                UnicodeWords.split(text, (start, end) -> {
                    if (hasAlphanumeric(text, start, end)) {
                        words.accept(start, end);
                    }
                });
            case ICU_SPLIT ->
                UnicodeWords.split(text, (start, end) -> runs(text, start, end, Tokenizer::isAlphanumeric, words));
        }
    }

    private static void runs(String text, int from, int to, IntPredicate inWord, Pieces words) {
        int start = from;
        for (int at = from; at < to; ) {
            int letter = text.codePointAt(at);
            int next = at + Character.charCount(letter);
            if (!inWord.test(letter)) {
                if (at > start) {
                    words.accept(start, at);
                }
                start = next;
            }
            at = next;
        }
        if (to > start) {
            words.accept(start, to);
        }
    }

    private static void grams(String text, TextOptions options, Pieces words) {
        int starts = options.prefixOnly() ? Math.min(1, text.length()) : text.length();
        for (int start = 0; start < starts; start += Character.charCount(text.codePointAt(start))) {
            for (int end = start, length = 1; end < text.length() && length <= options.longestGram(); length++) {
                end += Character.charCount(text.codePointAt(end));
                if (length >= options.shortestGram()) {
                    words.accept(start, end);
                }
            }
        }
    }

    private static boolean hasAlphanumeric(String text, int start, int end) {
        int at = start;
        while (at < end && !isAlphanumeric(text.codePointAt(at))) {
            at++;
        }
        return at < end;
    }

    private static boolean isAlphanumeric(int letter) {
        if (letter < 0x80) {
            return (char) ((letter | 0x20) - 'a') < 26 || (char) (letter - '0') < 10;
        }
        return Character.isAlphabetic(letter)
                || Character.isDigit(letter)
                || Character.getType(letter) == Character.OTHER_NUMBER;
    }
}
