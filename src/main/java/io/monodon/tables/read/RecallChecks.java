package io.monodon.tables.read;

import io.monodon.base.Cancellation;
import io.monodon.base.Execution;
import io.monodon.base.MemoryBudget;
import io.monodon.base.Workers;
import io.monodon.lance.query.RecallSample;
import io.prometheus.metrics.core.metrics.Histogram;
import jakarta.annotation.PreDestroy;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/// Repeats some of the live vector searches exactly, one at a time and in the background. A search that comes while it
/// works or rests is passed over, so nothing is queued, and a query is held only for its own check.
@Singleton
final class RecallChecks implements Consumer<RecallSample> {
    private static final Logger LOG = Logger.getLogger(RecallChecks.class);

    /// Checks run for one part in this many of the time, on half the cores.
    private static final int TIME_SHARE = 50;

    /// One index gets no more than one in this many of the turns that its checks' length allows, so that a large one
    /// leaves some to others.
    private static final int INDEX_SHARE = 2;

    private static final Duration STEADY_REST = Duration.ofSeconds(5);
    private static final Duration LONGEST_CHECK = Duration.ofMinutes(1);

    private final Histogram recalls = Histogram.builder()
            .name("monodon_search_recall")
            .help("The recall@10 of the default vector searches that were checked against exact ones")
            .classicOnly()
            .classicUpperBounds(0.5, 0.8, 0.9)
            .withoutExemplars()
            .register();

    private final ExecutorService thread = Executors.newSingleThreadExecutor(
            Thread.ofPlatform().name("recall").daemon().factory());
    private final MemoryBudget budget;
    private @Nullable Cancellation running;
    private long dueNanos = System.nanoTime();

    RecallChecks(MemoryBudget budget) {
        this.budget = budget;
    }

    @Override
    public synchronized void accept(RecallSample sample) {
        if (running == null && System.nanoTime() - dueNanos >= 0 && !thread.isShutdown()) {
            Cancellation cancellation = Cancellation.after(LONGEST_CHECK);
            running = cancellation;
            thread.execute(() -> Workers.inBackground(() -> true, () -> check(sample, cancellation)));
        }
    }

    private void check(RecallSample sample, Cancellation cancellation) {
        long started = System.nanoTime();
        try (Execution execution = budget.admit(cancellation)) {
            sample.check(execution).ifPresent(recalls::observe);
        } catch (RuntimeException e) {
            // The table may be gone by now, or the memory needed by requests.
            LOG.debugf("A search's recall was not checked: %s", e);
        } finally {
            long rest = (TIME_SHARE - 1) * (System.nanoTime() - started);
            sample.index().rest(Math.max(INDEX_SHARE * rest, sample.index().isSteady() ? STEADY_REST.toNanos() : 0));
            synchronized (this) {
                dueNanos = System.nanoTime() + rest;
                running = null;
            }
        }
    }

    @PreDestroy
    void stop() {
        synchronized (this) {
            thread.shutdown();
            if (running != null) {
                running.cancel();
            }
        }
        thread.close();
    }
}
