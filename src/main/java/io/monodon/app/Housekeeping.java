package io.monodon.app;

import io.monodon.catalog.Drops;
import io.monodon.db.KeyedRequests;
import io.monodon.db.ScanPage;
import io.monodon.jobs.JobQueue;
import io.monodon.maintenance.Policies;
import jakarta.annotation.PreDestroy;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.jboss.logging.Logger;

/// Clears away what requests have left behind. Every replica does, and none needs to.
@Singleton
final class Housekeeping {
    private static final Logger LOG = Logger.getLogger(Housekeeping.class);
    private static final long PERIOD_MINUTES = 5;

    private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor(
            Thread.ofVirtual().name("housekeeping").factory());
    private final List<Runnable> chores;

    Housekeeping(Drops drops, KeyedRequests keyedRequests, JobQueue jobs, Policies policies) {
        chores = List.of(
                keyedRequests::expire, ScanPage::expire, jobs::expire, policies::scheduleCleanups, drops::resumePurges);
    }

    void start() {
        var _ = timer.scheduleWithFixedDelay(this::run, PERIOD_MINUTES, PERIOD_MINUTES, TimeUnit.MINUTES);
    }

    @PreDestroy
    void stop() {
        timer.shutdown();
    }

    private void run() {
        for (Runnable chore : chores) {
            try {
                chore.run();
            } catch (RuntimeException e) {
                LOG.warn("Housekeeping failed, and will be tried again", e);
            }
        }
    }
}
