package io.monodon.lance.index.stem;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.lucene.analysis.WordlistLoader;
import org.apache.lucene.analysis.en.EnglishAnalyzer;
import org.apache.lucene.analysis.snowball.SnowballFilter;

/// The lists of words that Lance leaves out of an index. Snowball's come with Lucene, and the others are resources in
/// the same format.
public final class StopWords {
    private static final Map<String, Set<String>> LISTS = new ConcurrentHashMap<>();
    private static final Set<String> OF_EVERY_LANGUAGE = Stream.concat(
                    Stream.of(Language.values()).map(StopWords::of),
                    Stream.of("chinese", "japanese", "korean").map(StopWords::read))
            .flatMap(Set::stream)
            .collect(Collectors.toUnmodifiableSet());

    private StopWords() {}

    public static Set<String> of(Language language) {
        return LISTS.computeIfAbsent(language.name().toLowerCase(Locale.ROOT), StopWords::read);
    }

    /// What the `icu` tokenizer drops, whatever the index's language.
    public static Set<String> ofEveryLanguage() {
        return OF_EVERY_LANGUAGE;
    }

    /// The shorter list of Lance 7.
    public static Set<String> ofOlderEnglish() {
        return strings(EnglishAnalyzer.ENGLISH_STOP_WORDS_SET);
    }

    private static Set<String> read(String language) {
        String name = language + "_stop.txt";
        Class<?> owner = StopWords.class.getResource(name) == null ? SnowballFilter.class : StopWords.class;
        try (InputStream list = owner.getResourceAsStream(name)) {
            return strings(WordlistLoader.getSnowballWordSet(list));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static Set<String> strings(Set<Object> words) {
        return words.stream().map(word -> new String((char[]) word)).collect(Collectors.toUnmodifiableSet());
    }
}
