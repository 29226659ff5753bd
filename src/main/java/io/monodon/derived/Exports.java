package io.monodon.derived;

import io.monodon.access.Gatekeeper;
import io.monodon.access.Permit;
import io.monodon.base.ErrorCode;
import io.monodon.base.Execution;
import io.monodon.base.Rollback;
import io.monodon.base.Workers;
import io.monodon.db.Records;
import io.monodon.derive.source.SourceVersion;
import io.monodon.derive.source.Split;
import io.monodon.derive.view.Origins;
import io.monodon.iceberg.ToIceberg;
import io.monodon.jobs.Claim;
import io.monodon.jobs.Job;
import io.monodon.jobs.JobHandler;
import io.monodon.jobs.JobQueue;
import io.monodon.lance.dataset.ViewColumns;
import io.monodon.model.Action;
import io.monodon.model.Caller;
import io.monodon.model.Name;
import io.monodon.tables.iceberg.IcebergCreation;
import io.monodon.tables.iceberg.IcebergTable;
import io.monodon.tables.iceberg.IcebergTables;
import io.monodon.tables.iceberg.RowWriter;
import io.monodon.tables.lance.Pin;
import io.monodon.tables.lance.Target;
import io.monodon.tables.read.LanceSnapshot;
import io.monodon.tables.read.TableReads;
import jakarta.inject.Singleton;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongConsumer;
import java.util.stream.Collectors;
import org.apache.arrow.vector.types.pojo.Schema;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.OverwriteFiles;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.rest.requests.CreateTableRequest;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/// Copies a version of a Lance table into an Iceberg table, as one snapshot that replaces all its rows.
@Singleton
public record Exports(
        Gatekeeper gatekeeper,
        TableReads reads,
        IcebergTables iceberg,
        IcebergCreation creation,
        Lineages lineages,
        JobQueue jobs,
        JobSupport support)
        implements JobHandler {
    static final String KIND = "export";

    private static final String JOB = "monodon.job";

    /// @param columns null for all
    /// @param replace whether the target may exist
    public record Request(
            Target from, Pin pin, Name to, @Nullable List<String> columns, boolean replace, boolean truncateTimes) {}

    record Spec(UUID source, @Nullable String branch, long version, List<String> columns, boolean truncateTimes) {}

    record Prepared(Permit target, Spec spec, SourceVersion source) {}

    record Result(long rows, long files, long sourceVersion, String snapshotId) {}

    /// Pins the version, makes the target if it is new, and returns the job that fills it.
    public UUID ask(Request request) {
        Prepared export = prepare(request);
        UUID target = export.target.entry().id();
        stopFollowing(target);
        return jobs.submit(target, KIND, export.spec, request.from.caller());
    }

    void stopFollowing(UUID export) {
        Records.write(() -> FollowingExport.deleteById(export)).known("the export stopped following");
        jobs.cancel(new Job.Key(export, ExportRefreshes.KIND, ""));
    }

    Prepared prepare(Request request) {
        Caller caller = request.from.caller();
        Permit from = gatekeeper.admit(caller, Action.READ, request.from.name());
        LanceSnapshot pinned = reads.openLance(from, request.from.branch(), request.pin);
        SourceVersion source = pinned.source();
        List<String> columns = request.columns != null ? request.columns : Origins.otherColumns(source);
        Types.StructType type = ToIceberg.struct(select(source, columns));
        if (!request.replace
                || gatekeeper.admit(caller, Action.WRITE, request.to).find().isEmpty()) {
            if (request.to.isRoot()) {
                throw ErrorCode.INVALID_INPUT.error("'to' must name a table");
            }
            creation.createTable(
                    caller,
                    request.to.parent(),
                    CreateTableRequest.builder()
                            .withName(request.to.last())
                            .withSchema(type.asSchema())
                            .build());
        }
        Permit target = gatekeeper.admit(caller, Action.WRITE, request.to);
        var spec = new Spec(from.entry().id(), pinned.branch(), source.version(), columns, request.truncateTimes);
        open(target, spec, source);
        return new Prepared(target, spec, source);
    }

    private static Schema select(SourceVersion source, List<String> columns) {
        if (columns.isEmpty() || Set.copyOf(columns).size() < columns.size()) {
            throw ErrorCode.INVALID_INPUT.error("'columns' must name at least one column, and none twice");
        }
        source.checkReadable(columns);
        return new Schema(columns.stream().map(source.schema()::findField).toList());
    }

    IcebergTable open(Permit permit, Spec spec, SourceVersion source) {
        Types.StructType wanted = ToIceberg.struct(select(source, spec.columns));
        IcebergTable target = iceberg.open(permit);
        String has = shape(target.table().schema().asStruct());
        if (!has.equals(shape(wanted))) {
            throw ErrorCode.INVALID_INPUT.error(
                    "Table %s has the columns %s, but the export has %s".formatted(permit.name(), has, shape(wanted)));
        }
        return target;
    }

    /// Names, types and whether values are required, without ids and comments.
    private static String shape(org.apache.iceberg.types.Type type) {
        return type.isNestedType()
                ? type.asNestedType().fields().stream()
                        .map(field ->
                                field.name() + ": " + (field.isRequired() ? "required " : "") + shape(field.type()))
                        .collect(Collectors.joining(", ", type.typeId().name().toLowerCase(Locale.ROOT) + "<", ">"))
                : type.toString();
    }

    @Override
    public String kind() {
        return KIND;
    }

    @Override
    public void run(Claim claim, Execution execution) {
        Job job = claim.job();
        Spec spec = claim.spec(Spec.class);
        SourceVersion source = reads.openLance(
                        support.admitSource(job.caller(), spec.source), spec.branch, new Pin.Version(spec.version))
                .source();
        IcebergTable target = open(support.admit(job).orElseThrow(), spec, source);
        Result result = replaceRows(spec, source, target, Map.of(), claim, execution);
        lineages.record(
                job.entryId(),
                Long.parseLong(result.snapshotId),
                Lineages.Operation.EXPORT,
                spec.source,
                spec.branch,
                spec.version);
        claim.answer(result);
    }

    /// @param marks for the snapshot's summary
    Result replaceRows(
            Spec spec,
            SourceVersion source,
            IcebergTable target,
            Map<String, String> marks,
            Claim claim,
            Execution execution) {
        List<Split> splits = source.parts(spec.columns).stream()
                .map(part -> new Split(part, source.live(part, execution)))
                .toList();
        List<List<Split>> groups = Split.grouped(splits, 1);
        var files = new ConcurrentLinkedQueue<DataFile>();
        var rows = new AtomicLong();
        double total = Split.count(splits);
        LongConsumer copied = count -> claim.report(rows.addAndGet(count) / total);
        try (var rollback = new Rollback(() -> target.discard(files))) {
            rollback.run(() -> {
                Workers.forEach(
                        groups.size(), i -> files.addAll(copy(spec, source, groups.get(i), target, copied, execution)));
                OverwriteFiles overwrite = target.table().newOverwrite().overwriteByRowFilter(Expressions.alwaysTrue());
                files.forEach(overwrite::addFile);
                summary(spec, marks, claim).forEach(overwrite::set);
                claim.beforeCommit();
                target.commit(overwrite);
            });
        }
        return new Result(rows.get(), files.size(), spec.version, snapshotOf(target, claim));
    }

    static Map<String, String> summary(Spec spec, Map<String, String> marks, Claim claim) {
        var summary = new HashMap<>(marks);
        summary.put(ViewColumns.SOURCE_VERSION, Long.toString(spec.version));
        summary.put(JOB, claim.job().id().toString());
        return summary;
    }

    /// The id of the snapshot that a job has just committed.
    static String snapshotOf(IcebergTable target, Claim claim) {
        return target.metadata().snapshots().reversed().stream()
                .filter(made ->
                        claim.job().id().toString().equals(made.summary().get(JOB)))
                .map(made -> Long.toString(made.snapshotId()))
                .findFirst()
                .orElseThrow();
    }

    /// Writes rows as data files, and commits nothing. `copied` hears the number of rows in each batch.
    private static List<DataFile> copy(
            Spec spec,
            SourceVersion source,
            List<Split> splits,
            IcebergTable target,
            LongConsumer copied,
            Execution execution) {
        Schema schema = select(source, spec.columns);
        Types.StructType type = target.table().schema().asStruct();
        var converter = new ToIceberg(spec.truncateTimes);
        try (var writer = new RowWriter(target, target.table().schema())) {
            for (Split split : splits) {
                source.read(split.part(), spec.columns, split.rows(), execution, (_, lent) -> {
                    converter.forEach(schema, lent, type, execution, writer::write);
                    copied.accept(lent.rowCount());
                    return true;
                });
            }
            return writer.finish();
        }
    }
}
