package io.monodon.derived;

import io.monodon.access.Permit;
import io.monodon.base.ErrorCode;
import io.monodon.base.Execution;
import io.monodon.base.MonodonException;
import io.monodon.base.Progress;
import io.monodon.db.ViewDefinition;
import io.monodon.derive.column.Report;
import io.monodon.derive.column.TaskRunner;
import io.monodon.derive.source.SourceVersion;
import io.monodon.derive.view.Origins;
import io.monodon.derive.view.Refresh;
import io.monodon.derive.view.Relocation;
import io.monodon.derive.view.ViewWork;
import io.monodon.jobs.Claim;
import io.monodon.jobs.Job;
import io.monodon.jobs.JobErrors;
import io.monodon.jobs.JobHandler;
import io.monodon.jobs.JobQueue;
import io.monodon.lance.dataset.Dataset;
import io.monodon.lance.schema.LanceField;
import io.monodon.lance.table.Snapshot;
import io.monodon.model.Caller;
import io.monodon.models.EmbeddingModels;
import io.monodon.models.ModelIdentity;
import io.monodon.tables.lance.LanceTables;
import io.monodon.tables.lance.Pin;
import io.monodon.tables.read.TableReads;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/// The jobs that refresh views. Whoever asks, the source is read with the grants that the view's owner has then.
@Singleton
record ViewRefreshes(
        LanceTables tables,
        TableReads reads,
        Lineages lineages,
        JobErrors errors,
        EmbeddingModels models,
        JobQueue jobs,
        JobSupport support,
        Origins origins,
        FullViews fullViews)
        implements JobHandler {
    /// The database asks for jobs of this kind too.
    static final String KIND = "refresh_view";

    /// What is null is left out, so that it does not undo the spec of a waiting job.
    ///
    /// @param upgrade only bring what the first release stored up to date, and take no newer rows
    record Spec(
            @Nullable Boolean asked,
            @Nullable Boolean full,
            @Nullable Long sourceVersion,
            @Nullable Boolean upgrade) {}

    UUID ask(UUID view, Caller caller, boolean full, @Nullable Long sourceVersion) {
        return jobs.enqueue(key(view, sourceVersion), new Spec(true, full ? true : null, sourceVersion, null), caller);
    }

    void cancel(UUID view) {
        jobs.cancel(key(view, null));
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
        Spec spec = claim.spec(Spec.class);
        ViewDefinition view = ViewDefinition.of(claim.job().entryId()).orElseThrow();
        Long version = spec.sourceVersion;
        if (spec.upgrade != null && spec.asked == null && !view.autoRefresh) {
            version = upgrade(view, dataset, execution);
            if (version == null) {
                return;
            }
        }
        Refresh.Result result = refresh(
                view,
                dataset,
                version,
                Boolean.TRUE.equals(spec.full),
                claim.job().id(),
                claim,
                execution);
        if (spec.asked != null || result.mode() != Refresh.Mode.NO_OP || result.rowsFailed() > 0) {
            claim.answer(result);
        }
    }

    /// Records the models of a view's columns. If one is outdated, returns the source's version to derive it from,
    /// unless that has gone: then the next refresh does it.
    private @Nullable Long upgrade(ViewDefinition view, Dataset dataset, Execution execution) {
        Function<Snapshot, Map<LanceField, String>> embeddings = read -> Origins.embeddings(read).stream()
                .collect(Collectors.toMap(
                        field -> field, field -> field.metadata().getOrDefault(ModelIdentity.NAME, "")));
        boolean outdated = embeddings.apply(models.record(dataset, embeddings, execution)).entrySet().stream()
                .anyMatch(column -> EmbeddingModels.isOutdated(
                        column.getValue(), column.getKey().toArrow()));
        return lineages.lastSourceVersion(view.entryId)
                .filter(version ->
                        outdated && isKept(support.admitSource(new Caller(view.owner), view.sourceId), version))
                .orElse(null);
    }

    private boolean isKept(Permit source, long version) {
        try {
            reads.open(source, new Pin.Version(version));
            return true;
        } catch (MonodonException e) {
            e.rethrowUnless(ErrorCode.VERSION_NOT_FOUND);
            return false;
        }
    }

    /// @param job that of the rows that fail
    Refresh.Result refresh(
            ViewDefinition view,
            Dataset dataset,
            @Nullable Long version,
            boolean full,
            UUID job,
            Progress progress,
            Execution execution) {
        try {
            return view.isIncremental()
                    ? inPart(view, dataset, version, full, job, progress, execution)
                    : fullViews.refresh(view, dataset, progress, execution);
        } catch (MonodonException e) {
            if (e.code() == ErrorCode.UNAVAILABLE || (e.code() == ErrorCode.OVERLOADED && !view.isIncremental())) {
                suggest(view, ComputedColumns.LATER);
            }
            throw e;
        }
    }

    private Refresh.Result inPart(
            ViewDefinition view,
            Dataset dataset,
            @Nullable Long version,
            boolean full,
            UUID job,
            Progress progress,
            Execution execution) {
        Permit source = support.admitSource(new Caller(view.owner), view.sourceId);
        SourceVersion rows = reads.open(source, Pin.orNewest(version)).source();
        var work = new ViewWork(
                view.query,
                view.revision,
                rows,
                dataset,
                origins,
                models,
                TaskRunner.alone((task, read) -> task.run(rows, dataset, models, read, execution)),
                progress,
                execution);
        lineages.lastSourceVersion(view.entryId).filter(_ -> !full).ifPresent(since -> Relocation.run(work, since));
        Report<Refresh.Result> report = work.run(
                ViewDefinition.settled(view.entryId),
                full,
                lineages.hasSteps(view.entryId) ? null : Refresh.FIRST_PATIENCE);
        record(view.entryId, source.entry().id(), job, report);
        return report.result();
    }

    /// Asks for a refresh, if the view has them unasked.
    void suggest(ViewDefinition view, Duration delay) {
        if (view.autoRefresh) {
            jobs.suggest(key(view.entryId, null), "{}", delay);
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
        ViewDefinition.settle(view, report.settled());
    }
}
