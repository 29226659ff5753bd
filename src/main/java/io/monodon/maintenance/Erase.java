package io.monodon.maintenance;

import io.monodon.access.AuditLog;
import io.monodon.access.Gatekeeper;
import io.monodon.access.Permit;
import io.monodon.base.ErrorCode;
import io.monodon.base.Execution;
import io.monodon.base.MonodonException;
import io.monodon.catalog.ByteQuotas;
import io.monodon.catalog.DeletionHold;
import io.monodon.catalog.FreedFiles;
import io.monodon.catalog.ReleaseTags;
import io.monodon.derive.source.IcebergVersion;
import io.monodon.derive.source.LanceVersion;
import io.monodon.derived.Derivatives;
import io.monodon.jobs.Claim;
import io.monodon.jobs.Job;
import io.monodon.jobs.JobHandler;
import io.monodon.jobs.JobQueue;
import io.monodon.lance.query.SystemColumns;
import io.monodon.lance.table.Snapshot;
import io.monodon.model.Action;
import io.monodon.model.Kind;
import io.monodon.tables.iceberg.IcebergTable;
import io.monodon.tables.iceberg.IcebergTables;
import io.monodon.tables.lance.LanceTables;
import io.monodon.tables.lance.OpenTable;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.time.Instant;
import java.util.Set;
import java.util.UUID;
import org.apache.iceberg.SnapshotRef;
import org.jspecify.annotations.Nullable;

/// Removes the rows that match a filter from the files of a table and of all that was made from it, and reports what
/// still holds them.
@Singleton
public record Erase(
        Gatekeeper gatekeeper,
        AuditLog audit,
        JobQueue queue,
        LanceTables tables,
        LanceCleanup cleanup,
        Policies policies,
        DeletionHold hold,
        IcebergTables iceberg,
        IcebergCleanup icebergCleanup,
        FreedFiles freedFiles,
        ReleaseTags releases,
        Derivatives derivatives)
        implements JobHandler {
    static final String KIND = "erase";

    /// @param secret the filter, which may name the very thing to be forgotten
    record Spec(String secret, @Nullable String branch, boolean dryRun) {}

    /// Checks the filter and returns the job's id.
    public UUID ask(Permit permit, @Nullable String branch, String filter, boolean dryRun) {
        permit.require(Action.WRITE);
        Maintenance.checkTable(permit);
        String own = null;
        if (permit.entry().kind() == Kind.LANCE_TABLE) {
            Snapshot latest = tables.open(permit, branch).dataset().latest();
            latest.manifest().checkWritable();
            if (new LanceVersion(latest).columnsOf(filter).contains(SystemColumns.ROW_OFFSET)) {
                throw ErrorCode.INVALID_INPUT.error(
                        "Each deletion gives _rowoffset to other rows, so erase by a key or by _rowid");
            }
            own = latest.files().branch();
        } else if (branch == null || branch.equals(SnapshotRef.MAIN_BRANCH)) {
            IcebergTable table = iceberg.open(permit);
            var _ = new IcebergVersion(table.table(), table.folderLocations(), null).columnsOf(filter);
        } else {
            throw ErrorCode.INVALID_INPUT.error(
                    "An Iceberg table is erased in its main branch; delete any other that has the rows");
        }
        if (!dryRun) {
            hold.check();
        }
        return queue.submit(permit.entry().id(), kind(), new Spec(filter, own, dryRun), permit.caller());
    }

    @Override
    public String kind() {
        return KIND;
    }

    @Override
    public void run(Claim claim, Execution execution) {
        Spec spec = claim.spec(Spec.class);
        Permit permit = Jobs.admit(gatekeeper, claim.job(), Action.WRITE);
        if (!spec.dryRun()) {
            hold.check();
        }
        ErasureWalk.Report report;
        try {
            var walk = new ErasureWalk(spec, this, gatekeeper, derivatives, cleanup, claim, execution);
            report = ByteQuotas.waived(() -> walk.run(permit));
        } catch (RuntimeException e) {
            // The job keeps its failure, and one of the filter may quote that or a row.
            throw MonodonException.unwrap(e) instanceof MonodonException known
                            && known.code() == ErrorCode.INVALID_INPUT
                    ? known.code().error("The filter fails on some row; a search with it shows why")
                    : MonodonException.unwrap(e);
        }
        claim.answer(report);
        if (!spec.dryRun() && !report.blockers().isEmpty()) {
            throw ErrorCode.INVALID_STATE.error("The rows are deleted, but may still be held by "
                    + String.join(", ", report.blockers()) + ". Remove those or erase in them, and erase again");
        }
    }

    /// @param named whether it is the table that the erasure was asked for. Of any other, the main branch is opened
    Erasable open(Permit permit, Spec spec, boolean named, Execution execution) {
        if (permit.entry().kind() == Kind.ICEBERG_TABLE) {
            return new IcebergErasure(permit, iceberg.open(permit), icebergCleanup, freedFiles, execution);
        }
        Duration orphanAge = policies.inherited(permit).orDefaults(true).orphanAge();
        Instant orphansBefore = Instant.now().minus(orphanAge);
        OpenTable table = tables.open(permit, named ? spec.branch() : null);
        return new LanceErasure(table, spec.secret(), named, cleanup, orphansBefore, execution);
    }

    void noteErased(Permit table, Job job) {
        audit.record(table.caller(), "erase", table.name(), "job " + job.id());
    }

    Set<String> releasesOf(Permit permit) {
        return releases.of(permit).keySet();
    }
}
