package io.monodon.tables.iceberg.edit;

import io.monodon.base.ErrorCode;
import io.monodon.base.Execution;
import io.monodon.base.MonodonException;
import io.monodon.base.Progress;
import io.monodon.derive.diff.VersionDiff;
import io.monodon.derive.merge.MergeOptions;
import io.monodon.derive.merge.MergeReport;
import io.monodon.derive.merge.RowMerge;
import io.monodon.derive.source.IcebergVersion;
import io.monodon.iceberg.FromIceberg;
import io.monodon.tables.iceberg.IcebergTable;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.StaticTableOperations;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.exceptions.ValidationException;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.SnapshotUtil;

/// Merges a snapshot of an Iceberg branch into main, as one snapshot of [CopyOnWrite]. All branches have the table's
/// columns, so there are only rows to carry.
///
/// @param head the branch's snapshot
public record IcebergMerge(
        IcebergTable table, long head, MergeOptions options, Progress progress, Execution execution) {
    /// In the summary of a merge's snapshot, the branch's. New rows get other ids, so a second merge would double them.
    private static final String MERGED = "monodon.merged-snapshot";

    public MergeReport run() {
        try {
            return merge();
        } catch (ValidationException e) {
            throw ErrorCode.CONFLICT.error(String.valueOf(e.getMessage()), e);
        } catch (RuntimeException e) {
            throw MonodonException.unwrap(e);
        }
    }

    private MergeReport merge() {
        var main = new IcebergVersion(table.table(), table.folderLocations(), null);
        List<Long> ourLine = lineOf(main.version());
        List<Long> theirLine = lineOf(head);
        Set<Long> ours = Set.copyOf(ourLine);
        long base = theirLine.stream()
                .filter(ours::contains)
                .findFirst()
                .orElseThrow(() -> ErrorCode.VERSION_NOT_FOUND.error(
                        "Snapshots have expired since the branch began, so what it has changed is unknown"));
        Set<String> theirs = theirLine.subList(0, theirLine.indexOf(base)).stream()
                .map(String::valueOf)
                .collect(Collectors.toSet());
        var versions = new MergeReport.Versions(base, main.version(), head);
        Optional<String> earlier = mergedAmong(theirs, SnapshotUtil.currentAncestors(table.table()));
        if (earlier.isPresent()) {
            boolean same = VersionDiff.of(main.at(Long.parseLong(earlier.get())), main.at(head))
                    .isEmpty(namesOf(main, _ -> true), execution);
            return MergeReport.without(versions, same ? List.of() : List.of(MergeReport.Refusal.mergedBefore()));
        }
        main.columns().forEach(FromIceberg::checkWritable);
        List<String> columns = namesOf(main, _ -> true);
        List<String> keys = namesOf(main, main.icebergSchema().identifierFieldIds()::contains);
        var rows = new RowMerge(
                main.at(base),
                new RowMerge.Side(VersionDiff.of(main.at(base), main), columns, keys),
                new RowMerge.Side(VersionDiff.of(main.at(base), main.at(head)), columns, keys),
                options.winner(),
                execution);
        MergeReport report = rows.report(versions, List.of());
        if (report.status() != MergeReport.Status.READY || !options.writes()) {
            return report;
        }
        progress.report(0.2);
        return commit(rows, columns, report, theirs, options.checks() != null || !keys.isEmpty());
    }

    /// A snapshot and those before it that are kept, and then 0 if none has expired.
    private List<Long> lineOf(long snapshot) {
        var line = new ArrayList<Long>();
        for (long id = snapshot; id == 0 || table.table().snapshot(id) != null; ) {
            line.add(id);
            if (id == 0) {
                break;
            }
            id = Objects.requireNonNullElse(table.table().snapshot(id).parentId(), 0L);
        }
        return line;
    }

    private static Optional<String> mergedAmong(Set<String> branch, Iterable<Snapshot> main) {
        return StreamSupport.stream(main.spliterator(), false)
                .flatMap(snapshot -> Stream.ofNullable(snapshot.summary()))
                .map(summary -> summary.getOrDefault(MERGED, ""))
                .filter(branch::contains)
                .findFirst();
    }

    private static List<String> namesOf(IcebergVersion version, IntPredicate id) {
        return version.columns().stream()
                .filter(field -> id.test(field.fieldId()))
                .map(Types.NestedField::name)
                .toList();
    }

    /// @param exact whether any change to main meanwhile spoils it
    private MergeReport commit(
            RowMerge rows, List<String> columns, MergeReport report, Set<String> theirs, boolean exact) {
        var failed = new ArrayList<MergeReport.FailedCheck>();
        try (var changes = new MergedRows(rows, columns, table.table().schema().asStruct(), execution)) {
            new CopyOnWrite(table, changes, execution).commit(exact, update -> {
                update.set(MERGED, Long.toString(head));
                update.validateWith(ancestors -> mergedAmong(theirs, ancestors).isEmpty());
                progress.report(0.8);
                if (options.checks() != null) {
                    failed.addAll(check(update.apply()));
                }
                if (options.dryRun() || !failed.isEmpty()) {
                    return false;
                }
                progress.beforeCommit();
                return true;
            });
        }
        if (options.dryRun() || !failed.isEmpty()) {
            return report.checked(failed);
        }
        return report.merged(table.metadata().snapshots().reversed().stream()
                .filter(made -> Long.toString(head).equals(made.summary().get(MERGED)))
                .findFirst()
                .orElseThrow()
                .snapshotId());
    }

    /// Runs the checks on a snapshot that is not committed, and deletes its metadata unless it is about to be.
    private List<MergeReport.FailedCheck> check(Snapshot staged) {
        TableMetadata metadata = TableMetadata.buildFrom(table.metadata())
                .setBranchSnapshot(staged, SnapshotRef.MAIN_BRANCH)
                .build();
        Table merged = new BaseTable(
                new StaticTableOperations(metadata, table.io()), table.table().name(), _ -> {});
        boolean abandoned = true;
        try {
            List<MergeReport.FailedCheck> failed =
                    options.check(() -> new IcebergVersion(merged, table.folderLocations(), null));
            abandoned = options.dryRun() || !failed.isEmpty();
            return failed;
        } finally {
            if (abandoned) {
                staged.allManifests(table.io()).stream()
                        .filter(manifest -> Objects.equals(manifest.snapshotId(), staged.snapshotId()))
                        .forEach(manifest -> table.io().deleteFile(manifest.path()));
                table.io().deleteFile(staged.manifestListLocation());
            }
        }
    }
}
