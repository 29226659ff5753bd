package io.monodon.maintenance;

import io.monodon.access.Gatekeeper;
import io.monodon.access.Permit;
import io.monodon.base.ErrorCode;
import io.monodon.base.Execution;
import io.monodon.jobs.Claim;
import io.monodon.jobs.Job;
import io.monodon.jobs.JobHandler;
import io.monodon.lance.dataset.Dataset;
import io.monodon.lance.dataset.Indexes;
import io.monodon.model.Action;
import io.monodon.tables.lance.IndexJob;
import io.monodon.tables.lance.LanceTables;

/// What the jobs on indexes share: opening the table as the job's caller, and fencing the commit.
abstract class IndexHandler implements JobHandler {
    private final Gatekeeper gatekeeper;
    private final LanceTables tables;

    IndexHandler(Gatekeeper gatekeeper, LanceTables tables) {
        this.gatekeeper = gatekeeper;
        this.tables = tables;
    }

    abstract void run(Dataset dataset, IndexJob spec, Execution execution, Indexes.Watcher watcher);

    @Override
    public final void run(Claim claim, Execution execution) {
        Job job = claim.job();
        IndexJob spec = IndexJob.of(job);
        Permit permit = gatekeeper
                .admit(job.caller(), Action.WRITE, job.entryId())
                .orElseThrow(() -> ErrorCode.TABLE_NOT_FOUND.error("The table has been dropped"));
        run(tables.open(permit, spec.branch()).dataset(), spec, execution, new Indexes.Watcher() {
            @Override
            public void progress(double share) {
                claim.report(share);
            }

            @Override
            public void beforeCommit() {
                claim.beginCommit();
            }
        });
    }
}
