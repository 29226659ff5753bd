package io.monodon.models;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.monodon.base.Cancellation;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RemoteModelTest {
    private final StandInModel endpoint = new StandInModel();
    private final Map<String, String> settings = endpoint.settings();

    @AfterEach
    void stop() {
        endpoint.close();
    }

    private List<EmbeddingModel.Answer> embed(List<String> texts) {
        return new EmbeddingModels(settings).named("standin").embed(texts, Cancellation.withoutDeadline());
    }

    private static List<String> texts(int count) {
        return IntStream.rangeClosed(1, count).mapToObj("x"::repeat).toList();
    }

    @Test
    void sendsBatchesNoFasterThanItsRateAndKeepsTheOrder() {
        settings.put("MONODON_MODEL_STANDIN_BATCH_SIZE", "10");
        settings.put("MONODON_MODEL_STANDIN_REQUESTS_PER_MINUTE", "600");
        long started = System.nanoTime();
        List<EmbeddingModel.Answer> answers = embed(texts(55));
        assertThat(answers)
                .map(answer -> (int) ((EmbeddingModel.Embedded) answer).vector()[0])
                .isEqualTo(IntStream.rangeClosed(1, 55).boxed().toList());
        assertThat(endpoint.batches).map(List::size).containsExactlyInAnyOrder(10, 10, 10, 10, 10, 5);
        assertThat(Duration.ofNanos(Collections.max(endpoint.arrivals) - started))
                .isGreaterThanOrEqualTo(Duration.ofMillis(500));
    }

    @Test
    void triesAgainWhileTheEndpointIsBusy() {
        var statuses = new ArrayDeque<>(List.of(429, 503, 200));
        endpoint.gate = _ -> statuses.remove();
        assertThat(embed(texts(3))).hasSize(3).hasOnlyElementsOfType(EmbeddingModel.Embedded.class);
        assertThat(statuses).isEmpty();
    }

    @Test
    void findsTheTextThatIsRefusedAndHidesTheKey() {
        List<EmbeddingModel.Answer> answers = embed(List.of("a", "b", "poison", "c", "d"));
        assertThat(answers)
                .map(answer -> answer instanceof EmbeddingModel.Refused)
                .containsExactly(false, false, true, false, false);
        assertThat(answers.get(2).toString())
                .contains("refused the text", "not for")
                .doesNotContain(StandInModel.KEY);
    }

    @ParameterizedTest
    @CsvSource({
        "KEY,other,status 401",
        "ID,other,refuses every text",
        "DIMENSION,4,'set to have 4 dimensions, but gave 3'",
        "DIMENSION,0,must be a number",
        "URL,localhost,must be the API's base",
        "SIZE,1,is not a setting"
    })
    void blamesNoRowForAWrongSetting(String setting, String value, String message) {
        settings.put("MONODON_MODEL_STANDIN_" + setting, value);
        assertThatThrownBy(() -> embed(texts(40))).hasMessageContaining(message);
        assertThat(endpoint.arrivals).hasSizeLessThan(3);
    }
}
