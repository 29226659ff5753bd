package io.monodon.maintenance;

import io.monodon.access.Gatekeeper;
import io.monodon.access.Permit;
import io.monodon.base.Execution;
import io.monodon.jobs.Claim;
import io.monodon.jobs.JobHandler;
import io.monodon.jobs.JobQueue;
import io.monodon.lance.dataset.Dataset;
import io.monodon.lance.dataset.TableCheck;
import io.monodon.lance.table.Branches;
import io.monodon.model.Action;
import io.monodon.tables.lance.LanceTables;
import jakarta.inject.Singleton;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/// Names a table's missing and damaged files, and its last good version.
@Singleton
public final class Check implements JobHandler {
    private final Gatekeeper gatekeeper;
    private final JobQueue queue;
    private final LanceTables tables;
    private final Documents documents;

    Check(Gatekeeper gatekeeper, JobQueue queue, LanceTables tables, Documents documents) {
        this.gatekeeper = gatekeeper;
        this.queue = queue;
        this.tables = tables;
        this.documents = documents;
    }

    record Spec(@Nullable String branch, boolean deep) {}

    /// Returns the job's id. It reads no version, since the newest may be what is damaged.
    public UUID ask(Permit permit, @Nullable String branch, boolean deep) {
        permit.require(Action.READ);
        Dataset dataset = tables.open(permit, branch).dataset();
        String name = dataset.files().branch();
        if (name != null && !dataset.branches().list().containsKey(name)) {
            throw Branches.notFound(name);
        }
        return queue.submit(permit.entry().id(), kind(), documents.write(new Spec(name, deep)), permit.caller());
    }

    @Override
    public String kind() {
        return "check";
    }

    @Override
    public void run(Claim claim, Execution execution) {
        Spec spec = documents.read(claim.job().spec(), Spec.class);
        Permit permit = Jobs.admit(gatekeeper, claim.job(), Action.READ);
        claim.answer(documents.write(
                TableCheck.run(tables.open(permit, spec.branch()).dataset(), spec.deep(), execution)));
    }
}
