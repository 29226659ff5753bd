package io.monodon.derived;

import io.monodon.base.Backoff;
import io.monodon.base.Execution;
import io.monodon.base.MonodonException;
import io.monodon.base.Progress;
import io.monodon.db.Derivations;
import io.monodon.db.Records;
import io.monodon.db.ViewDefinition;
import io.monodon.db.WrittenFrom;
import io.monodon.derive.source.SourceVersion;
import io.monodon.derive.view.ViewPlan;
import io.monodon.jobs.Claim;
import io.monodon.jobs.JobErrors;
import io.monodon.lance.dataset.Dataset;
import io.monodon.models.EmbeddingModels;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;

/// The tables that were made from a table, for an erasure to follow. It is for the caller to check grants.
@Singleton
public record Derivatives(
        Derivations derivations,
        WrittenFrom written,
        JobErrors errors,
        ViewRefreshes refreshes,
        EmbeddingModels models) {
    private static final Backoff REFRESHES = Backoff.CONFLICTS.withTries(5);

    public List<Derivations.Derivative> of(UUID source) {
        return derivations.of(source);
    }

    /// The tables that statements have written to while they read a source.
    public List<UUID> writtenFrom(UUID source) {
        return written.targetsOf(source);
    }

    /// What a view takes from its source.
    ///
    /// @param inputs the columns that it reads
    /// @param copies those that it has under the same names
    /// @param redefined whether it has had another query, which may have given those names to other values
    public record ViewSource(List<String> inputs, Set<String> copies, boolean redefined) {}

    /// Empty if the view's query no longer fits its source, or its rows come from no one row there.
    public Optional<ViewSource> sourceOf(UUID id, SourceVersion source) {
        ViewDefinition view = ViewDefinition.of(id).orElseThrow();
        if (!view.isIncremental()) {
            return Optional.empty();
        }
        try {
            ViewPlan plan = ViewPlan.of(view.query, source, models);
            return Optional.of(new ViewSource(plan.inputs(), plan.copies(), view.revision != 0));
        } catch (MonodonException _) {
            return Optional.empty();
        }
    }

    /// The query of a view, unless its only source has been purged.
    public Optional<String> queryOf(UUID table) {
        return ViewDefinition.of(table)
                .filter(view -> !view.isIncremental() || view.sourceId != null)
                .map(view -> view.query);
    }

    /// Refreshes a view, with its owner's grants on the source. Returns whether that worked.
    public boolean refresh(UUID view, Dataset dataset, Claim claim, Progress progress, Execution execution) {
        try {
            var _ = REFRESHES.retryConflicts(() -> {
                execution.cancellation().checkNow();
                return refreshes.refresh(
                        ViewDefinition.of(view).orElseThrow(),
                        dataset,
                        null,
                        false,
                        claim.job().id(),
                        progress,
                        execution);
            });
            return true;
        } catch (MonodonException _) {
            execution.cancellation().checkNow();
            return false;
        }
    }

    /// The number of the last step of any table's lineage.
    public long lastStep() {
        return Records.<Long>call(() -> LineageStep.find("select coalesce(max(number), 0) from LineageStep")
                .project(Long.class)
                .singleResult());
    }

    /// The versions of a source that refreshes and exports have taken after a step.
    public List<Long> takenSince(UUID source, long step) {
        return Records.call(() -> LineageStep.<LineageStep>list("sourceId = ?1 and number > ?2", source, step)).stream()
                .map(later -> later.sourceVersion)
                .toList();
    }

    /// Removes what a table's jobs have recorded that can quote a value.
    public void forgetErrors(UUID table) {
        errors.forget(table);
    }
}
