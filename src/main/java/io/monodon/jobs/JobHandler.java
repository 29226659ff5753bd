package io.monodon.jobs;

import io.monodon.base.Execution;

/// Does the jobs of one kind. A job may run again after a crash, even one that had already committed.
public interface JobHandler {
    String kind();

    void run(Claim claim, Execution execution);
}
