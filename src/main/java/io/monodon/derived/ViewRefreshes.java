package io.monodon.derived;

import io.monodon.access.Permit;
import io.monodon.base.ErrorCode;
import io.monodon.base.Execution;
import io.monodon.base.MonodonException;
import io.monodon.jobs.Claim;
import io.monodon.jobs.Job;
import io.monodon.jobs.JobHandler;
import io.monodon.jobs.JobQueue;
import io.monodon.lance.dataset.Dataset;
import io.monodon.model.Caller;
import io.monodon.tables.lance.LanceTables;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.Objects;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/// The jobs that refresh views. Whoever asks, the source is read with the grants that the view's owner has then.
@Singleton
final class ViewRefreshes implements JobHandler {
    /// The database asks for jobs of this kind too.
    static final String KIND = "refresh_view";

    /// What is null is left out, so that it does not undo the spec of a waiting job.
    record Spec(
            @Nullable Boolean asked,
            @Nullable Boolean full,
            @Nullable Long sourceVersion) {}

    private final Origins origins = new Origins();
    private final LanceTables tables;
    private final Sources sources;
    private final ViewDefinitions definitions;
    private final Lineages lineages;
    private final RowErrors errors;
    private final EmbeddingModels models;
    private final JobQueue jobs;
    private final JobSupport support;

    ViewRefreshes(
            LanceTables tables,
            Sources sources,
            ViewDefinitions definitions,
            Lineages lineages,
            RowErrors errors,
            EmbeddingModels models,
            JobQueue jobs,
            JobSupport support) {
        this.tables = tables;
        this.sources = sources;
        this.definitions = definitions;
        this.lineages = lineages;
        this.errors = errors;
        this.models = models;
        this.jobs = jobs;
        this.support = support;
    }

    UUID ask(UUID view, Caller caller, boolean full, @Nullable Long sourceVersion) {
        return jobs.enqueue(
                key(view, sourceVersion), support.write(new Spec(true, full ? true : null, sourceVersion)), caller);
    }

    private static Job.Key key(UUID view, @Nullable Long sourceVersion) {
        return new Job.Key(view, KIND, Objects.toString(sourceVersion, ""));
    }

    @Override
    public String kind() {
        return KIND;
    }

    @Override
    public void run(Claim claim, Execution execution) {
        support.admit(claim.job())
                .ifPresent(permit -> refresh(tables.open(permit, null).dataset(), claim, execution));
    }

    private void refresh(Dataset dataset, Claim claim, Execution execution) {
        Spec spec = support.spec(claim.job(), Spec.class);
        ViewDefinitions.Definition view =
                definitions.find(claim.job().entryId()).orElseThrow();
        Permit source = support.admitSource(view.owner(), view.source());
        SourceVersion rows = sources.open(source, spec.sourceVersion);
        var refresh = new Refresh(
                view.query(),
                rows,
                dataset,
                origins,
                models,
                Crew.alone((task, read) -> task.run(rows, dataset, models, read, execution)),
                JobSupport.watch(claim),
                execution);
        Report<Refresh.Result> report;
        try {
            report = refresh.run(
                    definitions.settled(view.id()),
                    Boolean.TRUE.equals(spec.full),
                    lineages.hasSteps(view.id()) ? null : Refresh.FIRST_PATIENCE);
        } catch (MonodonException e) {
            if (e.code() == ErrorCode.UNAVAILABLE) {
                suggest(view, ComputedColumns.LATER);
            }
            throw e;
        }
        record(view.id(), source.entry().id(), claim.job().id(), report);
        Refresh.Result result = report.result();
        if (spec.asked != null || result.mode() != Refresh.Mode.NO_OP || result.rowsFailed() > 0) {
            claim.answer(support.write(result));
        }
    }

    /// Asks for a refresh, if the view has them unasked.
    void suggest(ViewDefinitions.Definition view, Duration delay) {
        if (view.autoRefresh()) {
            jobs.suggest(key(view.id(), null), "{}", delay);
        }
    }

    void record(UUID view, UUID source, UUID job, Report<Refresh.Result> report) {
        lineages.record(
                view,
                report.result().version(),
                Lineages.Operation.REFRESH,
                source,
                null,
                report.result().sourceVersion());
        errors.record(job, report.failures());
        definitions.settle(view, report.settled());
    }
}
