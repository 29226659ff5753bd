package io.monodon.lance.index.vector;

import static org.assertj.core.api.Assertions.assertThat;

import io.monodon.lance.index.IndexKind;
import io.monodon.lance.kernel.Element;
import io.monodon.lance.kernel.Metric;
import io.monodon.models.BuiltInModel;
import io.monodon.models.MiniLm;
import io.monodon.testing.Memory;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/// The recall goal on sentence embeddings of WordNet's glosses (Princeton University), from Debian's `wordnet-base`.
@Tag("partner")
class GlossRecallTest {
    private static final int ROWS = 12_000;

    @RegisterExtension
    final Memory memory = new Memory();

    private static List<String> sample(String partOfSpeech, int count, UnaryOperator<String> part) throws IOException {
        try (Stream<String> lines = Files.lines(Path.of("/usr/share/wordnet/data." + partOfSpeech))) {
            List<String> all = lines.filter(line -> line.contains(" | "))
                    .map(part)
                    .collect(Collectors.toCollection(ArrayList::new));
            Collections.shuffle(all, new Random(1));
            return all.subList(0, count);
        }
    }

    private static String gloss(String line) {
        return line.substring(line.indexOf(" | ") + 3).split(";", 2)[0];
    }

    private static float[][] embed(List<String> texts) {
        return texts.stream().map(BuiltInModel::embed).toArray(float[][]::new);
    }

    @Test
    void defaultsReachTheRecallGoal(@TempDir Path folder) throws IOException {
        float[][] nouns = embed(sample("noun", ROWS + 200, GlossRecallTest::gloss));
        List<String> words = sample("noun", ROWS + 200, line -> line.split(" ", 6)[4].replace('_', ' '))
                .subList(ROWS, ROWS + 200);
        // Verbs and single words are queries unlike the rows.
        Map<String, float[][]> queries = Map.of(
                "nouns", Arrays.copyOfRange(nouns, ROWS, nouns.length),
                "verbs", embed(sample("verb", 200, GlossRecallTest::gloss)),
                "words", embed(words));
        assertThat(nouns[0]).hasSize(MiniLm.DIMENSION);
        try (var table =
                new VectorTable(folder, Element.FLOAT32, true, Arrays.copyOf(nouns, ROWS), memory.execution())) {
            for (IndexKind kind :
                    Stream.of(IndexKind.values()).filter(IndexKind::isVector).toList()) {
                table.index(kind, Map.of("distance_type", "cosine"));
                assertThat(table.analyze(VectorTable.query(nouns[0], null, SearchOptions.DEFAULT, null)))
                        .contains(kind.name());
                queries.forEach((name, vectors) -> assertThat(table.defaultRecall(vectors, Metric.COSINE, null))
                        .as("%s for %s", kind, name)
                        .isGreaterThanOrEqualTo(0.95));
            }
        }
    }
}
