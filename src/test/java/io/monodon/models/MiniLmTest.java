package io.monodon.models;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.langchain4j.model.embedding.onnx.allminilml6v2q.AllMiniLmL6V2QuantizedEmbeddingModel;
import io.monodon.base.Cancellation;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MiniLmTest {
    private static double similarity(float[] one, float[] other) {
        return IntStream.range(0, one.length)
                .mapToDouble(i -> one[i] * other[i])
                .sum();
    }

    private static float[] cut(String text) {
        var answer = MiniLm.CUTTING
                .embed(List.of(text), Cancellation.withoutDeadline())
                .getFirst();
        return ((EmbeddingModel.Embedded) answer).vector();
    }

    @ParameterizedTest
    @ValueSource(ints = {126, 240, 254, 600})
    void textCountsWhereverItStands(int tokensBefore) {
        String start = "note ".repeat(tokensBefore);
        float[] cats = BuiltInModel.embed(start + "a young cat purrs and drinks milk. ".repeat(10));
        float[] shares = BuiltInModel.embed(start + "the price of shares fell sharply. ".repeat(10));
        float[] kitten = BuiltInModel.embed("kitten");
        assertThat(similarity(cats, cats)).isCloseTo(1, within(1e-5));
        assertThat(similarity(cats, kitten)).isGreaterThan(similarity(shares, kitten) + 0.01);
    }

    /// The library that brings the weights is what the first release embedded with.
    @Test
    void agreesWithTheFirstReleaseExactlyWhereItSaysSo() {
        BuiltInModel.embed("This loads the tokenizer offline.");
        var first = new AllMiniLmL6V2QuantizedEmbeddingModel();
        for (String text :
                List.of("A storm at sea!", "Żółć, 東京 & don't", "cat ".repeat(126), "cat ".repeat(126) + "dog")) {
            float[] stored = first.embed(text).content().vector();
            assertThat(cut(text)).containsExactly(stored, within(1e-5f));
            assertThat(similarity(BuiltInModel.embed(text), stored) > 0.99999)
                    .as(text)
                    .isEqualTo(MiniLm.POOLING.agreesWith(MiniLm.CUTTING.identity(), text))
                    .isEqualTo(!text.endsWith("dog"));
        }
    }
}
