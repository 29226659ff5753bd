package io.monodon.maintenance;

import io.monodon.base.Cancellation;
import io.monodon.base.ErrorCode;
import io.monodon.base.Progress;
import io.monodon.base.Rollback;
import io.monodon.iceberg.RowReader;
import io.monodon.tables.iceberg.IcebergTable;
import io.monodon.tables.iceberg.RowWriter;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.RewriteFiles;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.util.BinPacking;
import org.apache.iceberg.util.ContentFileUtil;
import org.apache.iceberg.util.PartitionMap;

/// Merges the small data files of an Iceberg table's main branch within their partitions, and applies their deletes.
final class IcebergCompaction {
    /// Unasked, it waits for this many small files, or delete files on one.
    private static final int WORTHWHILE = 5;
    /// A commit follows once this many full files' worth has been read, so that a failure loses little.
    private static final int FILES_PER_COMMIT = 8;

    /// A brief merge passes over a table whose manifests are larger, since it would have to read them all.
    private static final long BRIEF_MANIFEST_BYTES = 2 << 20;

    private static final long BRIEF_FILE_BYTES = 1 << 20;
    private static final int BRIEF_DELETE_FILES = 128;
    /// Of files that are taken only for their deletes.
    private static final int BRIEF_REWRITES = 16;

    private static final long TINY_TABLE_BYTES = 256 << 10;

    private final IcebergTable table;
    private final IcebergEffort effort;
    private final Cancellation cancellation;
    private final long target;
    private final Schema columns;
    private final RowReader reader;
    private long tableBytes;

    IcebergCompaction(IcebergTable table, IcebergEffort effort, Cancellation cancellation) {
        this.table = table;
        this.effort = effort;
        this.cancellation = cancellation;
        target = RowWriter.targetBytes(table.table());
        columns = table.storedColumns();
        reader = new RowReader(table.table(), table.folderLocations(), columns, cancellation);
    }

    private record Rewritten(List<FileScanTask> before, List<DataFile> after) {}

    void run(Progress progress, Counts counts) {
        Snapshot read = table.table().currentSnapshot();
        if (read == null) {
            return;
        }
        List<List<FileScanTask>> groups = plan(read);
        var pending = new ArrayList<Rewritten>();
        long bytes = 0;
        for (int i = 0; i < groups.size(); i++) {
            pending.add(rewrite(groups.get(i)));
            progress.report((i + 1.0) / groups.size());
            bytes += bytesOf(groups.get(i));
            if (i == groups.size() - 1 || bytes / FILES_PER_COMMIT >= target) {
                progress.beforeCommit();
                commit(read, pending, counts);
                progress.report((i + 1.0) / groups.size());
                pending.clear();
                bytes = 0;
            }
        }
    }

    private List<List<FileScanTask>> plan(Snapshot read) {
        if (effort == IcebergEffort.BRIEF && manifestBytes(read) > BRIEF_MANIFEST_BYTES) {
            return List.of();
        }
        PartitionMap<List<FileScanTask>> partitions =
                PartitionMap.create(table.table().specs());
        try (CloseableIterable<FileScanTask> files = table.table().newScan().planFiles()) {
            for (FileScanTask file : files) {
                cancellation.check();
                tableBytes += file.length();
                if (isCandidate(file) && reader.canRead(file)) {
                    partitions
                            .computeIfAbsent(file.spec().specId(), file.partition(), ArrayList::new)
                            .add(file);
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        List<List<FileScanTask>> groups = partitions.values().stream()
                .map(this::choose)
                .flatMap(files -> new BinPacking.ListPacker<FileScanTask>(target, 1, false)
                        .pack(files, FileScanTask::length).stream())
                .filter(group -> group.size() > 1 || hasManyDeletes(group.getFirst()))
                .toList();
        return effort == IcebergEffort.BRIEF ? first(groups) : groups;
    }

    private long manifestBytes(Snapshot read) {
        return read.allManifests(table.io()).stream()
                .mapToLong(ManifestFile::length)
                .sum();
    }

    private boolean isCandidate(FileScanTask file) {
        boolean small = file.length() < target / 4 * 3;
        return effort == IcebergEffort.BRIEF
                ? small && file.length() < BRIEF_FILE_BYTES && file.deletes().size() <= BRIEF_DELETE_FILES
                : small || hasManyDeletes(file);
    }

    /// The groups that a writer can wait for.
    private static List<List<FileScanTask>> first(List<List<FileScanTask>> groups) {
        int count = 0;
        for (long files = 0, bytes = 0;
                count < groups.size() && files < IcebergEffort.BRIEF_FILES && bytes < IcebergEffort.BRIEF_BYTES;
                count++) {
            files += groups.get(count).size();
            bytes += bytesOf(groups.get(count));
        }
        return groups.subList(0, count);
    }

    /// An equality delete applies to every earlier file, so a brief merge rewrites only a tiny table for its sake.
    private boolean hasManyDeletes(FileScanTask task) {
        long deleted = task.deletes().stream()
                .filter(ContentFileUtil::isFileScoped)
                .mapToLong(DeleteFile::recordCount)
                .sum();
        return deleted > task.file().recordCount() / 3
                || switch (effort) {
                    case FULL -> !task.deletes().isEmpty();
                    case WORTHWHILE -> task.deletes().size() >= WORTHWHILE;
                    case BRIEF -> task.deletes().size() >= WORTHWHILE && tableBytes <= TINY_TABLE_BYTES;
                };
    }

    /// The files keep their order of writing, which often is an order of their values.
    private List<FileScanTask> choose(List<FileScanTask> files) {
        List<FileScanTask> small = effort.choose(files, FileScanTask::length);
        return Stream.concat(
                        effort == IcebergEffort.FULL || small.size() >= WORTHWHILE ? small.stream() : Stream.empty(),
                        files.stream()
                                .filter(this::hasManyDeletes)
                                .limit(effort == IcebergEffort.BRIEF ? BRIEF_REWRITES : Long.MAX_VALUE))
                .distinct()
                .sorted(Comparator.comparing(task -> task.file().dataSequenceNumber()))
                .toList();
    }

    private static long bytesOf(List<FileScanTask> files) {
        return files.stream().mapToLong(FileScanTask::length).sum();
    }

    private Rewritten rewrite(List<FileScanTask> group) {
        try (var writer = new RowWriter(table, columns)) {
            for (FileScanTask task : group) {
                long rows = reader.read(task, row -> writer.write(row, task));
                if (task.deletes().isEmpty() && rows != task.file().recordCount()) {
                    throw ErrorCode.DAMAGED_FILE.error("File %s has %d rows, but its manifest says %d"
                            .formatted(task.file().location(), rows, task.file().recordCount()));
                }
            }
            return new Rewritten(group, writer.finish());
        }
    }

    /// The new files take the sequence number that was read, so equality deletes that came since still apply to them.
    /// The library refuses the commit if a file has gone or has gained position deletes.
    private void commit(Snapshot read, List<Rewritten> groups, Counts counts) {
        RewriteFiles rewrite = table.table().newRewrite().validateFromSnapshot(read.snapshotId());
        rewrite.dataSequenceNumber(read.sequenceNumber());
        List<FileScanTask> before =
                groups.stream().flatMap(group -> group.before().stream()).toList();
        List<DataFile> after =
                groups.stream().flatMap(group -> group.after().stream()).toList();
        for (FileScanTask task : before) {
            rewrite.deleteFile(task.file());
            task.deletes().stream().filter(ContentFileUtil::isFileScoped).forEach(rewrite::deleteFile);
        }
        after.forEach(rewrite::addFile);
        try (var rollback = new Rollback(() -> table.discard(after))) {
            rollback.run(() -> table.commit(rewrite));
        }
        counts.add("files_removed", before.size()).add("files_added", after.size());
    }
}
