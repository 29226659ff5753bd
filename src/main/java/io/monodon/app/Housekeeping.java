package io.monodon.app;

import io.monodon.access.ApiKeys;
import io.monodon.access.AuditLog;
import io.monodon.catalog.BytesWritten;
import io.monodon.catalog.Committer;
import io.monodon.catalog.Purges;
import io.monodon.db.KeyedRequests;
import io.monodon.db.ScanPage;
import io.monodon.jobs.JobQueue;
import io.monodon.maintenance.Policies;
import io.monodon.model.Periods;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.jboss.logging.Logger;

/// Writes the audit log, and clears away what requests have left behind. Every replica does the same.
@Singleton
final class Housekeeping {
    private static final Logger LOG = Logger.getLogger(Housekeeping.class);
    private static final Duration PERIOD = Duration.ofMinutes(5);
    private static final Duration LEFT_PENDING = Duration.ofSeconds(10);
    private static final Duration COUNTING = Duration.ofSeconds(5);
    private static final Duration SECOND = Duration.ofSeconds(1);

    /// A long purge must not hold up the audit log.
    private final ScheduledExecutorService timer = Executors.newScheduledThreadPool(
            3, Thread.ofVirtual().name("housekeeping").factory());

    private final AuditLog audit;
    private final BytesWritten written;
    private final List<Chore> chores;

    Housekeeping(
            Committer committer,
            Purges purges,
            KeyedRequests keyedRequests,
            JobQueue jobs,
            Policies policies,
            AuditLog audit,
            BytesWritten written,
            ApiKeys keys,
            Periods periods) {
        this.audit = audit;
        this.written = written;
        chores = List.of(
                new Chore(SECOND, audit::flush),
                new Chore(COUNTING, written::flush),
                new Chore(PERIOD, written::expire),
                new Chore(LEFT_PENDING, committer::finishLeftovers),
                new Chore(periods.undrop(), purges::runDue),
                new Chore(periods.audit(), audit::expire),
                new Chore(PERIOD, keys::expire),
                new Chore(PERIOD, keyedRequests::expire),
                new Chore(PERIOD, ScanPage::expire),
                new Chore(PERIOD, jobs::expire),
                new Chore(PERIOD, policies::scheduleCleanups));
    }

    /// @param within how long it may wait; it runs at least every five minutes
    private record Chore(Duration within, Runnable work) {
        void run() {
            try {
                work.run();
            } catch (RuntimeException | OutOfMemoryError e) {
                LOG.warnf("Housekeeping failed, and will be tried again: %s", e);
            }
        }
    }

    void start() {
        for (Chore chore : chores) {
            long seconds = Math.clamp(chore.within().toSeconds(), 1, PERIOD.toSeconds());
            var _ = timer.scheduleWithFixedDelay(chore::run, seconds, seconds, TimeUnit.SECONDS);
        }
    }

    void stop() {
        timer.shutdown();
        new Chore(SECOND, audit::flush).run();
        new Chore(COUNTING, written::flush).run();
    }
}
