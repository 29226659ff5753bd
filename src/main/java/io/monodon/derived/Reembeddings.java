package io.monodon.derived;

import static java.util.Objects.requireNonNull;

import io.monodon.base.ErrorCode;
import io.monodon.base.Execution;
import io.monodon.derive.column.Report;
import io.monodon.derive.view.Reembedding;
import io.monodon.jobs.Claim;
import io.monodon.jobs.Job;
import io.monodon.jobs.JobErrors;
import io.monodon.jobs.JobHandler;
import io.monodon.jobs.JobQueue;
import io.monodon.lance.dataset.Dataset;
import io.monodon.lance.dataset.ViewColumns;
import io.monodon.lance.schema.LanceField;
import io.monodon.lance.table.ComputedColumn;
import io.monodon.lance.table.Snapshot;
import io.monodon.model.Action;
import io.monodon.models.EmbeddingModels;
import io.monodon.tables.lance.LanceTables;
import io.monodon.tables.lance.OpenTable;
import io.monodon.tables.lance.Target;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.Objects;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/// The jobs that move a computed column to another model. Backfills go on beside them, with the old one.
@Singleton
public record Reembeddings(
        LanceTables tables, EmbeddingModels models, JobErrors errors, JobQueue jobs, JobSupport support)
        implements JobHandler {
    static final String KIND = "embed";

    /// @param model null for the one that the column names, as it is now
    record Spec(
            @Nullable String branch,
            String column,
            @Nullable String model) {}

    public UUID ask(Target target, String name, @Nullable String model) {
        OpenTable table = tables.open(target, Action.WRITE);
        Snapshot latest = table.dataset().latest();
        ComputedColumn column = find(latest, name);
        String wanted = modelOf(column, model);
        models.named(wanted);
        Reembedding.expression(column, wanted);
        var spec = new Spec(latest.files().branch(), name, wanted);
        return jobs.enqueue(key(table.permit().entry().id(), spec), spec, target.caller());
    }

    /// Asks for a job for each column that the built-in model made as it no longer does.
    void suggestOutdated(UUID table, Snapshot latest) {
        Reembedding.embeddings(latest).forEach((field, model) -> {
            var spec = new Spec(latest.files().branch(), field.name(), null);
            if (EmbeddingModels.isOutdated(model, field.toArrow())
                    && !jobs.isActive(key(table, spec))
                    && jobs.failedWithin(key(table, spec), ComputedColumns.LATER)
                            .isEmpty()) {
                jobs.suggest(key(table, spec), spec, Duration.ZERO);
            }
        });
    }

    /// A branch's name holds no colon.
    private static Job.Key key(UUID table, Spec spec) {
        return new Job.Key(table, KIND, Objects.toString(spec.branch, "") + ":" + spec.column);
    }

    private static ComputedColumn find(Snapshot version, String name) {
        LanceField field = version.field(name);
        return ComputedColumn.of(version.schema()).stream()
                .filter(column ->
                        column.field().equals(field) && column.formula().model() != null)
                .findFirst()
                .orElseThrow(() -> ErrorCode.INVALID_INPUT.error("Column '" + name + "' is not computed by embed()"
                        + (ViewColumns.defined(version.schema()).contains(field)
                                ? "; give the view a new query instead"
                                : "")));
    }

    private static String modelOf(ComputedColumn column, @Nullable String wanted) {
        return wanted != null ? wanted : requireNonNull(column.formula().model());
    }

    @Override
    public String kind() {
        return KIND;
    }

    @Override
    public void run(Claim claim, Execution execution) {
        Spec spec = claim.spec(Spec.class);
        support.admit(claim.job()).ifPresent(permit -> {
            Dataset table = tables.open(permit, spec.branch).dataset();
            ComputedColumn column = find(table.latest(Long.MAX_VALUE), spec.column);
            Report<Reembedding.Result> report =
                    new Reembedding(table, column, models, claim, execution).run(modelOf(column, spec.model));
            errors.record(claim.job().id(), report.failures());
            claim.answer(report.result());
        });
    }
}
