package io.monodon.base;

import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import java.util.function.IntConsumer;
import java.util.function.ObjIntConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// Runs work side by side, by one rule: the caller and some helpers take a loop's tasks in turn, and the caller then
/// waits for the tasks that have begun. So short work never waits for a helper to wake, and loops can be nested.
///
/// A caller of the wrong kind for the work leaves its place to a helper. A virtual thread does so after a millisecond
/// of computing, which would hold up other requests.
public final class Workers {
    public static final int COUNT = Runtime.getRuntime().availableProcessors();

    private static final long VIRTUAL_TURN_NANOS = 1_000_000;
    private static final long ENDLESS = Long.MAX_VALUE;

    private static final Executor QUERIES = new ForkJoinPool(COUNT);

    /// Background work has helpers of its own, so that a query never waits behind one of its long tasks.
    private static final Executor BACKGROUND = new ForkJoinPool(COUNT);

    private static final Executor OWN_THREAD = Executors.newCachedThreadPool(
            Thread.ofPlatform().name("worker").daemon().factory());

    /// Bound in background work, to whether that should give way to requests just now.
    private static final ScopedValue<BooleanSupplier> GIVES_WAY = ScopedValue.newInstance();

    private Workers() {}

    /// Runs work whose tasks may be long, on a platform thread, and waits for it. While it `givesWay`, its loops take
    /// half the cores.
    public static void inBackground(BooleanSupplier givesWay, Runnable work) {
        Executor thread = Thread.currentThread().isVirtual() ? OWN_THREAD : Runnable::run;
        new Started<>(CompletableFuture.runAsync(
                        () -> ScopedValue.where(GIVES_WAY, givesWay).run(work), thread))
                .join();
    }

    public static boolean isBackground() {
        return GIVES_WAY.isBound();
    }

    private static int cores() {
        if (isBackground()) {
            return GIVES_WAY.get().getAsBoolean() ? Math.max(1, COUNT / 2) : COUNT;
        }
        return CoreUse.givesWay() ? CoreUse.SHARE : COUNT;
    }

    /// Runs tasks `0` to `count - 1` on all cores. Once one fails no more start, and its exception is thrown only
    /// after the running ones have ended, so the caller can then free what they used.
    public static void forEach(int count, IntConsumer task) {
        forEach(count, Collections.nCopies(COUNT, task), IntConsumer::accept);
    }

    /// The same on at most one thread for each of the `states`, which serves all the tasks of that thread.
    public static <S> void forEach(int count, List<S> states, ObjIntConsumer<S> task) {
        boolean virtual = Thread.currentThread().isVirtual();
        int atOnce = Math.min(states.size(), cores());
        Task each = (thread, number) -> task.accept(states.get(thread), number);
        // A request that keeps to one core must still leave the threads that carry the others.
        if (count <= 1 || (atOnce == 1 && !(virtual && states.size() > 1))) {
            runAlone(count, each);
        } else {
            Executor helpers = inheriting(isBackground() ? BACKGROUND : QUERIES);
            CoreUse.computing(() -> run(count, atOnce, helpers, virtual ? VIRTUAL_TURN_NANOS : ENDLESS, each));
        }
    }

    /// The same for tasks that wait for storage or a service, up to `atOnce` of them. The helpers are virtual threads,
    /// to which the caller leaves its place at once.
    public static void forEach(int count, int atOnce, IntConsumer task) {
        Task each = (_, number) -> task.accept(number);
        if (count <= 1 || atOnce == 1) {
            runAlone(count, each);
        } else {
            run(count, atOnce, Thread::startVirtualThread, 0, each);
        }
    }

    /// Begins work on a thread of its own, where it may both compute and wait.
    public static <T extends @Nullable Object> Started<T> start(Supplier<T> work) {
        return new Started<>(CompletableFuture.supplyAsync(
                work, cores() == 1 && isBackground() ? Runnable::run : inheriting(OWN_THREAD)));
    }

    /// Threads that are in the background if this one is, and otherwise work for its request.
    private static Executor inheriting(Executor threads) {
        if (!isBackground()) {
            return CoreUse.inheriting(threads);
        }
        ScopedValue.Carrier background = ScopedValue.where(GIVES_WAY, GIVES_WAY.get());
        return work -> threads.execute(() -> background.run(work));
    }

    @SuppressWarnings(
            "ThreadPriorityCheck") // Nothing takes a virtual thread off its carrier unless it yields or waits.
    private static void run(int count, int atOnce, Executor helpers, long turnNanos, Task task) {

        var loop = new Loop(count, task);
        for (int thread = 1; thread < Math.min(count, atOnce); thread++) {
            helpers.execute(loop.helper(thread));
        }
        if (!loop.work(0, turnNanos)) {
            if (loop.hasTasks()) {
                helpers.execute(loop.helper(0));
            } else {
                Thread.yield();
            }
        }
        loop.join();
    }

    private static void runAlone(int count, Task task) {
        for (int number = 0; number < count; number++) {
            task.run(0, number);
        }
    }

    private interface Task {
        void run(int thread, int number);
    }

    private static final class Loop {
        private final int count;
        private final AtomicInteger next = new AtomicInteger();
        private final AtomicInteger ended = new AtomicInteger();
        private final AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();
        private final CompletableFuture<Integer> outcome = new CompletableFuture<>();

        /// Dropped at the end, since a helper that is still queued would keep all that it refers to.
        private Task task;

        Loop(int count, Task task) {
            this.count = count;
            this.task = task;
        }

        Runnable helper(int thread) {
            return () -> work(thread, ENDLESS);
        }

        boolean hasTasks() {
            return next.get() < count;
        }

        /// Runs tasks until none is left. Returns false if the time ran out first.
        boolean work(int thread, long nanos) {
            long began = System.nanoTime();
            int taken = 0;
            try {
                while (nanos == ENDLESS || System.nanoTime() - began < nanos) {
                    int number = next.getAndIncrement();
                    if (number >= count) {
                        return true;
                    }
                    taken++;
                    task.run(thread, number);
                }
                return false;
            } catch (Throwable e) {
                failure.compareAndSet(null, e);
                taken += Math.max(0, count - next.getAndSet(count));
                return true;
            } finally {
                if (ended.addAndGet(taken) == count) {
                    outcome.complete(count);
                }
            }
        }

        void join() {
            outcome.join();
            task = (_, _) -> {};
            switch (failure.get()) {
                case null -> {}
                case RuntimeException e -> throw e;
                case Error e -> throw e;
                case Throwable e -> throw new IllegalStateException(e);
            }
        }
    }
}
