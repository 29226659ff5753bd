package io.monodon.maintenance;

import io.monodon.access.Permit;
import io.monodon.base.Cancellation;
import io.monodon.jobs.JobQueue;
import io.monodon.jobs.Routine;
import io.monodon.lance.dataset.Cleanup;
import io.monodon.lance.dataset.Compaction;
import io.monodon.lance.dataset.CompactionPlan;
import io.monodon.lance.dataset.Dataset;
import io.monodon.lance.dataset.IndexCatchUp;
import io.monodon.lance.dataset.Indexes;
import io.monodon.lance.index.Segment;
import io.monodon.lance.table.Snapshot;
import io.monodon.lance.table.TableFragment;
import io.monodon.tables.lance.IndexJob;
import io.monodon.tables.lance.LanceTables;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;

/// The steps of maintenance on a Lance table, on each of its branches.
@Singleton
final class LanceUpkeep implements FormatUpkeep {
    /// How long after its last commit a table counts as no longer written to.
    private static final Duration QUIET = Duration.ofSeconds(5);

    /// A quiet table up to this size has all its rows indexed, even if that takes rebuilding an index for one.
    private static final long SMALL_TABLE_BYTES = 64 << 20;

    private final LanceTables tables;
    private final JobQueue queue;
    private final LanceCleanup cleanup;

    LanceUpkeep(LanceTables tables, JobQueue queue, LanceCleanup cleanup) {
        this.tables = tables;
        this.queue = queue;
        this.cleanup = cleanup;
    }

    boolean hasStableRowIds(Permit permit) {
        return tables.open(permit, null)
                .dataset()
                .commits()
                .latest()
                .filter(latest -> latest.manifest().stableRowIds())
                .isPresent();
    }

    @Override
    public void sweep(Permit permit, Cancellation cancellation) {
        cleanup.sweep(permit, cancellation, new Counts());
    }

    @Override
    public void run(Step step, List<Step> steps, Pass pass, Progress progress, Counts counts) {
        Dataset main = tables.open(pass.permit(), null).dataset();
        if (main.commits().latest().isEmpty()) {
            return;
        }
        if (step.deletes()) {
            Instant expiry = pass.expiry();
            cleanup.run(
                    pass,
                    step == Step.EXPIRE_VERSIONS
                            ? (_, _, newer, replaced) ->
                                    newer >= pass.policy().keepVersions() && !replaced.isAfter(expiry)
                            : Cleanup.Retention.ALL,
                    step == Step.REMOVE_ORPHANS ? pass.orphansBefore() : Instant.EPOCH,
                    counts);
            return;
        }
        List<Dataset> branches = Stream.concat(
                        Stream.of(main),
                        main.branches().list().keySet().stream().map(main::branch))
                // A branch is listed a moment before it has a version.
                .filter(branch -> branch.commits().latest().isPresent())
                .toList();
        for (int i = 0; i < branches.size(); i++) {
            Dataset branch = branches.get(i);
            Progress part = progress.part(i, branches.size());
            switch (step) {
                case COMPACT -> compact(branch, isQuiet(branch.latest()), pass, part, counts);
                case UPDATE_INDEXES -> index(branch, steps.contains(Step.COMPACT), pass, part, counts);
                default ->
                    Indexes.names(branch.latest())
                            .forEach(name -> counts.add(
                                    IndexCatchUp.retrain(branch, name, pass.execution(), part)
                                            ? "indexes_retrained"
                                            : "indexes_of_unknown_kind",
                                    1));
            }
        }
    }

    private static boolean isQuiet(Snapshot latest) {
        return latest.manifest().committedAt().plus(QUIET).isBefore(Instant.now());
    }

    private void compact(Dataset branch, boolean quiet, Pass pass, Progress progress, Counts counts) {
        UUID table = pass.permit().entry().id();
        int rows = pass.policy().targetRows();
        if (CompactionPlan.pileOf(branch.latest()) != CompactionPlan.Pile.SMALL) {
            pass.claim().hurry();
        }
        // An index that is being built would cover none of the rows that moved meanwhile.
        boolean building = queue.isActive(table, IndexJob.CREATE);
        CompactionPlan.Effort effort = pass.isAsked()
                ? CompactionPlan.Effort.FULL
                : quiet && !building ? CompactionPlan.Effort.QUIET : CompactionPlan.Effort.BUSY;
        Compaction.Result result = Compaction.plan(
                        branch, read -> CompactionPlan.of(read, rows, effort), pass.execution())
                .run(pass.execution(), progress);
        counts.add("fragments_removed", result.fragmentsRemoved()).add("fragments_added", result.fragmentsAdded());
        if (effort == CompactionPlan.Effort.BUSY
                && !CompactionPlan.of(result.snapshot(), rows, CompactionPlan.Effort.QUIET)
                        .isEmpty()) {
            comeBack(table);
        }
    }

    private void index(Dataset branch, boolean compacts, Pass pass, Progress progress, Counts counts) {
        Snapshot before = branch.latest();
        boolean quiet = isQuiet(before);
        boolean small =
                before.fragments().stream().mapToLong(TableFragment::byteSize).sum() <= SMALL_TABLE_BYTES;
        Snapshot after = IndexCatchUp.run(
                branch, pass.order().everyRow() || (quiet && small), pass.execution(), progress.part(0, 2));
        var segments =
                new HashSet<>(Segment.all(after).stream().map(Segment::uuid).toList());
        Segment.all(before).forEach(segment -> segments.remove(segment.uuid()));
        counts.add("segments_built", segments.size());
        if (compacts && pass.isAsked() && !segments.isEmpty()) {
            // Fragments that the same segments now cover can be merged. Unasked, the next pass does that.
            compact(branch, true, pass, progress.part(1, 2), counts);
            IndexCatchUp.run(branch, true, pass.execution(), progress.part(1, 2));
        } else if (small && !quiet && IndexCatchUp.isDue(after, true)) {
            comeBack(pass.permit().entry().id());
        }
    }

    private void comeBack(UUID table) {
        queue.suggest(Routine.OPTIMIZE.key(table), Routine.OPTIMIZE.spec(), QUIET);
    }
}
