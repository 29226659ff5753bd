package io.monodon.maintenance;

import io.monodon.base.Progress;
import io.monodon.db.BranchKey;
import io.monodon.db.Records;
import io.monodon.jobs.FragmentHolds;
import io.monodon.jobs.JobQueue;
import io.monodon.jobs.Routine;
import io.monodon.lance.dataset.Dataset;
import io.monodon.lance.dataset.compaction.Compaction;
import io.monodon.lance.dataset.compaction.CompactionPlan;
import io.monodon.lance.dataset.compaction.CompactionPlan.Effort;
import io.monodon.lance.dataset.indexing.IndexCatchUp;
import io.monodon.lance.dataset.indexing.Indexes;
import io.monodon.lance.index.Segment;
import io.monodon.lance.table.Snapshot;
import io.monodon.lance.table.TableFragment;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;

/// Compacts and indexes one branch of a Lance table, as thoroughly as is asked for or as its writes have paid for.
@Singleton
record LanceOptimization(JobQueue queue, FragmentHolds holds) {
    /// How long after its last commit a table counts as no longer written to.
    private static final Duration QUIET = Duration.ofSeconds(5);

    /// A quiet table up to this size is tidied: merged and indexed whole.
    private static final long SMALL_TABLE_BYTES = 64 << 20;

    /// What each commit earns toward that.
    private static final long BYTES_FOR_A_COMMIT = 2 << 10;

    /// What the files of one more index segment count as, however small they are.
    private static final long SEGMENT_BYTES = 16 << 10;

    /// How often a compaction that was asked for waits for other jobs, before it leaves their fragments to them.
    private static final int MOST_WAITS = 3;

    /// @param indexes whether the pass updates the indexes too
    void compact(Dataset branch, boolean indexes, MaintenanceRun run, Progress progress, Counts counts) {
        if (run.spec().routine() == Routine.MERGE) {
            run.claim().hurry();
            merge(branch, Effort.LIGHT, run, progress, counts);
        } else if (run.isAsked()) {
            merge(branch, Effort.FULL, run, progress, counts);
        } else if (!hasPaidForTidying(branch.latest(), run)) {
            merge(branch, Effort.BUSY, run, progress, counts);
        } else if (branch.latest().manifest().committedAt().plus(QUIET).isAfter(Instant.now())) {
            merge(branch, Effort.BUSY, run, progress, counts);
            queue.suggest(Routine.OPTIMIZE.key(run.permit().entry().id()), Routine.OPTIMIZE.spec(), QUIET);
        } else {
            tidy(branch, indexes, run, progress, counts);
        }
    }

    /// The commits since the last time must also be a third of all, so that it happens a logarithmic number of times.
    private boolean hasPaidForTidying(Snapshot latest, MaintenanceRun run) {
        long bytes = CompactionPlan.bytesToRewrite(latest)
                + SEGMENT_BYTES * Indexes.names(latest).size();
        if (bytes > SMALL_TABLE_BYTES || bytes > BYTES_FOR_A_COMMIT * latest.version()) {
            return false;
        }
        long last = Records.find(TidiedBranch.class, keyOf(latest, run))
                .map(tidied -> tidied.version)
                .filter(version -> version <= latest.version())
                .orElse(0L);
        long commits = latest.version() - last;
        return bytes <= BYTES_FOR_A_COMMIT * commits && commits >= last / 2;
    }

    private static BranchKey keyOf(Snapshot branch, MaintenanceRun run) {
        return new BranchKey(
                run.permit().entry().id(),
                Objects.requireNonNullElse(branch.files().branch(), ""));
    }

    private void tidy(Dataset branch, boolean indexes, MaintenanceRun run, Progress progress, Counts counts) {
        long before = branch.latest().version();
        // Fragments can be merged once the same segments cover them, and dropping deleted rows uncovers them again.
        if (indexes) {
            catchUp(branch, true, run, progress.part(0, 3), counts);
        }
        merge(branch, Effort.QUIET, run, progress.part(1, 3), counts);
        if (indexes) {
            catchUp(branch, true, run, progress.part(2, 3), counts);
        }
        Snapshot after = branch.latest();
        if (after.version() > before) {
            var tidied = new TidiedBranch();
            tidied.key = keyOf(after, run);
            tidied.version = after.version();
            var _ = Records.save(tidied);
        }
    }

    /// @param compacts whether the pass compacts too
    void index(Dataset branch, boolean compacts, MaintenanceRun run, Progress progress, Counts counts) {
        boolean everyRow = run.spec().everyRow();
        if (compacts && !run.isAsked() && IndexCatchUp.isDue(branch.latest(), false)) {
            merge(branch, Effort.UNINDEXED, run, progress.part(0, 2), counts);
        }
        if (catchUp(branch, everyRow, run, progress.part(0, 2), counts) && compacts && run.isAsked()) {
            // Fragments that the same segments now cover can be merged. Unasked, the next pass does that.
            merge(branch, Effort.FULL, run, progress.part(1, 2), counts);
            catchUp(branch, true, run, progress.part(1, 2), counts);
        }
    }

    /// Unasked, it leaves to other jobs the fragments that they hold. Their commits bring another pass.
    private void merge(Dataset branch, Effort effort, MaintenanceRun run, Progress progress, Counts counts) {
        try (FragmentHolds.Hold hold =
                holds.open(run.claim(), branch, run.execution().cancellation())) {
            for (int attempt = 0; attempt == 0 || run.isAsked(); attempt++) {
                boolean insists = run.isAsked() && attempt < MOST_WAITS;
                if (insists) {
                    hold.awaitOthers();
                }
                var plan = new CompactionPlan(run.policy().targetRows(), effort, insists ? _ -> true : hold.free());
                Compaction compaction = Compaction.plan(branch, plan, run.execution());
                if (compaction.tasks().isEmpty() || hold.tryRewriting(compaction.inputs())) {
                    Compaction.Result result = compaction.run(run.execution(), progress);
                    Set<Long> remaining = result.snapshot().fragments().stream()
                            .map(TableFragment::id)
                            .collect(Collectors.toSet());
                    compaction
                            .inputs()
                            .forEach(input -> counts.add(
                                    remaining.contains(input.id()) ? "rows_left" : "rows_merged", input.liveRows()));
                    counts.add("fragments_removed", result.fragmentsRemoved())
                            .add("fragments_added", result.fragmentsAdded());
                    return;
                }
            }
        }
    }

    /// Returns whether it built anything.
    private boolean catchUp(Dataset branch, boolean everyRow, MaintenanceRun run, Progress progress, Counts counts) {
        if (!IndexCatchUp.isDue(branch.latest(), everyRow)) {
            return false;
        }
        try (FragmentHolds.Hold hold =
                holds.open(run.claim(), branch, run.execution().cancellation())) {
            if (run.isAsked()) {
                hold.awaitReading();
            } else if (!hold.tryReading()) {
                return false;
            }
            Set<UUID> before =
                    Segment.all(branch.latest()).stream().map(Segment::uuid).collect(Collectors.toSet());
            long built = Segment.all(IndexCatchUp.run(branch, everyRow, run.execution(), progress)).stream()
                    .filter(segment -> !before.contains(segment.uuid()))
                    .count();
            counts.add("segments_built", built);
            return built > 0;
        }
    }
}
