package io.monodon.base;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Arrays;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;

class WorkersTest {
    @Test
    void briefWorkRunsEachTaskOnceAndHasEndedOnReturn() {
        for (int round = 0; round < 2000; round++) {
            var runs = new int[round % 7];
            Workers.forEachBrief(runs.length, task -> {
                LockSupport.parkNanos(10_000);
                runs[task]++;
            });
            assertThat(Arrays.stream(runs).allMatch(count -> count == 1)).isTrue();
        }
    }

    @Test
    void briefWorkDoesNotWaitForABusyPool() throws InterruptedException {
        var busy = new CountDownLatch(Workers.COUNT);
        var release = new CompletableFuture<Boolean>();
        Started<Boolean> blocking = Workers.start(() -> {
            Workers.forEach(Workers.COUNT, _ -> {
                busy.countDown();
                while (!release.isDone()) {
                    LockSupport.parkNanos(100_000);
                }
            });
            return true;
        });
        try {
            busy.await();
            Set<Thread> threads = ConcurrentHashMap.newKeySet();
            Workers.forEachBrief(4, _ -> threads.add(Thread.currentThread()));
            assertThat(threads).containsExactly(Thread.currentThread());
        } finally {
            release.complete(true);
            blocking.join();
        }
    }

    @Test
    void aFailureOfBriefWorkIsThrown() {
        assertThatThrownBy(() -> Workers.forEachBrief(8, task -> Objects.checkIndex(task, 5)))
                .isInstanceOf(IndexOutOfBoundsException.class);
    }
}
