package io.monodon.base;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RollbackTest {
    private final AtomicInteger deletions = new AtomicInteger();

    @ParameterizedTest
    @CsvSource({
        "CONFLICT,1",
        "TIMED_OUT,1",
        "FORBIDDEN,1",
        "COMMIT_UNKNOWN,0",
        "UNAVAILABLE,0",
        "DAMAGED_FILE,0",
        "INTERNAL,0"
    })
    void deletesOnlyAfterARefusal(ErrorCode code, int expected) {
        MonodonException failure = code.error("No");
        assertThatThrownBy(() -> Rollback.committing(() -> fail(failure), deletions::incrementAndGet))
                .isSameAs(failure);
        assertThat(deletions).hasValue(expected);
    }

    @Test
    void keepsFilesAfterACommitThatAppliedOrFailedUnexpectedly() {
        assertThat(Rollback.committing(() -> "done", deletions::incrementAndGet))
                .isEqualTo("done");
        assertThatThrownBy(
                        () -> Rollback.committing(() -> fail(new IllegalStateException()), deletions::incrementAndGet))
                .isInstanceOf(IllegalStateException.class);
        assertThat(deletions).hasValue(0);
    }

    @Test
    void deletesAfterAnyFailureToPlanAndWhenNothingIsPlanned() {
        assertThatThrownBy(() -> {
                    try (var rollback = new Rollback(deletions::incrementAndGet)) {
                        rollback.commit(() -> rollback.plan(() -> fail(ErrorCode.UNAVAILABLE.error("Down"))));
                    }
                })
                .hasMessage("Down");
        try (var rollback = new Rollback(deletions::incrementAndGet)) {
            assertThat(rollback.commit(() -> rollback.plan(Optional::empty))).isEmpty();
        }
        assertThat(deletions).hasValue(2);
    }

    private static Optional<String> fail(RuntimeException failure) {
        throw failure;
    }
}
