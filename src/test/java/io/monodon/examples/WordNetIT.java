package io.monodon.examples;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.monodon.testing.Server;
import java.io.IOException;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/// Runs `examples/wordnet`. WordNet 3.0 has 2,573 foods, of which 110 mention wine, and 641 natural phenomena.
@Tag("partner")
class WordNetIT {
    @Test
    void theViewFollowsSparkAndTheReleaseOutlivesCleanup() throws IOException, InterruptedException {
        try (Server server = Server.start(Map.of())) {
            var example = new ProcessBuilder("examples/wordnet/run").redirectErrorStream(true);
            example.environment().putAll(Map.of("MONODON_URL", server.url(), "MONODON_KEY", server.key()));
            Process process = example.start();
            String output = new String(process.getInputStream().readAllBytes(), UTF_8);
            assertThat(process.waitFor()).as(output).isZero();
            assertThat(output)
                    .containsSubsequence(
                            "The view embedded 2573",
                            "now: \"drink made from fermented grapes\" finds wine,",
                            "now: 3104 entries, 3104 in the view",
                            "now: \"violent rotating windstorm\" finds cyclone,",
                            "Cleanup left 2 snapshots",
                            "wordnet-1: 2573 entries, 2573 in the view",
                            "wordnet-1: \"drink made from fermented grapes\" finds wine,",
                            "Spark joined 2573 exported unit vectors");
            assertThat(output.substring(output.indexOf("now: 3104"), output.indexOf("Cleanup")))
                    .doesNotContain("wine");
        }
    }
}
