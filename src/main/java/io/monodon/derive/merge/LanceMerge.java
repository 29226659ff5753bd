package io.monodon.derive.merge;

import static java.util.Objects.requireNonNull;

import io.monodon.base.ErrorCode;
import io.monodon.base.Execution;
import io.monodon.base.MonodonException;
import io.monodon.base.Progress;
import io.monodon.base.Rollback;
import io.monodon.derive.diff.VersionDiff;
import io.monodon.derive.source.LanceVersion;
import io.monodon.lance.dataset.Change;
import io.monodon.lance.dataset.Dataset;
import io.monodon.lance.dataset.edit.MergeDraft;
import io.monodon.lance.schema.LanceField;
import io.monodon.lance.table.Snapshot;
import io.monodon.lance.table.commit.Branches;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.arrow.vector.types.pojo.Field;
import org.jspecify.annotations.Nullable;

/// Merges a version of a Lance branch into main, as one commit. Two branches hand out the same ids, and a branch's
/// files
/// go with it, so the merge writes the rows and the added columns again in main's own folder.
public final class LanceMerge {
    private final Dataset main;
    private final Snapshot branch;
    private final MergeOptions options;
    private final Progress progress;
    private final Execution execution;
    private @Nullable MergeDraft draft;
    private @Nullable MergeReport report;

    public LanceMerge(Dataset main, Snapshot branch, MergeOptions options, Progress progress, Execution execution) {
        this.main = main;
        this.branch = branch;
        this.options = options;
        this.progress = progress;
        this.execution = execution;
    }

    public MergeReport run() {
        try (var rollback = new Rollback(this::discard)) {
            if (options.dryRun()) {
                var _ = plan(main.latest(Long.MAX_VALUE));
                return requireNonNull(report);
            }
            var _ = main.latest(Long.MAX_VALUE);
            Snapshot made = main.change(
                    execution.cancellation(),
                    rollback,
                    read -> plan(read).map(change -> {
                        progress.beforeCommit();
                        return change;
                    }));
            return requireNonNull(report).status() == MergeReport.Status.READY ? report.merged(made.version()) : report;
        }
    }

    private void discard() {
        if (draft != null) {
            draft.discard();
            draft = null;
        }
    }

    /// Sets the report, and gives the commit unless something stands in its way.
    private Optional<Change> plan(Snapshot read) {
        discard();
        String name = requireNonNull(branch.files().branch());
        Map<String, String> identities = main.branches().identities();
        Branches.Branch fork = main.branches().list().get(name);
        String identity = identities.get(name);
        if (fork == null || identity == null) {
            throw Branches.notFound(name);
        }
        var versions = new MergeReport.Versions(fork.parentVersion(), read.version(), branch.version());
        var merged = new MergedBranches(read);
        Optional<String> earlier = merged.versionOf(identity);
        if (fork.parent() != null) {
            return stop(
                    versions,
                    List.of(new MergeReport.Refusal(
                            MergeReport.Refusal.Reason.NOT_FROM_MAIN,
                            "The branch began from '" + fork.parent() + "', and not from main")));
        }
        if (earlier.isPresent()) {
            return stop(
                    versions,
                    hasRowsOf(Long.parseLong(earlier.get()), name)
                            ? List.of()
                            : List.of(MergeReport.Refusal.mergedBefore()));
        }
        Snapshot base = main.at(fork.parentVersion());
        var columns = new MergedColumns(base, read, branch);
        if (!columns.refusals.isEmpty()) {
            return stop(versions, columns.refusals);
        }
        var rows = new RowMerge(new LanceVersion(base), columns.main(), columns.branch(), options.winner(), execution);
        var copy = new LanceCopy(base, read, branch, columns, rows, execution);
        if (!copy.filledColumns().isEmpty() && rows.hasMovesByValue()) {
            return stop(
                    versions,
                    List.of(
                            new MergeReport.Refusal(
                                    MergeReport.Refusal.Reason.NO_ROW_IDS,
                                    "The added columns cannot follow the rows that have been moved, since the table has no stable row ids")));
        }
        List<MergeReport.Refusal> unfilled = rows.inserts().isEmpty() ? List.of() : columns.unfilled(read);
        if (!unfilled.isEmpty()) {
            return stop(versions, unfilled);
        }
        report =
                rows.report(versions, columns.added.stream().map(Field::getName).toList());
        if (report.status() != MergeReport.Status.READY || !options.writes()) {
            return Optional.empty();
        }
        progress.report(0.2);
        draft = new MergeDraft(main, read, execution);
        Change change = copy.write(draft)
                .finish(merged.with(identity, branch.version(), identities.values()), options.checks() != null);
        progress.report(0.8);
        report = report.checked(
                options.check(() -> new LanceVersion(main.commits().preview(read, change.transaction()))));
        return report.status() == MergeReport.Status.READY ? Optional.of(change) : Optional.empty();
    }

    /// Whether the branch has only had upkeep since a version. Once that has expired, nobody can tell.
    private boolean hasRowsOf(long version, String name) {
        try {
            List<String> columns =
                    branch.schema().fields().stream().map(LanceField::name).toList();
            return version == branch.version()
                    || VersionDiff.of(new LanceVersion(main.branch(name).at(version)), new LanceVersion(branch))
                            .isEmpty(columns, execution);
        } catch (MonodonException e) {
            e.rethrowUnless(ErrorCode.VERSION_NOT_FOUND);
            return false;
        }
    }

    private Optional<Change> stop(MergeReport.Versions versions, List<MergeReport.Refusal> refusals) {
        report = MergeReport.without(versions, refusals);
        return Optional.empty();
    }
}
