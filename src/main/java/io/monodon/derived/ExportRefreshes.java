package io.monodon.derived;

import static java.util.Objects.requireNonNull;

import io.monodon.access.Gatekeeper;
import io.monodon.access.Permit;
import io.monodon.arrow.BatchStream;
import io.monodon.arrow.Batches;
import io.monodon.arrow.Slots;
import io.monodon.base.ErrorCode;
import io.monodon.base.Execution;
import io.monodon.base.MonodonException;
import io.monodon.db.Records;
import io.monodon.derive.diff.ChangeType;
import io.monodon.derive.diff.ColumnChange;
import io.monodon.derive.diff.RowChanges;
import io.monodon.derive.source.SourceVersion;
import io.monodon.iceberg.ToIceberg;
import io.monodon.jobs.Claim;
import io.monodon.jobs.Job;
import io.monodon.jobs.JobHandler;
import io.monodon.jobs.JobQueue;
import io.monodon.lance.dataset.ViewColumns;
import io.monodon.model.Action;
import io.monodon.model.Caller;
import io.monodon.model.Name;
import io.monodon.tables.iceberg.IcebergTable;
import io.monodon.tables.iceberg.edit.MergeOnRead;
import io.monodon.tables.lance.Pin;
import io.monodon.tables.read.TableChanges;
import io.monodon.tables.read.TableReads;
import io.monodon.tables.read.VersionName;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.arrow.vector.types.pojo.Schema;
import org.apache.iceberg.DataOperations;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/// Keeps exports in step with their sources, by the source's feed. An export is copied anew if the version that it
/// holds
/// is unknown or has expired, or if someone else has changed its rows.
@Singleton
public record ExportRefreshes(
        Gatekeeper gatekeeper, TableReads reads, Exports exports, Lineages lineages, JobQueue jobs, JobSupport support)
        implements JobHandler {
    /// The database asks for jobs of this kind too.
    static final String KIND = "refresh_export";

    private static final String REVISION = "monodon.export";

    /// The rows to delete are held on the heap. Past so many, the export is copied anew.
    private static final long MOST_LEAVING_ROWS = 1_000_000;

    /// A refresh that fails may have copied the whole table, so it is tried only so often.
    private static final Duration BETWEEN_TRIES = Duration.ofHours(1);

    private static final String BEHIND = """
            SELECT entry_id FROM following_export
            JOIN entry source ON source.id = source_id JOIN entry target ON target.id = entry_id
            WHERE source.version > source_version AND source.parent_id IS NOT NULL AND target.parent_id IS NOT NULL""";

    /// @param source null if the caller may not know of it, and then so is `behind`
    /// @param behind whether the source has a later version
    public record Following(
            @Nullable Name source,
            String owner,
            @Nullable String sourceVersion,
            @Nullable Boolean behind) {}

    /// Asks again for the refreshes that have failed, since their source may never have another commit.
    public void retry() {
        List<UUID> behind = Records.call(() -> FollowingExport.getSession()
                .createNativeQuery(BEHIND, UUID.class)
                .list());
        for (UUID export : behind) {
            var key = new Job.Key(export, KIND, "");
            if (!jobs.isActive(key) && jobs.failedWithin(key, BETWEEN_TRIES).isEmpty()) {
                jobs.suggest(key, "{}", Duration.ZERO);
            }
        }
    }

    /// Makes the target if it is new, and returns the job that fills it first.
    public UUID follow(Exports.Request request) {
        if (!(request.pin() instanceof Pin.Latest)
                || !Objects.requireNonNullElse(request.from().branch(), "main").equals("main")) {
            throw ErrorCode.INVALID_INPUT.error(
                    "With 'auto_refresh' an export follows main, and takes no 'branch', 'version' or 'tag'");
        }
        Exports.Prepared export = exports.prepare(request);
        checkFormat(exports.open(export.target(), export.spec(), export.source()));
        var row = new FollowingExport();
        row.entryId = export.target().entry().id();
        row.sourceId = export.spec().source();
        row.revision = UUID.randomUUID();
        row.columns = export.spec().columns();
        row.truncateTimes = request.truncateTimes();
        row.owner = request.from().caller().name();
        Records.save(row).known("the export was recorded");
        return jobs.enqueue(
                new Job.Key(row.entryId, KIND, ""), "{}", request.from().caller());
    }

    private static void checkFormat(IcebergTable target) {
        if (!MergeOnRead.suits(target)) {
            throw ErrorCode.UNSUPPORTED.error("Only a table of Iceberg's format 2 can follow its source");
        }
    }

    public Following describe(Permit export) {
        export.require(Action.DESCRIBE);
        FollowingExport row = find(export);
        Optional<Permit> source = gatekeeper.admitIfAllowed(export.caller(), Action.DESCRIBE, row.sourceId);
        return new Following(
                source.map(Permit::name).orElse(null),
                row.owner,
                row.snapshotId == 0 ? null : Long.toString(row.sourceVersion),
                source.map(permit -> permit.entry().version() > row.sourceVersion)
                        .orElse(null));
    }

    /// The export keeps the rows that it has.
    public void stop(Permit export) {
        export.require(Action.WRITE);
        exports.stopFollowing(find(export).entryId);
    }

    private static FollowingExport find(Permit export) {
        return Records.find(FollowingExport.class, export.entry().id())
                .orElseThrow(() -> ErrorCode.NOT_FOUND.error(export.name() + " is no export that follows its source"));
    }

    @Override
    public String kind() {
        return KIND;
    }

    @Override
    public void run(Claim claim, Execution execution) {
        Records.find(FollowingExport.class, claim.job().entryId())
                .ifPresent(row -> gatekeeper
                        .admit(new Caller(row.owner), Action.WRITE, row.entryId)
                        .ifPresent(target -> refresh(row, target, claim, execution)));
    }

    private void refresh(FollowingExport row, Permit permit, Claim claim, Execution execution) {
        Permit from = support.admitSource(new Caller(row.owner), row.sourceId);
        SourceVersion source = reads.openLance(from, null, Pin.orNewest(null)).source();
        var spec = new Exports.Spec(row.sourceId, null, source.version(), row.columns, row.truncateTimes);
        IcebergTable target = exports.open(permit, spec, source);
        checkFormat(target);
        Map<String, String> marks = Map.of(REVISION, row.revision.toString());
        Exports.Result result = changesSince(row, target, from, spec)
                .flatMap(changes -> apply(changes, spec, target, marks, claim, execution))
                .orElseGet(() -> exports.replaceRows(spec, source, target, marks, claim, execution));
        long snapshot = Long.parseLong(result.snapshotId());
        Records.write(() -> FollowingExport.update(
                        "snapshotId = ?1, sourceVersion = ?2 where entryId = ?3 and revision = ?4",
                        snapshot,
                        spec.version(),
                        row.entryId,
                        row.revision))
                .known("the refresh was recorded");
        if (result.files() > 0 || snapshot != row.snapshotId || !claim.job().isAutomatic()) {
            lineages.record(row.entryId, snapshot, Lineages.Operation.EXPORT, row.sourceId, null, spec.version());
            claim.answer(result);
        }
    }

    private Optional<TableChanges> changesSince(
            FollowingExport row, IcebergTable target, Permit source, Exports.Spec spec) {
        try {
            return heldVersion(row, target)
                    .map(held -> reads.changes(
                            source,
                            VersionName.at(null, held),
                            VersionName.at(null, spec.version()),
                            row.columns,
                            null))
                    // The export's column has the values of whichever had that name.
                    .filter(changes -> changes.columnChanges().stream()
                            .noneMatch(column -> row.columns.contains(column.name())
                                    && column.change() != ColumnChange.Change.WIDENED));
        } catch (MonodonException e) {
            e.rethrowUnless(ErrorCode.VERSION_NOT_FOUND);
            return Optional.empty();
        }
    }

    /// The version of the source whose rows the export has, if only its own refreshes and upkeep have touched it since.
    private static Optional<Long> heldVersion(FollowingExport row, IcebergTable target) {
        for (Snapshot snapshot = target.head(null); snapshot != null; ) {
            if (snapshot.snapshotId() == row.snapshotId) {
                return Optional.of(row.sourceVersion);
            }
            if (row.revision.toString().equals(snapshot.summary().get(REVISION))) {
                return Optional.ofNullable(snapshot.summary().get(ViewColumns.SOURCE_VERSION))
                        .map(Long::valueOf);
            }
            if (!DataOperations.REPLACE.equals(snapshot.operation()) || snapshot.parentId() == null) {
                break;
            }
            if (snapshot.parentId() == row.snapshotId) {
                return Optional.of(row.sourceVersion);
            }
            snapshot = target.table().snapshot(snapshot.parentId());
        }
        return Optional.empty();
    }

    /// Empty if the export must be copied anew.
    private static Optional<Exports.Result> apply(
            TableChanges changes,
            Exports.Spec spec,
            IcebergTable target,
            Map<String, String> marks,
            Claim claim,
            Execution execution) {
        RowChanges.Counts counts = changes.count(execution);
        if (counts.updated() + counts.deleted() > MOST_LEAVING_ROWS) {
            return Optional.empty();
        }
        if (counts.equals(new RowChanges.Counts(0, 0, 0))) {
            long head = requireNonNull(target.head(null)).snapshotId();
            return Optional.of(new Exports.Result(0, 0, spec.version(), Long.toString(head)));
        }
        Types.StructType type = target.table().schema().asStruct();
        var converter = new ToIceberg(spec.truncateTimes());
        try (var edits = new MergeOnRead(target, execution);
                BatchStream rows = changes.scan(spec.columns(), execution)) {
            var values = new Schema(
                    rows.schema().getFields().subList(0, spec.columns().size()));
            Batches.forEach(rows, batch -> {
                var types = new Slots(batch.column(ChangeType.COLUMN.getName()));
                var next = new AtomicInteger();
                converter.forEach(values, batch, type, execution, record -> {
                    switch (ChangeType.valueOf(
                            types.text(next.getAndIncrement()).toUpperCase(Locale.ROOT))) {
                        case INSERT, UPDATE_AFTER -> edits.insert(record);
                        case DELETE, UPDATE_BEFORE -> edits.delete(record);
                    }
                });
            });
            return edits.commit(Exports.summary(spec, marks, claim), claim).stream()
                    .mapToObj(files -> new Exports.Result(
                            counts.inserted() + counts.updated(),
                            files,
                            spec.version(),
                            Exports.snapshotOf(target, claim)))
                    .findFirst();
        }
    }
}
