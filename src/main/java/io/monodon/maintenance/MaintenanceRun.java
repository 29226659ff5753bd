package io.monodon.maintenance;

import io.monodon.access.Permit;
import io.monodon.base.Execution;
import io.monodon.jobs.Claim;
import java.time.Duration;
import java.time.Instant;

/// One maintenance job at work on one table.
record MaintenanceRun(Permit permit, MaintenanceSpec spec, Policy.Effective policy, Claim claim, Execution execution) {
    private static final Duration PATIENCE = Duration.ofSeconds(10);

    boolean isAsked() {
        return spec.routine() == null;
    }

    /// When a version must have been replaced to expire now.
    Instant expiry() {
        return Instant.now().minus(policy.keepFor());
    }

    /// Gives earlier work a short while to end, so that files which were just freed can be deleted.
    void awaitFreed(long files, Counts counts) {
        if (files > 0 && !claim.awaitEarlierWork(PATIENCE)) {
            counts.add("files_waiting", files);
        }
    }

    Instant orphansBefore() {
        return Instant.now().minus(policy.orphanAge());
    }
}
