package io.monodon.changes;

import static java.util.Objects.requireNonNull;

import io.monodon.access.Gatekeeper;
import io.monodon.access.Permit;
import io.monodon.base.ErrorCode;
import io.monodon.base.Execution;
import io.monodon.base.Progress;
import io.monodon.db.ViewDefinition;
import io.monodon.derive.merge.LanceMerge;
import io.monodon.derive.merge.MergeOptions;
import io.monodon.derive.merge.MergeReport;
import io.monodon.jobs.Claim;
import io.monodon.jobs.Job;
import io.monodon.jobs.JobHandler;
import io.monodon.jobs.JobQueue;
import io.monodon.lance.dataset.Dataset;
import io.monodon.model.Action;
import io.monodon.model.Caller;
import io.monodon.model.Kind;
import io.monodon.model.Name;
import io.monodon.tables.iceberg.IcebergTable;
import io.monodon.tables.iceberg.IcebergTables;
import io.monodon.tables.iceberg.edit.IcebergMerge;
import io.monodon.tables.lance.LanceTables;
import io.monodon.tables.lance.OpenTable;
import io.monodon.tables.lance.Pin;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import org.apache.iceberg.util.SnapshotUtil;
import org.jspecify.annotations.Nullable;

/// Merges branches into main. That reads and writes the table, so the caller must be allowed both.
@Singleton
public record Merges(Gatekeeper gatekeeper, LanceTables lance, IcebergTables iceberg, MergeChecks checks, JobQueue jobs)
        implements JobHandler {
    public static final String KIND = "merge";

    /// @param version of the branch; null for its newest
    /// @param checks queries that must give no row
    public record Request(
            String branch,
            @Nullable Long version,
            MergeOptions.@Nullable Side winner,
            boolean dryRun,
            List<String> checks) {}

    /// @param secret the checks, which may quote values and name other tables
    record Spec(
            String fromBranch,
            String fromVersion,
            MergeOptions.@Nullable Side onConflict,
            boolean dryRun,
            @Nullable List<String> secret) {}

    /// Pins the branch's version, and returns the job that merges it.
    public UUID ask(Caller caller, Name name, Request request) {
        Permit table = gatekeeper.admit(caller, Action.WRITE, name);
        var _ = gatekeeper.admit(caller, Action.READ, name);
        MergeChecks.checkForm(request.checks);
        var spec = new Spec(
                request.branch, Long.toString(pin(table, request)), request.winner, request.dryRun, request.checks);
        return jobs.submit(table.entry().id(), KIND, spec, caller);
    }

    /// Merges a Lance branch within a request, without checks. A dry run needs only to read.
    public MergeReport runNow(Caller caller, Name name, String branch, boolean dryRun, Execution execution) {
        Permit read = gatekeeper.admit(caller, Action.READ, name);
        Permit table = dryRun ? read : gatekeeper.admit(caller, Action.WRITE, name);
        var _ = table.entry(Kind.LANCE_TABLE);
        long version = pin(table, new Request(branch, null, null, dryRun, List.of()));
        return merge(table, branch, version, new MergeOptions(null, dryRun, null), Progress.NONE, execution);
    }

    private long pin(Permit table, Request request) {
        if (request.branch.equals("main") || request.branch.isEmpty()) {
            throw ErrorCode.INVALID_INPUT.error("'from_branch' must name a branch other than main");
        }
        if (table.find(Kind.ICEBERG_TABLE).isEmpty()) {
            OpenTable branch = lance.open(table, request.branch);
            if (ViewDefinition.of(table.entry().id()).isPresent()) {
                throw ErrorCode.INVALID_INPUT.error(
                        table.name() + " is a materialized view, whose rows come only from its query");
            }
            return branch.read(Pin.orNewest(request.version)).version();
        }
        IcebergTable opened = iceberg.open(table);
        long head = requireNonNull(opened.head(request.branch)).snapshotId();
        if (request.version != null && !SnapshotUtil.isAncestorOf(opened.table(), head, request.version)) {
            throw ErrorCode.VERSION_NOT_FOUND.error(
                    "Branch '" + request.branch + "' has no snapshot " + request.version);
        }
        return Objects.requireNonNullElse(request.version, head);
    }

    @Override
    public String kind() {
        return KIND;
    }

    @Override
    public void run(Claim claim, Execution execution) {
        Spec spec = claim.spec(Spec.class);
        Permit read = admit(claim.job(), Action.READ);
        List<String> queries = requireNonNull(spec.secret);
        var options = new MergeOptions(
                spec.onConflict,
                spec.dryRun,
                queries.isEmpty() ? null : merged -> checks.run(read, merged, queries, execution));
        MergeReport report = merge(
                admit(claim.job(), Action.WRITE),
                spec.fromBranch,
                Long.parseLong(spec.fromVersion),
                options,
                claim,
                execution);
        claim.answer(report);
        if (!spec.dryRun && report.obstacle().isPresent()) {
            throw ErrorCode.INVALID_STATE.error(report.obstacle().get() + ". Nothing was changed");
        }
    }

    private Permit admit(Job job, Action action) {
        return gatekeeper
                .admit(job.caller(), action, job.entryId())
                .orElseThrow(() -> ErrorCode.TABLE_NOT_FOUND.error("The table has been dropped"));
    }

    private MergeReport merge(
            Permit table, String branch, long version, MergeOptions options, Progress progress, Execution execution) {
        if (table.find(Kind.ICEBERG_TABLE).isPresent()) {
            return new IcebergMerge(iceberg.open(table), version, options, progress, execution).run();
        }
        Dataset main = lance.open(table, null).dataset();
        return new LanceMerge(main, main.branch(branch).at(version), options, progress, execution).run();
    }
}
