package io.monodon.maintenance;

import static java.util.Objects.requireNonNull;

import io.monodon.access.Gatekeeper;
import io.monodon.access.Permit;
import io.monodon.base.ErrorCode;
import io.monodon.base.Execution;
import io.monodon.catalog.DeletionHold;
import io.monodon.jobs.Claim;
import io.monodon.jobs.Job;
import io.monodon.jobs.JobHandler;
import io.monodon.jobs.JobJson;
import io.monodon.jobs.JobQueue;
import io.monodon.jobs.Routine;
import io.monodon.model.Action;
import io.monodon.model.Kind;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Runs the steps of maintenance on a table, unasked or on demand. A step that fails does not stop the others, but
/// fails the job.
@Singleton
public record Maintenance(
        Gatekeeper gatekeeper,
        JobQueue queue,
        Policies policies,
        DeletionHold hold,
        JobJson json,
        LanceMaintenance lance,
        IcebergMaintenance iceberg)
        implements JobHandler {
    private static final Duration SOONEST_CLEANUP = Duration.ofSeconds(20);
    private static final Duration PAUSE_AFTER_FAILURE = Duration.ofHours(1);

    /// How one step ended.
    record Outcome(
            Step step, Map<String, Long> counts, @Nullable String error) {}

    record Report(List<Outcome> steps) {}

    static void checkTable(Permit permit) {
        Kind kind = permit.entry().kind();
        if (kind != Kind.LANCE_TABLE && kind != Kind.ICEBERG_TABLE) {
            throw ErrorCode.INVALID_INPUT.error(permit.name() + " is not a Lance or Iceberg table");
        }
    }

    /// The policy that holds for an entry.
    public Policy.Effective policyOf(Permit permit) {
        return policies.inherited(permit)
                .orDefaults(isOnByDefault(permit) || permit.entry().isCreatedWithExpiry());
    }

    private boolean isOnByDefault(Permit permit) {
        return isMadeHere(permit) && lance.hasStableRowIds(permit);
    }

    private static boolean isMadeHere(Permit permit) {
        return permit.entry().kind() == Kind.LANCE_TABLE && !permit.entry().adopted();
    }

    /// Queues steps on demand, whether or not the table's policy is enabled, and returns the job's id.
    public UUID ask(Permit permit, @Nullable Set<Step> steps, @Nullable Policy policy, boolean dryRun) {
        permit.require(Action.WRITE);
        checkTable(permit);
        if (steps != null && steps.isEmpty()) {
            throw ErrorCode.INVALID_INPUT.error("'steps' is empty; leave it out to run all");
        }
        for (Step step : Objects.requireNonNullElse(steps, Set.<Step>of())) {
            if (!step.suits(permit.entry().kind())) {
                throw ErrorCode.INVALID_INPUT.error("Step " + step.label() + " is for tables of the other format");
            }
            if (dryRun && !step.deletes()) {
                throw ErrorCode.INVALID_INPUT.error("Only expire_versions and remove_orphans have a dry run");
            }
        }
        return queue.submit(
                permit.entry().id(), kind(), new MaintenanceSpec(null, steps, policy, dryRun, true), permit.caller());
    }

    @Override
    public String kind() {
        return Routine.KIND;
    }

    @Override
    public void run(Claim claim, Execution execution) {
        Job job = claim.job();
        if (job.isAutomatic()
                && Jobs.visible(gatekeeper, job.caller(), job.entryId()).isEmpty()) {
            return;
        }
        Permit permit = Jobs.admit(gatekeeper, job, Action.WRITE);
        MaintenanceSpec spec = claim.spec(MaintenanceSpec.class);
        if (spec.routine() == Routine.SWEEP) {
            formatOf(permit).sweep(permit, execution.cancellation());
            return;
        }
        Policy set = Objects.requireNonNullElse(spec.policy(), Policy.NONE).over(policies.inherited(permit));
        var run = new MaintenanceRun(
                permit, spec, set.orDefaults(job.isAutomatic() && isOnByDefault(permit)), claim, execution);
        // Catching up rewrites no data, so every table made here gets it unless its policy says no.
        boolean indexes = set.enabled() == null && isMadeHere(permit);
        Set<Step> paused = spec.followsCommits() ? failedLately(job.entryId()) : Set.of();
        List<Step> steps = Arrays.stream(Step.values())
                .filter(step -> step.suits(permit.entry().kind()) && isWanted(step, run) && !paused.contains(step))
                .filter(step -> run.isAsked() || !step.deletes() || !hold.isOn())
                .filter(step -> run.isAsked()
                        || run.policy().enabled()
                        || (indexes && step == Step.UPDATE_INDEXES)
                        || (set.enabled() == null && IcebergDefaults.runs(step, permit.entry())))
                .toList();
        Duration keep = run.policy().keepFor();
        boolean expires = run.policy().enabled()
                || (set.enabled() == null && permit.entry().isCreatedWithExpiry());
        if (spec.routine() == Routine.OPTIMIZE && expires && keep.compareTo(Policies.PERIOD) < 0) {
            queue.suggest(Routine.CLEANUP.key(job.entryId()), Routine.CLEANUP.spec(), keep.plus(SOONEST_CLEANUP));
        }
        run(run, steps);
    }

    /// Compaction commits as it begins, and each commit asks for it anew, so one that cannot succeed would never stop.
    private Set<Step> failedLately(UUID table) {
        return Stream.of(Routine.MERGE, Routine.OPTIMIZE)
                .flatMap(routine -> queue.failedWithin(routine.key(table), PAUSE_AFTER_FAILURE).stream())
                .filter(job ->
                        job.result() != null && !requireNonNull(job.failure()).isTransient())
                .flatMap(job -> json.read(requireNonNull(job.result()), Report.class).steps().stream())
                .filter(outcome -> outcome.error() != null)
                .map(Outcome::step)
                .collect(Collectors.toSet());
    }

    private FormatMaintenance formatOf(Permit permit) {
        return permit.entry().kind() == Kind.LANCE_TABLE ? lance : iceberg;
    }

    private static boolean isWanted(Step step, MaintenanceRun run) {
        MaintenanceSpec spec = run.spec();
        if (spec.steps() != null) {
            return spec.steps().contains(step);
        }
        return step != Step.RETRAIN_INDEXES
                && (step == Step.COMPACT || spec.routine() != Routine.MERGE)
                && !run.policy().skip().contains(step)
                && (step.deletes() ? spec.routine() != Routine.OPTIMIZE : !spec.dryRun());
    }

    private void run(MaintenanceRun run, List<Step> steps) {
        var outcomes = new ArrayList<Outcome>();
        var failures = new ArrayList<Job.Failure>();
        for (int i = 0; i < steps.size(); i++) {
            Step step = steps.get(i);
            var counts = new Counts();
            String error = null;
            try {
                if (step.deletes() && !run.spec().dryRun()) {
                    hold.check();
                }
                formatOf(run.permit()).run(step, steps, run, run.claim().part(i, steps.size()), counts);
            } catch (RuntimeException e) {
                run.execution().cancellation().checkNow();
                Job.Failure failure = Job.Failure.of(run.claim().job(), e);
                error = failure.message();
                failures.add(new Job.Failure(failure.code(), step.label() + ": " + error));
            }
            if (run.isAsked() || error != null || !counts.toMap().isEmpty()) {
                outcomes.add(new Outcome(step, counts.toMap(), error));
                run.claim().answer(new Report(outcomes));
            }
        }
        if (!failures.isEmpty()) {
            ErrorCode code = failures.stream()
                    .filter(Job.Failure::isTransient)
                    .findFirst()
                    .orElse(failures.getFirst())
                    .code();
            throw code.error(failures.stream().map(Job.Failure::message).collect(Collectors.joining("; ")));
        }
    }
}
