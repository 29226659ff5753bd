package io.monodon.jobs;

import io.monodon.base.Backoff;
import io.monodon.base.ErrorCode;
import io.monodon.base.Execution;
import io.monodon.base.MemoryBudget;
import io.monodon.base.MonodonException;
import io.monodon.base.Workers;
import io.monodon.db.Timer;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import org.jboss.logging.Logger;
import org.jboss.logging.MDC;
import org.jspecify.annotations.Nullable;

/// Claims jobs and runs them in this process. One thread claims and sends heartbeats, and each job gets its own.
public final class JobRunner {
    private static final Logger LOG = Logger.getLogger(JobRunner.class);
    /// A job uses every core. More slots keep a long one from holding up all others, and the last is never taken by an
    /// automatic job.
    private static final int SLOTS = 3;
    private static final int MERGE_SLOTS = 2;

    private static final Backoff ATTEMPTS = new Backoff(5, Duration.ofSeconds(1), Duration.ofSeconds(8));
    private static final Duration TICK = Duration.ofMillis(500);
    private static final Duration LONGEST_STOP = Duration.ofSeconds(5);

    private static final Timer TIMER = new Timer("job", "Attempts at jobs");

    private final JobQueue queue;
    private final Activity activity;
    private final MemoryBudget budget;
    private final Map<String, JobHandler> handlers;
    private final Map<Claim, Thread> running = new ConcurrentHashMap<>();
    private final Thread dispatcher = Thread.ofPlatform().daemon().name("jobs").unstarted(this::dispatch);
    private volatile boolean stopping;

    public JobRunner(JobQueue queue, Activity activity, MemoryBudget budget, List<JobHandler> handlers) {
        this.activity = activity;
        this.queue = queue;
        this.budget = budget;
        this.handlers = handlers.stream().collect(Collectors.toMap(JobHandler::kind, handler -> handler));
    }

    public void start() {
        activity.beat();
        dispatcher.start();
    }

    /// False once the thread that claims jobs has died.
    public boolean isAlive() {
        return stopping || dispatcher.isAlive();
    }

    /// Stops the running jobs and hands them back, for another replica or the next start.
    public void stop() throws InterruptedException {
        stopping = true;
        queue.wake();
        dispatcher.join(LONGEST_STOP.toMillis());
        running.keySet().forEach(claim -> claim.cancellation().cancel());
        for (Thread thread : running.values()) {
            thread.join(LONGEST_STOP.toMillis());
        }
        try {
            activity.leave();
        } catch (MonodonException e) {
            LOG.warnf("Cleanup will wait a minute for this replica: %s", e.getMessage());
        }
    }

    private void dispatch() {
        boolean healthy = true;
        try {
            for (; !stopping; queue.awaitNews(TICK)) {
                try {
                    activity.beat();
                    running.keySet().forEach(Claim::renew);
                    fillSlots();
                    healthy = true;
                } catch (RuntimeException | OutOfMemoryError e) {
                    if (healthy) {
                        LOG.warnf("Jobs wait for the database: %s", e.getMessage());
                    }
                    healthy = false;
                }
            }
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        }
    }

    private void fillSlots() {
        while (!stopping) {
            List<Job> others = running.keySet().stream()
                    .map(Claim::job)
                    .filter(other -> !Routine.MERGE.is(other))
                    .toList();
            Optional<Job> job = running.size() - others.size() < MERGE_SLOTS ? queue.claimMerge() : Optional.empty();
            if (job.isEmpty() && others.size() < SLOTS) {
                job = queue.claim(others.stream().filter(Job::isAutomatic).count() < SLOTS - 1);
            }
            if (job.isEmpty()) {
                return;
            }
            var claim = new Claim(queue, activity, job.get());
            Thread thread = Thread.ofPlatform()
                    .daemon()
                    .name("job")
                    .unstarted(() -> Workers.inBackground(claim::givesWay, () -> run(claim)));
            running.put(claim, thread);
            thread.start();
        }
    }

    private void run(Claim claim) {
        Job job = claim.job();
        try {
            MDC.put("job_id", job.id().toString());
            Job.Failure failure = TIMER.time(
                            job.kind(),
                            () -> Optional.ofNullable(attempt(claim)),
                            ended -> ended.map(cause -> cause.code().name()).orElse("ok"))
                    .orElse(null);
            // No later heartbeat may extend the lease that is now given up.
            claim.end();
            if (failure == null) {
                queue.finish(job, claim.result());
            } else if (stopping) {
                queue.fail(
                        job,
                        new Job.Failure(ErrorCode.UNAVAILABLE, "The server stopped"),
                        claim.result(),
                        Duration.ZERO);
            } else {
                boolean again = failure.isTransient() && job.attempt() < ATTEMPTS.tries();
                queue.fail(job, failure, claim.result(), again ? ATTEMPTS.pause(job.attempt()) : null);
            }
        } catch (RuntimeException e) {
            LOG.warnf("Job %s will run again when its lease ends: %s", job.id(), e.getMessage());
        } finally {
            claim.end();
            running.remove(claim);
            queue.announceEnd();
        }
    }

    private Job.@Nullable Failure attempt(Claim claim) {
        Job job = claim.job();
        JobHandler handler = handlers.get(job.kind());
        if (handler == null) {
            return new Job.Failure(ErrorCode.UNSUPPORTED, "This server cannot run jobs of the kind " + job.kind());
        }
        if (job.attempt() > ATTEMPTS.tries()) {
            return new Job.Failure(ErrorCode.INTERNAL, "The job was cut short " + ATTEMPTS.tries() + " times");
        }
        try (Execution execution = budget.admit(claim.cancellation())) {
            handler.run(claim, execution);
            return null;
        } catch (RuntimeException | OutOfMemoryError e) {
            Job.Failure failure = Job.Failure.of(job, e);
            if (failure.code() != ErrorCode.CANCELLED) {
                LOG.warnf("Job %s (%s) failed: %s", job.id(), job.kind(), failure.message());
            }
            return failure;
        }
    }
}
