package io.monodon.limits;

import io.monodon.access.SubjectLimits;
import io.monodon.base.CoreUse;
import io.monodon.base.ErrorCode;
import io.monodon.model.Caller;
import io.monodon.model.Limits;
import jakarta.annotation.PostConstruct;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// Admits requests within their callers' limits, and has a caller give way to those that ask for less.
///
/// Callers are weighed by how many requests they have recently had open at once. While a lighter one is active, a
/// caller's requests wait in a queue, and start so that they keep to [CoreUse#SHARE] of the cores. While one that is
/// no heavier is active, a busy caller's loops keep to that share too. A caller that is alone has every core.
@Singleton
public final class Turns {
    private static final Duration TICK = Duration.ofMillis(5);

    private final SubjectLimits limits;
    private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor(
            Thread.ofPlatform().name("turns").daemon().factory());
    private final Map<String, CallerLoad> loads = new HashMap<>();
    private final Set<CallerLoad> queueing = new HashSet<>();

    /// How many callers have each [CallerLoad#recentWeight].
    private final int[] weights = new int[Integer.SIZE + 1];

    /// The two lowest weights of active callers.
    private volatile int lightest = Integer.MAX_VALUE;

    private volatile int nextLightest = Integer.MAX_VALUE;
    private boolean ticking;

    Turns(SubjectLimits limits) {
        this.limits = limits;
    }

    @PostConstruct
    void start() {
        var _ = timer.scheduleAtFixedRate(this::nextSecond, 1, 1, TimeUnit.SECONDS);
    }

    /// Fails with `OVERLOADED` if the caller is past one of its limits. This never waits.
    public Turn admit(Caller caller) {
        Limits most = limits.of(caller.name(), Objects.requireNonNullElse(caller.groups(), List.of()));
        Long atOnce = most.concurrentRequests();
        Long rate = most.requestsPerSecond();
        String passed;
        synchronized (this) {
            CallerLoad load = loads.computeIfAbsent(caller.name(), _ -> new CallerLoad());
            if (atOnce != null && load.open >= atOnce) {
                passed = atOnce + " requests at once (concurrent_requests)";
            } else if (rate != null && !load.rate.take(1, rate, System.nanoTime())) {
                passed = rate + " requests a second (requests_per_second)";
            } else {
                reweigh(load, load::arrive);
                return new Turn(load);
            }
        }
        throw ErrorCode.OVERLOADED.error(caller.name() + " may send " + passed + "; try again shortly");
    }

    private void reweigh(CallerLoad load, Runnable change) {
        int before = load.recentWeight();
        change.run();
        if (load.recentWeight() != before) {
            weights[before]--;
            weights[load.recentWeight()]++;
            int first = lightestFrom(1);
            nextLightest = first == Integer.MAX_VALUE || weights[first] > 1 ? first : lightestFrom(first + 1);
            lightest = first;
        }
    }

    private int lightestFrom(int weight) {
        return IntStream.range(weight, weights.length)
                .filter(each -> weights[each] > 0)
                .findFirst()
                .orElse(Integer.MAX_VALUE);
    }

    private int lightestOther(CallerLoad load) {
        return load.recentWeight() == lightest ? nextLightest : lightest;
    }

    private synchronized void nextSecond() {
        loads.values().forEach(load -> reweigh(load, load::nextSecond));
        loads.values().removeIf(load -> load.weight() == 0);
    }

    private void dispatch(CallerLoad load) {
        load.dispatch(lightestOther(load) < load.weight(), System.nanoTime());
        if (!load.waiting.isEmpty() && queueing.add(load) && !ticking) {
            scheduleTick();
        }
    }

    private void scheduleTick() {
        ticking = true;
        var _ = timer.schedule(this::tick, TICK.toNanos(), TimeUnit.NANOSECONDS);
    }

    private synchronized void tick() {
        for (CallerLoad load : List.copyOf(queueing)) {
            load.adjust();
            dispatch(load);
        }
        queueing.removeIf(load -> load.waiting.isEmpty());
        ticking = false;
        if (!queueing.isEmpty()) {
            scheduleTick();
        }
    }

    /// One request, from its admission until [#end].
    public final class Turn {
        private final CallerLoad load;
        private final long admitted = System.nanoTime();

        private final CompletableFuture<Boolean> started = new CompletableFuture<>();

        private @Nullable CoreUse use;
        private long startTime;
        private boolean ended;

        private Turn(CallerLoad load) {
            this.load = load;
        }

        /// Waits until the request may run on this thread, which serves no other. False if it ends in the queue.
        public boolean await() {
            CoreUse begun = CoreUse.begin(() -> load.isBusy() && lightestOther(load) <= load.weight());
            synchronized (Turns.this) {
                if (ended) {
                    return true;
                }
                use = begun;
                load.waiting.add(this);
                dispatch(load);
            }
            return started.join();
        }

        void start(long now) {
            startTime = now;
            started.complete(true);
        }

        /// How long it has been running.
        long age(long now) {
            return now - startTime;
        }

        boolean isComputing() {
            return use != null && use.isComputing();
        }

        /// It may be called again.
        public void end() {
            synchronized (Turns.this) {
                if (!ended) {
                    ended = true;
                    long now = System.nanoTime();
                    load.leave(this, now - admitted, now);
                    started.complete(false);
                    dispatch(load);
                }
            }
        }
    }
}
