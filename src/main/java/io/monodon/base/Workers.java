package io.monodon.base;

import java.util.ArrayList;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ForkJoinTask;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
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

    /// For work that may both compute at length and wait, which would hold up other virtual threads.
    private static final Executor BESIDE = Executors.newCachedThreadPool(
            Thread.ofPlatform().name("beside").daemon().factory());
    /// Bound in background work, to whether that should give way to requests just now.
    private static final ScopedValue<BooleanSupplier> GIVES_WAY = ScopedValue.newInstance();

    private Workers() {}

    /// Runs work on this thread, and its tasks on the background threads. While it `givesWay`, they take half the
    /// cores.
    public static void inBackground(BooleanSupplier givesWay, Runnable work) {
        ScopedValue.where(GIVES_WAY, givesWay).run(work);
    }

    public static boolean isBackground() {
        return GIVES_WAY.isBound() || BACKGROUND.equals(ForkJoinTask.getPool());
    }

    private static int cores() {
        return GIVES_WAY.isBound() && GIVES_WAY.get().getAsBoolean() ? Math.max(1, COUNT / 2) : COUNT;
    }

    /// Runs tasks `0` to `count - 1` on all cores. Once one fails no more start, and its exception is thrown only
    /// after the running ones have ended, so the caller can then free what they used.
    public static void forEach(int count, IntConsumer task) {
        run(count, cores(), false, pool(), task);
    }

    /// Like [#forEach], for a millisecond of work. This thread takes part, and never waits for another to wake.
    public static void forEachBrief(int count, IntConsumer task) {
        run(count, cores(), true, pool(), task);
    }

    private static Consumer<ForkJoinTask<?>> pool() {
        return (isBackground() ? BACKGROUND : POOL)::execute;
    }

    /// Like [#forEach], for tasks that mostly wait for storage: up to `atOnce` of them run, on virtual threads.
    public static void forEachWaiting(int count, int atOnce, IntConsumer task) {
        run(count, atOnce, false, drainer -> Thread.startVirtualThread(drainer::quietlyInvoke), task);
    }

    /// Like [#forEach], for tasks that compute at length and may wait too.
    public static void forEachBeside(int count, IntConsumer task) {
        run(count, cores(), false, drainer -> runBeside(drainer::quietlyInvoke), task);
    }

    /// Begins work beside this thread's own. It may wait for storage.
    public static <T extends @Nullable Object> Started<T> start(Supplier<T> work) {
        return new Started<>(CompletableFuture.supplyAsync(
                work, cores() == 1 && isBackground() ? Runnable::run : Workers::runBeside));
    }

    private static void runBeside(Runnable task) {
        BooleanSupplier givesWay = GIVES_WAY.orElse(() -> false);
        BESIDE.execute(isBackground() ? () -> inBackground(givesWay, task) : task);
    }

    private static void run(
            int count, int atOnce, boolean takesPart, Consumer<ForkJoinTask<?>> start, IntConsumer task) {
        if (count == 1 || atOnce == 1) {
            for (int i = 0; i < count; i++) {
                task.accept(i);
            }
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
        var helpers = new ArrayList<Helper>();
        for (int i = takesPart ? 1 : 0; i < Math.min(count, atOnce); i++) {
            helpers.add(new Helper(drain));
            start.accept(helpers.getLast().task);
        }
        if (takesPart) {
            drain.run();
        }
        for (Helper helper : helpers) {
            if (!takesPart || !helper.claim()) {
                helper.task.quietlyJoin();
            }
        }
        switch (failure.get()) {
            case RuntimeException e -> throw e;
            case Error e -> throw e;
            case null, default -> {}
        }
    }

    /// Work for another thread, unless its owner claims it back before that begins.
    private static final class Helper {
        private final AtomicBoolean claimed = new AtomicBoolean();
        private final ForkJoinTask<?> task;

        Helper(Runnable work) {
            task = ForkJoinTask.adapt(() -> {
                if (claim()) {
                    work.run();
                }
            });
        }

        boolean claim() {
            return claimed.compareAndSet(false, true);
        }
    }
}
