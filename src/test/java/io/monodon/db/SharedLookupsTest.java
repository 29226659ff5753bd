package io.monodon.db;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.monodon.base.ErrorCode;
import io.monodon.base.MonodonException;
import io.monodon.base.Started;
import io.monodon.base.Workers;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class SharedLookupsTest {
    @Test
    void noAnswerWasReadBeforeItsQuestion() {
        var clock = new AtomicLong();
        var statements = new AtomicInteger();
        var lookups = new SharedLookups<String, Integer, Long>(1, (_, keys) -> {
            statements.incrementAndGet();
            long read = clock.get();
            LockSupport.parkNanos(200_000);
            return keys.stream().collect(Collectors.toMap(key -> key, key -> 1000 * read + key));
        });
        Workers.forEach(5000, 100, call -> {
            long written = clock.incrementAndGet();
            long answer = lookups.get("caller", call % 50);
            assertThat(answer % 1000).isEqualTo(call % 50);
            assertThat(answer / 1000).isGreaterThanOrEqualTo(written);
        });
        assertThat(statements.get()).isLessThan(2500);
    }

    @Test
    void aStuckStatementFailsOnlyItsOwnLookups() {
        var begun = new CompletableFuture<Boolean>();
        var stuck = new CompletableFuture<Boolean>();
        var lookups = new SharedLookups<String, String, String>(1, (_, keys) -> {
            if (keys.contains("stuck") && begun.complete(true) && stuck.join()) {
                throw ErrorCode.UNAVAILABLE.error("The connection died");
            }
            return Map.of("other", "found");
        });
        Started<String> first = Workers.start(() -> lookups.get("caller", "stuck"));
        begun.join();
        assertThat(lookups.get("caller", "other")).isEqualTo("found");
        stuck.complete(true);
        assertThatThrownBy(first::join).isInstanceOf(MonodonException.class).hasMessage("The connection died");
    }
}
