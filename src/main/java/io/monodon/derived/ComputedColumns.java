package io.monodon.derived;

import io.monodon.base.ErrorCode;
import io.monodon.base.Execution;
import io.monodon.base.MonodonException;
import io.monodon.db.BranchKey;
import io.monodon.db.Records;
import io.monodon.derive.column.Backfill;
import io.monodon.derive.column.TaskRunner;
import io.monodon.derive.view.Reembedding;
import io.monodon.jobs.Claim;
import io.monodon.jobs.FragmentHolds;
import io.monodon.jobs.Job;
import io.monodon.jobs.JobErrors;
import io.monodon.jobs.JobHandler;
import io.monodon.jobs.JobQueue;
import io.monodon.lance.dataset.Dataset;
import io.monodon.lance.dataset.edit.AddColumns;
import io.monodon.lance.dataset.edit.MetadataChanges;
import io.monodon.lance.expr.DoubleQuotes;
import io.monodon.lance.expr.Formula;
import io.monodon.lance.schema.LanceField;
import io.monodon.lance.schema.LanceSchema;
import io.monodon.lance.table.ComputedColumn;
import io.monodon.lance.table.Snapshot;
import io.monodon.model.Action;
import io.monodon.model.Caller;
import io.monodon.model.Name;
import io.monodon.models.EmbeddingModels;
import io.monodon.tables.lance.BackfillJob;
import io.monodon.tables.lance.LanceTables;
import io.monodon.tables.lance.OpenTable;
import io.monodon.tables.lance.Target;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.apache.arrow.vector.types.pojo.Field;
import org.jspecify.annotations.Nullable;

/// Declares computed columns, and runs the jobs that fill them.
@Singleton
public record ComputedColumns(
        LanceTables tables,
        EmbeddingModels models,
        JobQueue jobs,
        JobSupport support,
        JobErrors errors,
        Reembeddings reembeddings,
        FragmentHolds holds)
        implements JobHandler {
    /// How long a model that is down is left alone, once a job's own tries have run out.
    static final Duration LATER = Duration.ofMinutes(5);

    /// @param asked whether a caller waits for it. It then looks at every fragment, and tries failed rows again
    record Spec(@Nullable String branch, boolean asked) {}

    /// Adds columns without values, which the commit asks for.
    ///
    /// @param definitions each column's name and its SQL expression
    public Snapshot declare(Dataset dataset, List<Map.Entry<String, String>> definitions, Execution execution) {
        return AddColumns.empty(
                dataset,
                read -> definitions.stream()
                        .map(definition -> field(definition.getKey(), definition.getValue(), read.schema()))
                        .toList(),
                execution);
    }

    private Field field(String name, String sql, LanceSchema table) {
        Formula formula = Formula.of(sql, table.toArrow());
        for (ComputedColumn other : ComputedColumn.of(table)) {
            if (formula.inputs().contains(other.name())) {
                throw ErrorCode.INVALID_INPUT.error(
                        "Column '%s' cannot read the computed column '%s'; repeat its expression instead"
                                .formatted(name, other.name()));
            }
        }
        String stored = DoubleQuotes.toStored(sql, table.toArrow().getFields());
        return ComputedColumn.declare(models.column(name, formula), stored, formula.inputs());
    }

    /// Asks for a backfill now. It fills the branch's other computed columns too.
    public UUID ask(Target target, String column) {
        OpenTable table = tables.open(target, Action.WRITE);
        LanceSchema schema = table.dataset().latest().schema();
        LanceField field = MetadataChanges.field(schema, column);
        if (ComputedColumn.of(schema).stream()
                .noneMatch(computed -> computed.field().equals(field))) {
            throw ErrorCode.INVALID_INPUT.error("Column '" + column + "' is not computed by an SQL expression");
        }
        String branch = table.dataset().files().branch();
        return jobs.enqueue(
                BackfillJob.key(table.permit().entry().id(), branch), new Spec(branch, true), target.caller());
    }

    /// Whether the server fills the table's computed columns unasked.
    public boolean isAutomatic(Caller caller, Name table) {
        return isAutomatic(support.admit(caller, Action.DESCRIBE, table));
    }

    private boolean isAutomatic(UUID table) {
        return Records.find(ManualBackfill.class, table).isEmpty();
    }

    public void setAutomatic(Caller caller, Name table, boolean automatic) {
        UUID id = support.admit(caller, Action.ALTER, table);
        var manual = new ManualBackfill();
        manual.entryId = id;
        (automatic ? Records.write(() -> ManualBackfill.deleteById(id)) : Records.save(manual))
                .known("the setting was changed");
        if (automatic) {
            jobs.suggest(BackfillJob.key(id, null), BackfillJob.spec(null).toString(), Duration.ZERO);
        }
    }

    @Override
    public String kind() {
        return BackfillJob.KIND;
    }

    @Override
    public void run(Claim claim, Execution execution) {
        Spec spec = claim.spec(Spec.class);
        support.admit(claim.job()).ifPresent(permit -> {
            Dataset dataset = tables.open(permit, spec.branch).dataset();
            Snapshot latest = models.record(dataset, Reembedding::embeddings, execution);
            if (spec.asked || isAutomatic(claim.job().entryId())) {
                reembeddings.suggestOutdated(claim.job().entryId(), latest);
                fill(dataset, spec, claim, execution);
            }
        });
    }

    private void fill(Dataset dataset, Spec spec, Claim claim, Execution execution) {
        Job.Key key = BackfillJob.key(claim.job().entryId(), spec.branch);
        var branch = new BranchKey(key.entryId(), key.subject());
        Set<Long> settled = Records.find(ComputedBranch.class, branch)
                .filter(_ -> !spec.asked)
                .map(known -> new HashSet<>(known.settled))
                .orElseGet(HashSet::new);
        var backfill = new Backfill(
                dataset,
                TaskRunner.alone((task, _) -> task.run(dataset, models, execution)),
                settled,
                claim,
                execution);
        try (FragmentHolds.Hold hold = holds.open(claim, dataset, execution.cancellation())) {
            // A compaction and a backfill of the same rows would each throw the other's work away.
            hold.awaitReading(backfill::needs);
            Backfill.Result result = backfill.run();
            if (spec.asked || result.rowsAssigned() + result.rowsFailed() > 0) {
                claim.answer(result);
            }
        } catch (MonodonException e) {
            if (e.code() == ErrorCode.UNAVAILABLE) {
                jobs.suggest(key, BackfillJob.spec(spec.branch).toString(), LATER);
            }
            throw e;
        } finally {
            errors.record(claim.job().id(), backfill.failures());
            if (backfill.hasColumns()) {
                settle(branch, backfill.settled());
            } else {
                var _ = Records.write(() -> ComputedBranch.deleteById(branch));
            }
        }
    }

    static void settle(BranchKey branch, Set<Long> fingerprints) {
        var known = new ComputedBranch();
        known.key = branch;
        known.settled = fingerprints;
        var _ = Records.save(known);
    }
}
