package io.monodon.base;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BackoffTest {
    @Test
    void pausesDoubleUpToTheLongest() {
        var backoff = new Backoff(1000, Duration.ofSeconds(1), Duration.ofSeconds(8));
        Map.of(1, 1000L, 2, 2000L, 4, 8000L, 5, 8000L, 999, 8000L)
                .forEach((failures, least) ->
                        assertThat(backoff.pause(failures).toMillis()).isBetween(least, least * 3 / 2));
    }

    @ParameterizedTest
    @CsvSource({"CONFLICT,3", "COMMIT_UNKNOWN,1"})
    void triesAgainOnlyAfterAConflictAndOnlySoOften(ErrorCode code, int expected) {
        var tries = new AtomicInteger();
        assertThatThrownBy(() -> Backoff.CONFLICTS.withTries(3).retryConflicts(() -> {
                    throw code.error("Try " + tries.incrementAndGet());
                }))
                .hasMessage("Try " + expected);
    }
}
