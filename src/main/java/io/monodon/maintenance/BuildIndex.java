package io.monodon.maintenance;

import io.monodon.access.Gatekeeper;
import io.monodon.access.Permit;
import io.monodon.base.Execution;
import io.monodon.jobs.Claim;
import io.monodon.jobs.FragmentHolds;
import io.monodon.jobs.JobHandler;
import io.monodon.lance.dataset.Dataset;
import io.monodon.lance.dataset.indexing.Indexes;
import io.monodon.model.Action;
import io.monodon.tables.lance.IndexJob;
import io.monodon.tables.lance.LanceTables;
import jakarta.inject.Singleton;

/// Builds an index that a caller has asked for, with that caller's rights.
@Singleton
record BuildIndex(Gatekeeper gatekeeper, LanceTables tables, FragmentHolds holds) implements JobHandler {
    @Override
    public String kind() {
        return IndexJob.CREATE;
    }

    @Override
    public void run(Claim claim, Execution execution) {
        IndexJob spec = IndexJob.of(claim.job());
        Permit permit = Jobs.admit(gatekeeper, claim.job(), Action.WRITE);
        Dataset dataset = tables.open(permit, spec.branch()).dataset();
        // The index would cover none of the rows that a compaction moved meanwhile.
        try (FragmentHolds.Hold hold = holds.open(claim, dataset, execution.cancellation())) {
            hold.awaitReading();
            Indexes.create(dataset, spec.request(), execution, claim);
        }
    }
}
