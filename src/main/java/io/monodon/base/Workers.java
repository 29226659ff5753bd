package io.monodon.base;

import java.util.ArrayList;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ForkJoinTask;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// The compute pool, one thread a core. Requests run on virtual threads, which long loops would keep from yielding.
public final class Workers {
    public static final int COUNT = Runtime.getRuntime().availableProcessors();

    private static final ForkJoinPool POOL = new ForkJoinPool(COUNT);

    /// Background work has threads of its own, so that a query never waits behind one of its long tasks.
    private static final ForkJoinPool BACKGROUND = new ForkJoinPool(COUNT);

    private static final ScopedValue<Boolean> IN_BACKGROUND = ScopedValue.newInstance();

    private Workers() {}

    /// Runs work on this thread, and its tasks on the background threads.
    public static void inBackground(Runnable work) {
        ScopedValue.where(IN_BACKGROUND, true).run(work);
    }

    public static boolean isBackground() {
        return IN_BACKGROUND.isBound() || BACKGROUND.equals(ForkJoinTask.getPool());
    }

    /// Runs tasks `0` to `count - 1` on all cores. Once one fails no more start, and its exception is thrown only
    /// after the running ones have ended, so the caller can then free what they used.
    public static void forEach(int count, IntConsumer task) {
        run(count, COUNT, (isBackground() ? BACKGROUND : POOL)::execute, task);
    }

    /// Like [#forEach], for tasks that mostly wait for storage: up to `atOnce` of them run, on virtual threads.
    public static void forEachWaiting(int count, int atOnce, IntConsumer task) {
        run(count, atOnce, drainer -> startVirtual(drainer::quietlyInvoke), task);
    }

    private static void run(int count, int atOnce, Consumer<ForkJoinTask<?>> start, IntConsumer task) {
        if (count == 1) {
            task.accept(0);
            return;
        }
        var next = new AtomicInteger();
        var failure = new AtomicReference<@Nullable Throwable>();
        Runnable drain = () -> {
            try {
                for (int i = next.getAndIncrement(); i < count; i = next.getAndIncrement()) {
                    task.accept(i);
                }
            } catch (RuntimeException | Error e) {
                failure.compareAndSet(null, e);
                next.set(count);
            }
        };
        var running = new ArrayList<ForkJoinTask<?>>();
        for (int i = 0; i < Math.min(count, atOnce); i++) {
            ForkJoinTask<?> drainer = ForkJoinTask.adapt(drain);
            start.accept(drainer);
            running.add(drainer);
        }
        running.forEach(ForkJoinTask::quietlyJoin);
        switch (failure.get()) {
            case RuntimeException e -> throw e;
            case Error e -> throw e;
            case null, default -> {}
        }
    }

    /// Begins work beside this thread's own, which may wait for storage.
    public static <T extends @Nullable Object> Started<T> start(Supplier<T> work) {
        return new Started<>(CompletableFuture.supplyAsync(work, Workers::startVirtual));
    }

    private static void startVirtual(Runnable task) {
        Thread.startVirtualThread(isBackground() ? () -> inBackground(task) : task);
    }
}
