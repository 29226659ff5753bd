package io.monodon.jobs;

import io.monodon.base.Cancellation;
import io.monodon.base.Payer;
import io.monodon.base.Progress;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/// One attempt at a job, while this process holds its lease.
public final class Claim implements Progress {
    private static final long POLL_NANOS = 200_000_000;

    private final JobQueue queue;
    private final Job job;
    private final Activity activity;
    private final Throttle throttle;
    private final Activity.Ticket ticket;
    private final Cancellation cancellation;
    private volatile double progress;
    private volatile boolean committing;
    private volatile @Nullable String result;
    private boolean ended;

    Claim(JobQueue queue, Activity activity, Job job) {
        this.queue = queue;
        this.job = job;
        this.activity = activity;
        ticket = activity.beginJob();
        throttle = new Throttle(activity);
        cancellation = job.isAutomatic() ? Cancellation.pausing(throttle) : Cancellation.withoutDeadline();
        cancellation.chargeTo(new Payer(job.caller().name(), job.entryId()));
    }

    /// Stops giving way to requests, for work whose backlog slows them more than it does itself.
    public void hurry() {
        throttle.waive();
    }

    public Job job() {
        return job;
    }

    public <T> T spec(Class<T> type) {
        return queue.json().read(job.spec(), type);
    }

    Cancellation cancellation() {
        return cancellation;
    }

    /// Notes the share of the work that is done, for the next heartbeat. A job that goes on after a commit can be
    /// cancelled again.
    @Override
    public void report(double share) {
        progress = share;
        committing = false;
    }

    /// Sets what the job has to say. An automatic job that ends well and says nothing is forgotten.
    public void answer(Record said) {
        result = queue.json().write(said);
    }

    @Nullable
    String result() {
        return result;
    }

    /// Fails if the job has been cancelled or claimed again. A later cancellation waits for the next [#report].
    @Override
    public synchronized void beforeCommit() {
        committing = true;
        renew(true);
        cancellation.checkNow();
    }

    /// Waits until the requests and jobs that any replica has begun by now have ended, or for `patience` if that is
    /// shorter. The job must not use any version that it has read before. Returns whether they have ended.
    public boolean awaitEarlierWork(Duration patience) {
        Instant asked = activity.now();
        for (long start = System.nanoTime(); !activity.horizon().isAfter(asked); LockSupport.parkNanos(POLL_NANOS)) {
            cancellation.checkNow();
            ticket.restart();
            if (System.nanoTime() - start > patience.toNanos()) {
                return false;
            }
        }
        return true;
    }

    /// Extends the lease, and stops the work if the job is no longer ours.
    void renew() {
        renew(false);
    }

    private synchronized void renew(boolean beginning) {
        if (!ended && !queue.renew(job, progress, committing, beginning)) {
            cancellation.cancel();
        }
    }

    synchronized void end() {
        ended = true;
        ticket.close();
    }

    boolean givesWay() {
        return job.isAutomatic() && throttle.isDue();
    }
}
