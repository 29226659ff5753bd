package io.monodon.maintenance;

import io.monodon.access.Permit;
import io.monodon.base.Cancellation;
import io.monodon.base.Progress;
import io.monodon.changes.Consumers;
import io.monodon.lance.dataset.Dataset;
import io.monodon.lance.dataset.cleanup.Cleanup;
import io.monodon.lance.dataset.indexing.IndexCatchUp;
import io.monodon.lance.dataset.indexing.Indexes;
import io.monodon.tables.lance.LanceTables;
import jakarta.inject.Singleton;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/// The steps of maintenance on a Lance table, on each of its branches.
@Singleton
record LanceMaintenance(LanceTables tables, LanceOptimization optimization, LanceCleanup cleanup)
        implements FormatMaintenance {
    boolean hasStableRowIds(Permit permit) {
        return tables.open(permit, null)
                .dataset()
                .commits()
                .latest()
                .filter(latest -> latest.manifest().stableRowIds())
                .isPresent();
    }

    private static Cleanup.Retention retention(MaintenanceRun run) {
        Instant expiry = run.expiry();
        List<Consumers.Hold> holds = Consumers.holds(run.permit().entry().id());
        return (branch, version, newer, replaced) -> newer >= run.policy().keepVersions()
                && !replaced.isAfter(expiry)
                && holds.stream()
                        .noneMatch(hold -> Objects.equals(hold.branch(), branch)
                                && version >= hold.version()
                                && replaced.isAfter(hold.since()));
    }

    @Override
    public void sweep(Permit permit, Cancellation cancellation) {
        cleanup.sweep(permit, cancellation, new Counts());
    }

    @Override
    public void run(Step step, List<Step> steps, MaintenanceRun run, Progress progress, Counts counts) {
        Dataset main = tables.open(run.permit(), null).dataset();
        if (main.commits().latest().isEmpty()) {
            return;
        }
        if (step.deletes()) {
            cleanup.run(
                    run,
                    step == Step.EXPIRE_VERSIONS ? retention(run) : Cleanup.Retention.ALL,
                    step == Step.REMOVE_ORPHANS ? run.orphansBefore() : Instant.EPOCH,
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
                case COMPACT -> optimization.compact(branch, steps.contains(Step.UPDATE_INDEXES), run, part, counts);
                case UPDATE_INDEXES -> optimization.index(branch, steps.contains(Step.COMPACT), run, part, counts);
                default ->
                    Indexes.names(branch.latest())
                            .forEach(name -> counts.add(
                                    IndexCatchUp.retrain(branch, name, run.execution(), part)
                                            ? "indexes_retrained"
                                            : "indexes_of_unknown_kind",
                                    1));
            }
        }
    }
}
