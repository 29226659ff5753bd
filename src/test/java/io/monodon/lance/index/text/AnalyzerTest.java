package io.monodon.lance.index.text;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.monodon.lance.index.IndexKind;
import io.monodon.lance.index.IndexRequest;
import io.monodon.lance.index.stem.Language;
import io.monodon.lance.index.stem.StopWords;
import io.monodon.testing.Golden;
import io.monodon.testing.Sdk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/// Tokens equal those of the SDK's `tokenize`.
class AnalyzerTest {
    private static final String ODD = """
            Café STRASSE Straße ΟΔΟΣ İstanbul Ærø ﬁne ½ x² naïve e\u0301 Łódź 東京 ǅ 𝐀b don't John's boys' 'tis YAY
            they'd I'm dying added university evening geologist skies supercalifragilisticexpialidociousnesses a-b_c
            """;

    @Test
    void madeUpWordsAndOddTextGiveUpstreamsTokens() {
        var random = new Random(1);
        String[] pieces = ("a e i o u y b d l n s t w x ' ing ed eed ly ies sses at bl iz tt ational ness ful ic al ion"
                        + " ement ogist ogi ous ive past inter gener proc inn even")
                .split(" ");
        String words = Stream.generate(() -> random.ints(1 + random.nextInt(4), 0, pieces.length)
                        .mapToObj(i -> pieces[i])
                        .collect(Collectors.joining()))
                .limit(20_000)
                .collect(Collectors.joining(" "));
        compare(ODD + words, "simple");
        compare(ODD + words, "whitespace");
        compare(ODD, "ngram");
        compare("Running Cafés", "raw");
    }

    /// Needs Debian's `wordnet-base`.
    @Test
    @Tag(Golden.TAG)
    void wordNetGivesUpstreamsTokens() throws IOException {
        var words = new TreeSet<String>();
        for (String kind : List.of("noun", "verb", "adj", "adv")) {
            String text = Files.readString(Path.of("/usr/share/wordnet/data." + kind));
            words.addAll(List.of(text.split("[^A-Za-z']+")));
        }
        compare(String.join(" ", words), "whitespace");
    }

    /// Each language's stop words, and made-up words from their pieces and from common endings.
    @ParameterizedTest
    @EnumSource
    void everyLanguageGivesUpstreamsTokens(Language language) {
        var random = new Random(language.ordinal());
        List<String> known = StopWords.of(language).stream().sorted().toList();
        String[] endings = ("e en er et ets s es st erin ung lich ers ig els dt ais aise oux ement ité ation issement"
                        + " ë ï y acion ucion han hin siin den ssa nsa i t tje heden ing erij ge l' ' 's 'nin")
                .split(" ");
        Supplier<String> piece = () -> random.nextBoolean()
                ? known.get(random.nextInt(known.size()))
                : endings[random.nextInt(endings.length)];
        String words = Stream.generate(() ->
                        Stream.generate(piece).limit(1 + random.nextInt(4)).collect(Collectors.joining()))
                .limit(10_000)
                .collect(Collectors.joining(" "));
        compare("zzz " + String.join(" ", StopWords.ofEveryLanguage()) + " ίσα " + words, "whitespace", language);
    }

    @ParameterizedTest
    @ValueSource(strings = {"icu", "icu/split"})
    void unspacedScriptsAreCutAsByUpstream(String tokenizer) {
        String sentences = """
                東京都に住んでいます。コンピューターでデータベースを検索する。人々は時々ｶﾀｶﾅを使う 我们在北京大学学习数据库系统，今天天气很好。
                ภาษาไทยไม่มีการเว้นวรรคระหว่างคำ น้ำดื่มสะอาด ພາສາລາວເປັນພາສາທາງການ ភាសាខ្មែរជាភាសាជាតិ မြန်မာဘာသာစကား
                한국어는 띄어쓰기를 합니다 3.14 1,000 a.b a:b x@y.org snake_case צה"ל Lance形式 👍🏽ok 𠮷野家
                """;
        int[] letters = (sentences + ODD).codePoints().toArray();
        var random = new Random(2);
        var shuffled = new StringBuilder();
        random.ints(10_000, 0, letters.length - 5)
                .forEach(start -> shuffled.append(new String(letters, start, 1 + random.nextInt(5))));
        compare(sentences + ODD + String.join(" ", StopWords.ofEveryLanguage()), tokenizer);
        compare(shuffled.toString(), tokenizer);
    }

    private static void compare(String text, String tokenizer) {
        compare(text, tokenizer, Language.ENGLISH);
    }

    static void compare(String text, String tokenizer, Language language) {
        JsonNode expected = Sdk.run("""
                const tokens = await lancedb.tokenize(args.text, { baseTokenizer: args.tokenizer, language: args.language });
                return tokens.map((token) => token.position + ":" + token.text);
                """, Map.of("text", text, "tokenizer", tokenizer, "language", language.label()));
        var parameters = new HashMap<>(Map.of("base_tokenizer", tokenizer, "language", language.label()));
        if (!tokenizer.startsWith("icu")) {
            // The SDK has the longer lists of Lance 13.
            parameters.put(
                    "custom_stop_words",
                    new ObjectMapper().valueToTree(StopWords.of(language)).toString());
        }
        var request = new IndexRequest("i", "c", IndexKind.FTS, parameters);
        var ours = new ArrayList<String>();
        new Analyzer(TextOptions.of(request)).tokenize(text, (token, position) -> ours.add(position + ":" + token));
        List<String> theirs = expected.valueStream().map(JsonNode::asText).toList();
        assertThat(missing(ours, theirs)).isEqualTo(missing(theirs, ours));
        assertThat(ours.equals(theirs)).isTrue();
    }

    private static List<String> missing(List<String> these, List<String> from) {
        Set<String> known = Set.copyOf(from);
        return these.stream().filter(token -> !known.contains(token)).limit(40).toList();
    }
}
