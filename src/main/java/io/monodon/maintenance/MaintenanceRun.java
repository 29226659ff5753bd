package io.monodon.maintenance;

import io.monodon.access.Permit;
import io.monodon.base.Execution;
import io.monodon.jobs.Claim;
import java.time.Instant;

/// One maintenance job at work on one table.
record MaintenanceRun(Permit permit, MaintenanceSpec spec, Policy.Effective policy, Claim claim, Execution execution) {
    boolean isAsked() {
        return spec.routine() == null;
    }

    /// When a version must have been replaced to expire now.
    Instant expiry() {
        return Instant.now().minus(policy.keepFor());
    }

    Instant orphansBefore() {
        return Instant.now().minus(policy.orphanAge());
    }
}
