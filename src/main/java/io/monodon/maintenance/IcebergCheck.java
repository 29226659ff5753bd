package io.monodon.maintenance;

import io.monodon.base.Cancellation;
import io.monodon.base.ErrorCode;
import io.monodon.base.MonodonException;
import io.monodon.iceberg.RowReader;
import io.monodon.lance.dataset.cleanup.TableCheck;
import io.monodon.lance.dataset.cleanup.TableCheck.Problem;
import io.monodon.storage.ObjectInfo;
import io.monodon.tables.iceberg.IcebergTable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableScan;
import org.apache.iceberg.io.CloseableIterable;
import org.jspecify.annotations.Nullable;

/// Finds the missing and damaged files of an Iceberg branch's head, and its last snapshot without any. Data files
/// outside the table's folders are passed over.
final class IcebergCheck {
    private final IcebergTable table;
    private final boolean deep;
    private final Cancellation cancellation;

    /// The problems of each manifest and data file, which many snapshots share.
    private final Map<String, List<Problem>> known = new HashMap<>();

    IcebergCheck(IcebergTable table, boolean deep, Cancellation cancellation) {
        this.table = table;
        this.deep = deep;
        this.cancellation = cancellation;
    }

    TableCheck.Report run(@Nullable String branch) {
        Snapshot head = table.head(branch);
        if (head == null) {
            return new TableCheck.Report(0, List.of(), null);
        }
        List<Problem> problems = problemsOf(head);
        Snapshot good = head;
        while (good != null && !problemsOf(good).isEmpty()) {
            good = good.parentId() == null ? null : table.table().snapshot(good.parentId());
        }
        return new TableCheck.Report(head.snapshotId(), problems, good == null ? null : good.snapshotId());
    }

    private List<Problem> problemsOf(Snapshot snapshot) {
        return attempt(String.valueOf(snapshot.manifestListLocation()), problems -> {
            for (ManifestFile manifest : IcebergFiles.manifestsOf(table, snapshot)) {
                problems.addAll(known.computeIfAbsent(manifest.path(), _ -> problemsOf(manifest)));
            }
            if (deep && problems.isEmpty()) {
                decode(snapshot, problems);
            }
        });
    }

    private List<Problem> problemsOf(ManifestFile manifest) {
        return attempt(
                manifest.path(),
                problems -> IcebergFiles.forEachIn(table, manifest, file -> {
                    cancellation.check();
                    if (table.holds(file.location())) {
                        long size = table.stat(file.location())
                                .map(ObjectInfo::size)
                                .orElse(-1L);
                        if (size != file.fileSizeInBytes()) {
                            String wrong =
                                    "It has %d bytes, but the manifest says %d".formatted(size, file.fileSizeInBytes());
                            problems.add(new Problem(file.location(), size < 0 ? "It does not exist" : wrong));
                        }
                    }
                }));
    }

    private void decode(Snapshot snapshot, List<Problem> problems) {
        TableScan scan = table.table().newScan().useSnapshot(snapshot.snapshotId());
        var reader = new RowReader(table.table(), table.folderLocations(), scan.schema(), cancellation);
        try (CloseableIterable<FileScanTask> tasks = scan.planFiles()) {
            for (FileScanTask task : tasks) {
                if (reader.canRead(task)) {
                    String file = task.file().location();
                    String key = file
                            + task.deletes().stream().map(DeleteFile::location).toList();
                    problems.addAll(known.computeIfAbsent(key, _ -> attempt(file, _ -> reader.read(task, _ -> {}))));
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /// Storage that does not answer says nothing about a file, so that fails the check itself.
    private List<Problem> attempt(String file, Consumer<List<Problem>> read) {
        cancellation.check();
        var problems = new ArrayList<Problem>();
        try {
            read.accept(problems);
        } catch (RuntimeException e) {
            if (MonodonException.unwrap(e) instanceof MonodonException own
                    && own.code() != ErrorCode.FILE_NOT_FOUND
                    && own.code() != ErrorCode.DAMAGED_FILE) {
                throw own;
            }
            problems.add(new Problem(file, String.valueOf(e.getMessage())));
        }
        return problems;
    }
}
