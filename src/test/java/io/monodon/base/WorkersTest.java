package io.monodon.base;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assumptions.assumeThat;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class WorkersTest {
    @Test
    void aLoopRunsEachTaskOnceAndHasEndedOnReturn() {
        for (int round = 0; round < 2000; round++) {
            var runs = new int[round % 7];
            Workers.forEach(runs.length, task -> {
                LockSupport.parkNanos(10_000);
                runs[task]++;
            });
            assertThat(Arrays.stream(runs).allMatch(count -> count == 1)).isTrue();
        }
    }

    @Test
    void aLoopDoesNotWaitForABusyPool() throws InterruptedException {
        // Each loop holds its caller and all but one thread of the pool, so two of them hold the whole pool.
        var busy = new CountDownLatch(2 + (Workers.COUNT == 1 ? 0 : Workers.COUNT));
        var release = new CompletableFuture<Boolean>();
        List<Started<Boolean>> blocking = Stream.generate(() -> Workers.start(() -> {
                    Workers.forEach(Workers.COUNT, _ -> {
                        busy.countDown();
                        while (!release.isDone()) {
                            LockSupport.parkNanos(100_000);
                        }
                    });
                    return true;
                }))
                .limit(2)
                .toList();
        try {
            busy.await();
            Set<Thread> threads = ConcurrentHashMap.newKeySet();
            Workers.forEach(4, _ -> threads.add(Thread.currentThread()));
            assertThat(threads).containsExactly(Thread.currentThread());
        } finally {
            release.complete(true);
            blocking.forEach(Started::join);
        }
    }

    @Test
    void aVirtualThreadLeavesALongLoopAndItsStateToAHelper() {
        assumeThat(Workers.COUNT).isGreaterThan(1);
        List<List<Boolean>> virtual = List.of(new ArrayList<>(), new ArrayList<>());
        onVirtualThread(() -> Workers.forEach(20, virtual, (seen, _) -> {
            seen.add(Thread.currentThread().isVirtual());
            new CompletableFuture<>()
                    .completeOnTimeout(1, 2, TimeUnit.MILLISECONDS)
                    .join();
        }));
        assertThat(virtual.stream().flatMap(List::stream))
                .hasSize(20)
                .filteredOn(is -> is)
                .hasSizeLessThan(2);
    }

    @Test
    void backgroundWorkLeavesAVirtualThreadAndItsTasksAreInTheBackground() {
        Set<Boolean> seen = ConcurrentHashMap.newKeySet();
        onVirtualThread(() -> Workers.inBackground(
                () -> false,
                () -> Workers.forEach(50, _ -> {
                    LockSupport.parkNanos(100_000);
                    seen.add(Workers.start(Workers::isBackground).join()
                            && !Thread.currentThread().isVirtual());
                })));
        assertThat(seen).containsExactly(true);
    }

    @Test
    void loopsNestOnAnyKindOfThread() {
        var runs = new LongAdder();
        Workers.forEach(
                16,
                16,
                _ -> Workers.forEach(
                        6,
                        _ -> Workers.forEach(
                                3,
                                2,
                                _ -> Workers.forEach(5, _ -> {
                                    LockSupport.parkNanos(50_000);
                                    runs.increment();
                                }))));
        assertThat(runs.sum()).isEqualTo(16 * 6 * 3 * 5);
    }

    @Test
    void aFailureWaitsForTheRunningTasksAndNoMoreStart() {
        var running = new CompletableFuture<Boolean>();
        var failer = new CompletableFuture<Thread>();
        var ended = new LongAdder();
        assertThatThrownBy(() -> Workers.forEach(100, 2, task -> {
                    if (task == 0) {
                        failer.complete(Thread.currentThread());
                        running.join();
                        throw new IllegalStateException("first");
                    }
                    running.complete(true);
                    while (failer.join().isAlive()) {
                        LockSupport.parkNanos(100_000);
                    }
                    ended.increment();
                }))
                .hasMessage("first");
        assertThat(ended.sum()).isOne();
    }

    private static void onVirtualThread(Runnable work) {
        CompletableFuture.runAsync(work, Thread::startVirtualThread).join();
    }

    @Test
    void aFailureIsThrown() {
        assertThatThrownBy(() -> Workers.forEach(8, task -> Objects.checkIndex(task, 5)))
                .isInstanceOf(IndexOutOfBoundsException.class);
    }
}
