package io.monodon.lance.index.stem;

import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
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
    private static final Map<Language, Set<String>> AGREED = new ConcurrentHashMap<>();
    private static final Map<String, Set<String>> DISPUTED = readDisputed();
    private static final Set<String> OF_EVERY_LANGUAGE = Stream.concat(
                    Stream.of(Language.values()).map(StopWords::of),
                    Stream.of("chinese", "japanese", "korean").map(StopWords::read))
            .flatMap(Set::stream)
            .collect(Collectors.toUnmodifiableSet());

    private StopWords() {}

    /// The list of Lance 13.
    public static Set<String> of(Language language) {
        return LISTS.computeIfAbsent(language.name().toLowerCase(Locale.ROOT), StopWords::read);
    }

    /// The words that both Lance 13 and later releases drop. An index without just these serves the queries of all.
    public static Set<String> agreed(Language language) {
        return AGREED.computeIfAbsent(
                language,
                _ -> of(language).stream()
                        .filter(word -> !disputed(language).contains(word))
                        .collect(Collectors.toUnmodifiableSet()));
    }

    /// The words that only some releases drop, such as `not` and `won`.
    public static Set<String> disputed(Language language) {
        return DISPUTED.getOrDefault(language.name().toLowerCase(Locale.ROOT), Set.of());
    }

    public static boolean isDisputedInAnyLanguage(String word) {
        return DISPUTED.values().stream().anyMatch(words -> words.contains(word));
    }

    /// What the `icu` tokenizer of Lance 13 drops, whatever the index's language.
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

    private static Map<String, Set<String>> readDisputed() {
        var lists = new Properties();
        try (var text = new InputStreamReader(
                StopWords.class.getResourceAsStream("disputed.properties"), StandardCharsets.UTF_8)) {
            lists.load(text);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return lists.stringPropertyNames().stream()
                .collect(Collectors.toMap(
                        language -> language,
                        language -> Set.of(lists.getProperty(language).split(" "))));
    }

    private static Set<String> strings(Set<Object> words) {
        return words.stream().map(word -> new String((char[]) word)).collect(Collectors.toUnmodifiableSet());
    }
}
