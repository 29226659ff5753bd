package io.monodon.maintenance;

import io.monodon.access.Gatekeeper;
import io.monodon.access.Permit;
import io.monodon.base.Execution;
import io.monodon.jobs.Claim;
import io.monodon.jobs.JobHandler;
import io.monodon.jobs.JobQueue;
import io.monodon.lance.dataset.Dataset;
import io.monodon.lance.dataset.cleanup.TableCheck;
import io.monodon.lance.table.commit.Branches;
import io.monodon.model.Action;
import io.monodon.model.Kind;
import io.monodon.tables.iceberg.IcebergTables;
import io.monodon.tables.lance.LanceTables;
import jakarta.inject.Singleton;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/// Names a table's missing and damaged files, and its last good version.
@Singleton
public record Check(Gatekeeper gatekeeper, JobQueue queue, LanceTables tables, IcebergTables iceberg)
        implements JobHandler {
    record Spec(@Nullable String branch, boolean deep) {}

    /// Returns the job's id. It reads no version, since the newest may be what is damaged.
    public UUID ask(Permit permit, @Nullable String branch, boolean deep) {
        permit.require(Action.READ);
        Maintenance.checkTable(permit);
        if (isIceberg(permit)) {
            var _ = iceberg.open(permit).head(branch);
        } else {
            Dataset dataset = tables.open(permit, branch).dataset();
            String name = dataset.files().branch();
            if (name != null && !dataset.branches().list().containsKey(name)) {
                throw Branches.notFound(name);
            }
        }
        return queue.submit(permit.entry().id(), kind(), new Spec(branch, deep), permit.caller());
    }

    private static boolean isIceberg(Permit permit) {
        return permit.entry().kind() == Kind.ICEBERG_TABLE;
    }

    @Override
    public String kind() {
        return "check";
    }

    @Override
    public void run(Claim claim, Execution execution) {
        Spec spec = claim.spec(Spec.class);
        Permit permit = Jobs.admit(gatekeeper, claim.job(), Action.READ);
        claim.answer(
                isIceberg(permit)
                        ? new IcebergCheck(iceberg.open(permit), spec.deep(), execution.cancellation())
                                .run(spec.branch())
                        : TableCheck.run(tables.open(permit, spec.branch()).dataset(), spec.deep(), execution));
    }
}
