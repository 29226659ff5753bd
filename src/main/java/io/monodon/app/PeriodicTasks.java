package io.monodon.app;

import io.monodon.access.ApiKeys;
import io.monodon.access.AuditLog;
import io.monodon.access.SubjectLimits;
import io.monodon.catalog.ByteQuotas;
import io.monodon.catalog.BytesWritten;
import io.monodon.catalog.Committer;
import io.monodon.catalog.Purges;
import io.monodon.catalog.events.EventLog;
import io.monodon.catalog.events.EventSettings;
import io.monodon.db.KeyedRequests;
import io.monodon.db.ScanPage;
import io.monodon.derived.ExportRefreshes;
import io.monodon.jobs.JobQueue;
import io.monodon.maintenance.Policies;
import io.monodon.model.Periods;
import io.monodon.querylog.QueryLog;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.jboss.logging.Logger;

/// Writes the audit log, and clears away what requests have left behind. Every replica does the same.
@Singleton
final class PeriodicTasks {
    private static final Logger LOG = Logger.getLogger(PeriodicTasks.class);
    private static final Duration PERIOD = Duration.ofMinutes(5);
    private static final Duration LEFT_PENDING = Duration.ofSeconds(10);
    private static final Duration COUNTING = Duration.ofSeconds(5);
    private static final Duration MINUTE = Duration.ofMinutes(1);
    private static final Duration SECOND = Duration.ofSeconds(1);

    /// A long purge must not hold up the audit log.
    private final ScheduledExecutorService timer = Executors.newScheduledThreadPool(
            4, Thread.ofVirtual().name("housekeeping").factory());

    private final AuditLog audit;
    private final BytesWritten written;
    private final SubjectLimits limits;
    private final QueryLog queries;
    private final List<Task> tasks;

    PeriodicTasks(
            Committer committer,
            Purges purges,
            KeyedRequests keyedRequests,
            JobQueue jobs,
            Policies policies,
            ExportRefreshes exports,
            EventLog events,
            EventSettings eventSettings,
            AuditLog audit,
            BytesWritten written,
            ApiKeys keys,
            SubjectLimits limits,
            ByteQuotas quotas,
            QueryLog queries,
            Periods periods) {
        this.audit = audit;
        this.written = written;
        this.limits = limits;
        this.queries = queries;
        tasks = List.of(
                new Task(SECOND, audit::flush),
                new Task(COUNTING, written::flush),
                new Task(PERIOD, written::expire),
                new Task(SECOND.multipliedBy(2), limits::refresh),
                new Task(SECOND.multipliedBy(2), quotas::refresh),
                new Task(MINUTE, quotas::recountAll),
                new Task(COUNTING, queries::flush),
                new Task(MINUTE, queries::expire),
                new Task(LEFT_PENDING, committer::finishLeftovers),
                new Task(periods.undrop(), purges::runDue),
                new Task(periods.audit(), audit::expire),
                new Task(eventSettings.retention(), events::expire),
                new Task(PERIOD, keys::expire),
                new Task(PERIOD, keyedRequests::expire),
                new Task(PERIOD, ScanPage::expire),
                new Task(PERIOD, jobs::expire),
                new Task(PERIOD, exports::retry),
                new Task(PERIOD, policies::scheduleCleanups));
    }

    /// @param within how long it may wait; it runs at least every five minutes
    private record Task(Duration within, Runnable work) {
        void run() {
            try {
                work.run();
            } catch (RuntimeException | OutOfMemoryError e) {
                LOG.warnf("Housekeeping failed, and will be tried again: %s", e);
            }
        }
    }

    void start() {
        new Task(SECOND, limits::refresh).run();
        for (Task task : tasks) {
            long seconds = Math.clamp(task.within().toSeconds(), 1, PERIOD.toSeconds());
            var _ = timer.scheduleWithFixedDelay(task::run, seconds, seconds, TimeUnit.SECONDS);
        }
    }

    void stop() {
        timer.shutdown();
        new Task(SECOND, audit::flush).run();
        new Task(COUNTING, written::flush).run();
        new Task(COUNTING, queries::flush).run();
    }
}
