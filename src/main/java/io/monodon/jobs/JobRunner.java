package io.monodon.jobs;

import io.monodon.base.ErrorCode;
import io.monodon.base.Execution;
import io.monodon.base.MemoryBudget;
import io.monodon.base.MonodonException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import org.apache.arrow.memory.OutOfMemoryException;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/// Claims jobs and runs them in this process. One thread claims and sends heartbeats, and each job gets its own.
public final class JobRunner {
    private static final Logger LOG = Logger.getLogger(JobRunner.class);
    /// A job uses every core. The second slot keeps a long build from holding up all others.
    private static final int SLOTS = 2;
    private static final int MOST_ATTEMPTS = 5;
    private static final Duration TICK = Duration.ofMillis(500);
    private static final Duration LONGEST_STOP = Duration.ofSeconds(5);

    private final JobQueue queue;
    private final MemoryBudget budget;
    private final Map<String, JobHandler> handlers;
    private final Map<Claim, Thread> running = new ConcurrentHashMap<>();
    private final Thread dispatcher = Thread.ofPlatform().daemon().name("jobs").unstarted(this::dispatch);
    private volatile boolean stopping;

    public JobRunner(JobQueue queue, MemoryBudget budget, List<JobHandler> handlers) {
        this.queue = queue;
        this.budget = budget;
        this.handlers = handlers.stream().collect(Collectors.toMap(JobHandler::kind, handler -> handler));
    }

    public void start() {
        dispatcher.start();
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
    }

    private void dispatch() {
        boolean healthy = true;
        try {
            for (; !stopping; queue.awaitNews(TICK)) {
                try {
                    running.keySet().forEach(claim -> claim.renew(false));
                    fillSlots();
                    healthy = true;
                } catch (RuntimeException e) {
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
        while (running.size() < SLOTS && !stopping) {
            Optional<Job> job = queue.claim();
            if (job.isEmpty()) {
                return;
            }
            var claim = new Claim(queue, job.get());
            Thread thread = Thread.ofPlatform().daemon().name("job").unstarted(() -> run(claim));
            running.put(claim, thread);
            thread.start();
        }
    }

    private void run(Claim claim) {
        Job job = claim.job();
        try {
            Job.Failure failure = attempt(claim);
            // No later heartbeat may extend the lease that is now given up.
            claim.end();
            if (failure == null) {
                queue.finish(job);
            } else if (stopping) {
                queue.fail(job, new Job.Failure(ErrorCode.UNAVAILABLE, "The server stopped"), Duration.ZERO);
            } else {
                boolean again = failure.isTransient() && job.attempt() < MOST_ATTEMPTS;
                queue.fail(job, failure, again ? TICK.multipliedBy(1L << job.attempt()) : null);
            }
        } catch (RuntimeException e) {
            LOG.warnf("Job %s will run again when its lease ends: %s", job.id(), e.getMessage());
        } finally {
            running.remove(claim);
            queue.wake();
        }
    }

    private Job.@Nullable Failure attempt(Claim claim) {
        Job job = claim.job();
        JobHandler handler = handlers.get(job.kind());
        if (handler == null) {
            return new Job.Failure(ErrorCode.UNSUPPORTED, "This server cannot run jobs of the kind " + job.kind());
        }
        if (job.attempt() > MOST_ATTEMPTS) {
            return new Job.Failure(ErrorCode.INTERNAL, "The job was cut short " + MOST_ATTEMPTS + " times");
        }
        try (Execution execution = budget.admit(claim.cancellation())) {
            handler.run(claim, execution);
            return null;
        } catch (MonodonException e) {
            if (e.code() != ErrorCode.CANCELLED) {
                LOG.warnf("Job %s (%s) failed: %s", job.id(), job.kind(), e.getMessage());
            }
            return new Job.Failure(e.code(), String.valueOf(e.getMessage()));
        } catch (OutOfMemoryException | OutOfMemoryError e) {
            LOG.warnf("Job %s (%s) ran out of memory: %s", job.id(), job.kind(), e.getMessage());
            return new Job.Failure(ErrorCode.OVERLOADED, "The server's memory cannot hold this job now");
        } catch (RuntimeException e) {
            LOG.errorf(e, "Job %s (%s) failed", job.id(), job.kind());
            return new Job.Failure(ErrorCode.INTERNAL, "The job failed; the server's log has the cause");
        }
    }
}
