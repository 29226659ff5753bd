package io.monodon.jobs;

import io.monodon.base.Cancellation;

/// One attempt at a job, while this process holds its lease.
public final class Claim {
    private final JobQueue queue;
    private final Job job;
    private final Cancellation cancellation = Cancellation.withoutDeadline();
    private volatile double progress;
    private boolean ended;

    Claim(JobQueue queue, Job job) {
        this.queue = queue;
        this.job = job;
    }

    public Job job() {
        return job;
    }

    Cancellation cancellation() {
        return cancellation;
    }

    /// Notes the share of the work that is done, for the next heartbeat.
    public void report(double share) {
        progress = share;
    }

    /// Fails if the job has been cancelled or claimed again. Afterwards it cannot be cancelled.
    public void beginCommit() {
        renew(true);
        cancellation.check();
    }

    /// Extends the lease, and stops the work if the job is no longer ours.
    synchronized void renew(boolean committing) {
        if (!ended && !queue.renew(job, progress, committing)) {
            cancellation.cancel();
        }
    }

    synchronized void end() {
        ended = true;
    }
}
