package io.monodon.derive.view;

import io.monodon.arrow.Fields;
import io.monodon.base.ErrorCode;
import io.monodon.base.Execution;
import io.monodon.base.Progress;
import io.monodon.base.Rollback;
import io.monodon.derive.column.KnownVectors;
import io.monodon.derive.column.Report;
import io.monodon.derive.column.TaskRunner;
import io.monodon.derive.source.Fingerprints;
import io.monodon.derive.source.SourceVersion;
import io.monodon.lance.dataset.Dataset;
import io.monodon.lance.dataset.StagedRows;
import io.monodon.lance.dataset.ViewColumns;
import io.monodon.lance.dataset.edit.AlterColumns;
import io.monodon.lance.dataset.edit.Staging;
import io.monodon.lance.dataset.indexing.Swaps;
import io.monodon.lance.expr.Sql;
import io.monodon.lance.proto.TransactionProto.Transaction;
import io.monodon.lance.schema.LanceField;
import io.monodon.lance.schema.LanceSchema;
import io.monodon.lance.table.FragmentWriter;
import io.monodon.lance.table.Snapshot;
import io.monodon.models.EmbeddingModels;
import io.monodon.models.ModelIdentity;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/// One refresh of a view, in any process. A view that has its query's columns gets a [Refresh] of its rows. Any other
/// is derived anew in a [Staging] table, which can take several tries, and then replaced in one version.
///
/// @param revision changes whenever the view is given a query, even the same again
public record ViewWork(
        String query,
        long revision,
        SourceVersion source,
        Dataset view,
        Origins origins,
        EmbeddingModels models,
        TaskRunner<ViewTask, ViewTask.Result> runner,
        Progress progress,
        Execution execution) {
    private static final Duration STAGING_PATIENCE = Duration.ofSeconds(10);

    /// See [Refresh#run].
    public Report<Refresh.Result> run(Set<Long> settled, boolean full, @Nullable Duration patience) {
        ViewPlan plan = plan();
        Function<Snapshot, Map<LanceField, String>> embeddings =
                version -> Origins.isOf(version, revision) ? plan.embeddingsIn(version) : Map.of();
        Snapshot read = allowNulls(models.record(view, embeddings, execution));
        // Only a new revision may change a model.
        embeddings.apply(read).forEach((field, name) -> {
            if (name.equals(field.metadata().get(ModelIdentity.NAME))) {
                models.of(name, field.toArrow());
            }
        });
        Schema wanted = plan.schema(revision);
        return has(read, wanted)
                ? new Refresh(this, null, List.of()).run(settled, full, patience)
                : rebuild(read, wanted);
    }

    ViewPlan plan() {
        return ViewPlan.of(query, source, models);
    }

    /// New rows have no values for the columns that users have added.
    private Snapshot allowNulls(Snapshot read) {
        List<AlterColumns.Alteration> alterations = ViewColumns.added(read.schema()).stream()
                .filter(field -> !field.nullable())
                .map(field -> new AlterColumns.Alteration(Sql.quote(List.of(field.name())), null, true, null))
                .toList();
        return alterations.isEmpty() ? read : AlterColumns.run(view, alterations, execution);
    }

    private boolean has(Snapshot version, Schema wanted) {
        return Origins.isOf(version, revision)
                && shape(ViewColumns.defined(version.schema()))
                        .equals(shape(LanceSchema.of(wanted).fields()));
    }

    /// A column that is copied from the source has the model that it has there.
    private static List<String> shape(List<LanceField> columns) {
        return columns.stream()
                .flatMap(LanceField::flatten)
                .map(field -> Arrays.asList(
                                field.name(),
                                field.logicalType(),
                                field.metadata().get(ModelIdentity.NAME),
                                ModelIdentity.of(field.toArrow()))
                        .toString())
                .toList();
    }

    /// The defined columns, and after them those that users have added to a version of the view.
    static Schema withAdded(Snapshot read, Schema defined) {
        Stream<Field> added = ViewColumns.added(read.schema()).stream()
                .filter(field -> defined.getFields().stream()
                        .noneMatch(other -> other.getName().equals(field.name())))
                .map(field -> Fields.withNullability(field.toArrow(), true));
        return new Schema(
                Stream.concat(defined.getFields().stream(), added).toList(),
                read.schema().metadata());
    }

    private Report<Refresh.Result> rebuild(Snapshot read, Schema defined) {
        Schema schema = withAdded(read, defined);
        String name = stagingName(revision, shape(LanceSchema.of(schema).fields()));
        boolean trusted = ViewEdits.of(read) != ViewEdits.VALUES;
        Report<Refresh.Result> staged =
                stage(name, schema, trusted ? origins.vectors(read, null, execution) : List.of());

        StagedRows rows = Staging.copy(view, name, execution);
        Transaction overwrite = Transaction.newBuilder()
                .setOverwrite(rows.asOverwrite())
                .putProperties(ViewColumns.SOURCE_VERSION, Long.toString(source.version()))
                .build();
        Snapshot made = swap(
                latest -> {
                    if (!latest.schema().equals(read.schema())) {
                        throw ErrorCode.CONFLICT.error(
                                "The view's columns were changed during its refresh; refresh it again");
                    }
                    return overwrite;
                },
                () -> FragmentWriter.discard(view.files(), rows.fragments()));
        Staging.delete(view, name);
        var result = new Refresh.Result(
                Refresh.Mode.REBUILD,
                made.rowCount(),
                read.rowCount(),
                staged.result().rowsFailed(),
                source.version(),
                made.version());
        return new Report<>(result, staged.settled(), staged.failures());
    }

    /// The same for the same purpose, so that a later try finds what an earlier one has saved.
    static String stagingName(Object... purpose) {
        return Long.toHexString(Fingerprints.of(purpose));
    }

    /// Brings a staging table in step with the source, and saves its rows as it goes.
    Report<Refresh.Result> stage(String name, Schema schema, List<KnownVectors> known) {
        Staging.ensure(view, name, schema, execution);
        return new Refresh(this, name, known).run(Set.of(), false, STAGING_PATIENCE);
    }

    /// `discard` deletes the new files, if the swap is certain not to have applied.
    Snapshot swap(Function<Snapshot, Transaction> plan, Runnable discard) {
        return Rollback.committing(() -> Swaps.run(view, plan, progress, execution), discard);
    }
}
