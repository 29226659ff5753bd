package io.monodon.maintenance;

import io.monodon.access.Gatekeeper;
import io.monodon.access.Permit;
import io.monodon.base.Execution;
import io.monodon.jobs.Claim;
import io.monodon.jobs.JobHandler;
import io.monodon.lance.dataset.Indexes;
import io.monodon.model.Action;
import io.monodon.tables.lance.IndexJob;
import io.monodon.tables.lance.LanceTables;
import jakarta.inject.Singleton;

/// Builds an index that a caller has asked for, with that caller's rights.
@Singleton
final class BuildIndex implements JobHandler {
    private final Gatekeeper gatekeeper;
    private final LanceTables tables;

    BuildIndex(Gatekeeper gatekeeper, LanceTables tables) {
        this.gatekeeper = gatekeeper;
        this.tables = tables;
    }

    @Override
    public String kind() {
        return IndexJob.CREATE;
    }

    @Override
    public void run(Claim claim, Execution execution) {
        IndexJob spec = IndexJob.of(claim.job());
        Permit permit = Jobs.admit(gatekeeper, claim.job(), Action.WRITE);
        Indexes.create(tables.open(permit, spec.branch()).dataset(), spec.request(), execution, Progress.of(claim));
    }
}
