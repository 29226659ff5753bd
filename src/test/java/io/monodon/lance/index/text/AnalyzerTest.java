package io.monodon.lance.index.text;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.monodon.lance.index.IndexKind;
import io.monodon.lance.index.IndexRequest;
import io.monodon.testing.Golden;
import io.monodon.testing.Sdk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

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

    private static void compare(String text, String tokenizer) {
        JsonNode expected = Sdk.run("""
                const tokens = await lancedb.tokenize(args.text, { baseTokenizer: args.tokenizer });
                return tokens.map((token) => token.position + ":" + token.text);
                """, Map.of("text", text, "tokenizer", tokenizer));
        var request = new IndexRequest("i", "c", IndexKind.FTS, Map.of("base_tokenizer", tokenizer));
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
