package io.monodon.lance.index.text;

import java.nio.charset.StandardCharsets;
import java.text.Normalizer;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.function.ObjIntConsumer;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/// Turns text into the tokens that Lance makes of it. It remembers recent words, so one thread uses it.
final class Analyzer {
    private static final Set<String> STOP_WORDS = Set.of("""
            a about above after again against ain all am an and any are aren aren't as at be because been before being
            below between both but by can couldn couldn't d did didn didn't do does doesn doesn't doing don don't down
            during each few for from further had hadn hadn't has hasn hasn't have haven haven't having he he'd he'll
            he's her here hers herself him himself his how i i'd i'll i'm i've if in into is isn isn't it it'd it'll
            it's its itself just ll m ma me mightn mightn't more most mustn mustn't my myself needn needn't no nor not
            now o of off on once only or other our ours ourselves out over own re s same shan shan't she she'd she'll
            she's should should've shouldn shouldn't so some such t than that that'll the their theirs them themselves
            then there these they they'd they'll they're they've this those through to too under until up ve very was
            wasn wasn't we we'd we'll we're we've were weren weren't what when where which while who whom why will with
            won won't wouldn wouldn't y you you'd you'll you're you've your yours yourself yourselves""".split("\\s"));
    /// Letters that do not decompose, and in the same order what they fold to.
    private static final String LIGATURES = "ßẞÆæŒœØøŁłĐÐđðÞþĦħŦŧŊŋıĸſ";

    private static final List<String> SPELLINGS =
            List.of("ss SS AE ae OE oe O o L l D D d d TH th H h T t N n i k s".split(" "));
    private static final Pattern UNSPACED = Pattern.compile(
            "[\\p{IsHan}\\p{IsHiragana}\\p{IsKatakana}\\p{IsThai}\\p{IsLao}\\p{IsKhmer}\\p{IsMyanmar}]");
    private static final int MOST_REMEMBERED = 100_000;
    private static final int LONGEST_REMEMBERED = 64;

    private final TextOptions options;
    private final Set<String> stopWords;
    private final Map<String, Optional<String>> remembered = new HashMap<>();

    Analyzer(TextOptions options) {
        this.options = options;
        List<String> custom = options.customStopWords();
        stopWords = !options.dropStopWords() ? Set.of() : custom == null ? STOP_WORDS : Set.copyOf(custom);
    }

    /// Whether the text is in a script without spaces, of which this tokenizer would take a sentence for a word.
    boolean cannotSplit(String text) {
        return options.tokenizer().equals("simple")
                && !isAscii(text)
                && UNSPACED.matcher(text).find();
    }

    /// Gives each token with its position. A dropped word leaves a gap.
    void tokenize(String text, ObjIntConsumer<String> tokens) {
        split(text, (word, position) -> {
            if (remembered.size() == MOST_REMEMBERED) {
                remembered.clear();
            }
            Optional<String> token =
                    word.length() > LONGEST_REMEMBERED ? filter(word) : remembered.computeIfAbsent(word, this::filter);
            if (token.isPresent()) {
                tokens.accept(token.get(), position);
            }
        });
    }

    private void split(String text, ObjIntConsumer<String> words) {
        switch (options.tokenizer()) {
            case "raw" -> words.accept(text, 0);
            case "ngram" -> grams(text, words);
            case "whitespace" -> runs(text, letter -> " \t\n\f\r".indexOf(letter) < 0, words);
            default -> runs(text, Analyzer::isAlphanumeric, words);
        }
    }

    private static void runs(String text, IntPredicate inWord, ObjIntConsumer<String> words) {
        int position = 0;
        for (int at = 0; at < text.length(); ) {
            int start = at;
            while (at < text.length() && inWord.test(text.codePointAt(at))) {
                at += Character.charCount(text.codePointAt(at));
            }
            if (at > start) {
                words.accept(text.substring(start, at), position++);
            } else {
                at += Character.charCount(text.codePointAt(at));
            }
        }
    }

    private void grams(String text, ObjIntConsumer<String> words) {
        int[] letters = text.codePoints().toArray();
        for (int start = 0; start < (options.prefixOnly() ? 1 : letters.length); start++) {
            int longest = Math.min(options.longestGram(), letters.length - start);
            for (int length = options.shortestGram(); length <= longest; length++) {
                words.accept(new String(letters, start, length), 0);
            }
        }
    }

    private Optional<String> filter(String word) {
        Integer limit = options.lengthLimit();
        if (limit != null && word.getBytes(StandardCharsets.UTF_8).length >= limit) {
            return Optional.empty();
        }
        // Lance lowers each letter alone, so a final sigma gets no form of its own.
        String token = options.lowerCase() ? word.replace('Σ', 'σ').toLowerCase(Locale.ROOT) : word;
        token = options.stem() ? EnglishStemmer.stem(token) : token;
        if (stopWords.contains(token)) {
            return Optional.empty();
        }
        return Optional.of(
                options.fold() && !isAscii(token)
                        ? token.codePoints().mapToObj(Analyzer::fold).collect(Collectors.joining())
                        : token);
    }

    private static String fold(int letter) {
        String whole = Character.toString(letter);
        var folded = new StringBuilder();
        Normalizer.normalize(whole, Normalizer.Form.NFKD).codePoints().forEach(part -> {
            if (part < 0x80) {
                folded.append((char) part);
            } else if (LIGATURES.indexOf(part) >= 0) {
                folded.append(SPELLINGS.get(LIGATURES.indexOf(part)));
            }
        });
        return folded.isEmpty() ? whole : folded.toString();
    }

    private static boolean isAlphanumeric(int letter) {
        return Character.isAlphabetic(letter)
                || Character.isDigit(letter)
                || Character.getType(letter) == Character.OTHER_NUMBER;
    }

    private static boolean isAscii(String text) {
        return text.chars().allMatch(letter -> letter < 0x80);
    }
}
