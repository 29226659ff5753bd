package io.monodon.derive.view;

import static java.util.Objects.requireNonNull;

import io.monodon.base.ErrorCode;
import io.monodon.base.Execution;
import io.monodon.base.Progress;
import io.monodon.derive.column.Evaluation;
import io.monodon.derive.column.FillTask;
import io.monodon.derive.column.KnownVectors;
import io.monodon.derive.column.Report;
import io.monodon.derive.column.RowFailures;
import io.monodon.derive.column.TaskRunner;
import io.monodon.derive.source.Fingerprints;
import io.monodon.derive.source.LanceVersion;
import io.monodon.derive.source.SourceVersion;
import io.monodon.lance.dataset.Dataset;
import io.monodon.lance.dataset.edit.Staging;
import io.monodon.lance.expr.Formula;
import io.monodon.lance.proto.TableProto.DataFile;
import io.monodon.lance.proto.TransactionProto.Merge;
import io.monodon.lance.proto.TransactionProto.Transaction;
import io.monodon.lance.schema.LanceField;
import io.monodon.lance.schema.LanceSchema;
import io.monodon.lance.table.ComputedColumn;
import io.monodon.lance.table.DataFileWriter;
import io.monodon.lance.table.Snapshot;
import io.monodon.lance.table.TableFragment;
import io.monodon.lance.table.rowids.RowAddress;
import io.monodon.models.EmbeddingModel;
import io.monodon.models.EmbeddingModels;
import io.monodon.models.ModelIdentity;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.apache.arrow.vector.types.pojo.Schema;

/// Embeds a computed column again, with another model. The new vectors gather in a [Staging] table, as a view of the
/// texts, so a run that is cut short goes on from there. One version then has them all, and the column's indexes.
public final class Reembedding {
    private static final String VECTOR = "vector";

    /// A task is never cut short.
    private static final Duration PATIENCE = Duration.ofDays(365);

    public record Result(long rowsAssigned, long rowsFailed, long version) {}

    private final Dataset table;
    private final ComputedColumn column;
    private final EmbeddingModels models;
    private final Progress progress;
    private final Execution execution;

    /// The new column's file for each fragment that has had one, by the fingerprint of its inputs.
    private final Map<Long, FillTask.Result> files = new HashMap<>();

    public Reembedding(
            Dataset table, ComputedColumn column, EmbeddingModels models, Progress progress, Execution execution) {
        this.table = table;
        this.column = column;
        this.models = models;
        this.progress = progress;
        this.execution = execution;
    }

    /// The name of the model of each of a version's computed columns that has one.
    public static Map<LanceField, String> embeddings(Snapshot version) {
        var models = new LinkedHashMap<LanceField, String>();
        for (ComputedColumn column : ComputedColumn.of(version.schema())) {
            if (column.field().metadata().containsKey(ModelIdentity.NAME)) {
                Optional.ofNullable(column.formula().model()).ifPresent(model -> models.put(column.field(), model));
            }
        }
        return models;
    }

    /// A column's expression with another model's name, which is its last argument.
    public static String expression(ComputedColumn column, String model) {
        String old = requireNonNull(column.formula().model());
        String was = column.expression();
        // A comment may repeat the name.
        for (int at = was.lastIndexOf(old); at >= 0; at = was.lastIndexOf(old, at - 1)) {
            String sql =
                    new StringBuilder(was).replace(at, at + old.length(), model).toString();
            if (model.equals(new ComputedColumn(column.field(), sql, column.inputs())
                    .formula()
                    .model())) {
                return sql;
            }
        }
        throw ErrorCode.INVALID_INPUT.error("Column '" + column.name() + "' does not spell out its model's name");
    }

    public Report<Result> run(String model) {
        Snapshot read = table.latest(Long.MAX_VALUE);
        String sql = expression(column, model);
        Field wanted = field(sql);
        if (sql.equals(column.expression())
                && ModelIdentity.of(wanted)
                        .equals(ModelIdentity.of(model, column.field().toArrow()))) {
            return new Report<>(new Result(0, 0, read.version()), Set.of(), List.of());
        }

        var source = new LanceVersion(read);
        String query = "SELECT " + sql + "\nAS " + VECTOR + " FROM source";
        var origins = new Origins();
        TaskRunner<ViewTask, ViewTask.Result> runner =
                TaskRunner.alone((task, rows) -> task.run(source, table, models, rows, execution));
        var work = new ViewWork(query, 0, source, table, origins, models, runner, progress, execution);
        String name = ViewWork.stagingName(
                String.valueOf(read.files().branch()), column.field().id(), sql, ModelIdentity.of(wanted));
        Schema schema = work.plan().schema(0);
        work.stage(name, schema, stored(source, models.named(model)));
        List<KnownVectors> known = origins.vectors(Staging.open(table, name).latest(Long.MAX_VALUE), name, execution);

        // New values get a new field id, so that no reader or index takes the old ones for them.
        var ids = new AtomicInteger(table.latest().manifest().nextFieldId());
        LanceField field = LanceField.of(wanted, column.field().stored().getParentId(), ids::getAndIncrement);
        Snapshot made = work.swap(latest -> merge(latest, field, known), () -> discard(files.values()));
        Staging.delete(table, name);

        var failures = new RowFailures();
        long assigned = 0;
        for (TableFragment fragment : made.fragments()) {
            FillTask.Result result = files.remove(Fingerprints.ofColumns(fragment, column.inputs()));
            if (result != null) {
                assigned += result.assigned();
                failures.addAll(result.failures());
            }
        }
        discard(files.values());
        return new Report<>(new Result(assigned, failures.count(), made.version()), Set.of(), failures.first());
    }

    private Field field(String sql) {
        Formula formula = new ComputedColumn(column.field(), sql, column.inputs()).formula();
        Field made = ComputedColumn.declare(models.column(column.name(), formula), sql, formula.inputs());
        var metadata = new HashMap<>(column.field().metadata());
        metadata.putAll(made.getMetadata());
        return new Field(made.getName(), new FieldType(true, made.getType(), null, metadata), made.getChildren());
    }

    /// The column's present vectors, if the new model would give some texts the same.
    private List<KnownVectors> stored(LanceVersion source, EmbeddingModel model) {
        Formula formula = column.formula();
        Field vectors = column.field().toArrow();
        List<KnownVectors> known = ModelIdentity.of(requireNonNull(formula.model()), vectors).stream()
                .map(identity -> new KnownVectors(null, source.version(), column.name(), identity))
                .filter(place -> place.suits(model))
                .toList();
        for (KnownVectors place : known) {
            for (SourceVersion.Part part : source.parts(formula.inputs())) {
                source.readAll(part, formula.inputs(), execution, (offsets, batch) -> {
                    try (FieldVector texts =
                            Evaluation.values(formula.value(), VECTOR, batch, (_, _) -> {}, execution)) {
                        long[] fingerprints = KnownVectors.fingerprints(texts);
                        for (int row = 0; row < offsets.length; row++) {
                            place.add(fingerprints[row], RowAddress.of(part.fragmentId(), offsets[row]));
                        }
                    }
                });
            }
        }
        return known;
    }

    /// The change that gives a version the new field in place of the old. It writes the files that are still lacking.
    private Transaction merge(Snapshot read, LanceField field, List<KnownVectors> known) {
        if (!ComputedColumn.of(read.schema()).contains(column)
                || read.manifest().nextFieldId() > field.id()) {
            throw ErrorCode.CONFLICT.error("The table's columns were changed meanwhile; try again");
        }
        List<LanceField> fields = read.schema().fields().stream()
                .map(each -> each.equals(column.field()) ? field : each)
                .toList();
        Merge.Builder merge = Merge.newBuilder()
                .addAllFields(new LanceSchema(fields, Map.of()).storedFields())
                .putAllSchemaMetadata(read.manifest().stored().getSchemaMetadataMap());
        Snapshot empty = table.commits()
                .preview(read, Transaction.newBuilder().setMerge(merge).build());
        for (TableFragment fragment : read.fragments()) {
            DataFile file = files.computeIfAbsent(
                            Fingerprints.ofColumns(fragment, column.inputs()),
                            _ -> new FillTask(read.version(), fragment.id(), field.id(), 0, PATIENCE)
                                    .run(table, empty, models, known, execution))
                    .file();
            merge.addFragments(
                    file == null
                            ? fragment.stored()
                            : fragment.stored().toBuilder().addFiles(file).build());
        }
        return Transaction.newBuilder().setMerge(merge).build();
    }

    private void discard(Collection<FillTask.Result> results) {
        results.stream()
                .map(FillTask.Result::file)
                .filter(Objects::nonNull)
                .forEach(file -> DataFileWriter.discard(table.files(), file));
    }
}
