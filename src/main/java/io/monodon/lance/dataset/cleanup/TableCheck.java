package io.monodon.lance.dataset.cleanup;

import io.monodon.arrow.RowRanges;
import io.monodon.base.ErrorCode;
import io.monodon.base.Execution;
import io.monodon.base.MonodonException;
import io.monodon.lance.dataset.Dataset;
import io.monodon.lance.file.ColumnReader;
import io.monodon.lance.file.FileReader;
import io.monodon.lance.index.Segment;
import io.monodon.lance.proto.TableProto.DataFile;
import io.monodon.lance.proto.TableProto.DeletionFile;
import io.monodon.lance.proto.TableProto.IndexFile;
import io.monodon.lance.schema.LanceField;
import io.monodon.lance.table.DeletionFiles;
import io.monodon.lance.table.FragmentReader;
import io.monodon.lance.table.ManagedBlobs;
import io.monodon.lance.table.Snapshot;
import io.monodon.lance.table.TableCache;
import io.monodon.lance.table.TableFiles;
import io.monodon.lance.table.TableFragment;
import io.monodon.lance.table.Versions;
import io.monodon.storage.ObjectStore;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/// Finds the missing and damaged files of a version, and the last version without any. It reads past the caches.
public final class TableCheck {
    private static final long BATCH_BYTES = 8 << 20;

    private final boolean deep;
    private final Execution execution;

    /// The problems of each fragment and index segment, which many versions share.
    private final Map<Object, List<Problem>> known = new HashMap<>();

    private TableCheck(boolean deep, Execution execution) {
        this.deep = deep;
        this.execution = execution;
    }

    public record Problem(String file, String problem) {}

    /// @param problems those of the newest version
    /// @param lastGoodVersion null if every version has some
    public record Report(
            long version, List<Problem> problems, @Nullable Long lastGoodVersion) {}

    /// @param deep whether to decode every row, rather than only open each file
    public static Report run(Dataset dataset, boolean deep, Execution execution) {
        var check = new TableCheck(deep, execution);
        TableFiles shared = dataset.files();
        try (var cache = new TableCache(BATCH_BYTES)) {
            var files = new TableFiles(shared.root(), shared.identity(), shared.branch(), shared.basePaths(), cache);
            List<Versions.Entry> versions = new Versions(files).list().reversed();
            if (versions.isEmpty()) {
                return new Report(0, List.of(new Problem(files.store().location(), "It holds no version")), null);
            }
            List<Problem> problems = check.version(files, versions.getFirst());
            Long good = versions.stream()
                    .filter(version -> check.version(files, version).isEmpty())
                    .findFirst()
                    .map(Versions.Entry::version)
                    .orElse(null);
            return new Report(versions.getFirst().version(), problems, good);
        }
    }

    private List<Problem> version(TableFiles files, Versions.Entry entry) {
        var problems = new ArrayList<Problem>();
        attempt(problems, files.store().location() + "/" + entry.file().path(), () -> {
            byte[] bytes = files.store().read(entry.file().path());
            var snapshot = new Snapshot(files, new Versions(files).decode(entry.name(), bytes, null));
            for (TableFragment fragment : snapshot.fragments()) {
                problems.addAll(known.computeIfAbsent(fragment.stored(), _ -> fragment(snapshot, fragment)));
            }
            for (Segment segment : Segment.all(snapshot)) {
                problems.addAll(known.computeIfAbsent(segment.uuid(), _ -> segment(segment)));
            }
        });
        return problems;
    }

    private List<Problem> fragment(Snapshot snapshot, TableFragment fragment) {
        var problems = new ArrayList<Problem>();
        for (DataFile file : fragment.stored().getFilesList()) {
            ObjectStore folder = snapshot.folderOf(file);
            attempt(problems, folder.location() + "/" + file.getPath(), () -> {
                checkSize(folder, file.getPath(), file.getSize());
                try (FileReader reader = FileReader.open(folder, file.getPath(), file.getSize())) {
                    if (reader.rowCount() != fragment.physicalRows()) {
                        throw ErrorCode.DAMAGED_FILE.error("It has %d rows, but its fragment has %d"
                                .formatted(reader.rowCount(), fragment.physicalRows()));
                    }
                }
                if (deep) {
                    decode(snapshot, fragment, file);
                }
            });
        }
        if (fragment.stored().hasDeletions()) {
            DeletionFile file = fragment.stored().getDeletions();
            ObjectStore folder = snapshot.files()
                    .folder(TableFiles.DELETIONS, snapshot.manifest(), file.hasBaseId(), file.getBaseId());
            String place = file.hasInline()
                    ? snapshot.files().store().location()
                    : folder.location() + "/" + DeletionFiles.name(fragment.id(), file);
            attempt(problems, place, () -> {
                var _ = snapshot.deletions(fragment);
            });
        }
        if (problems.isEmpty()) {
            for (ManagedBlobs.Place blob : ManagedBlobs.ofLiveRows(snapshot, fragment)) {
                attempt(problems, blob.location(), () -> checkSize(blob.base(), blob.path(), 0));
            }
        }
        return problems;
    }

    private List<Problem> segment(Segment segment) {
        var problems = new ArrayList<Problem>();
        ObjectStore folder = segment.folder();
        for (IndexFile file : segment.stored().getFilesList()) {
            attempt(
                    problems,
                    folder.location() + "/" + file.getPath(),
                    () -> checkSize(folder, file.getPath(), file.getSize()));
        }
        // Early writers did not list an index's files.
        if (segment.stored().getFilesCount() == 0
                && segment.liveRows() > 0
                && folder.list("").isEmpty()) {
            problems.add(new Problem(folder.location(), "Index '" + segment.name() + "' has no files"));
        }
        return problems;
    }

    private static void checkSize(ObjectStore folder, String path, long expected) {
        long size = folder.stat(path).orElseThrow(() -> folder.missing(path)).size();
        if (expected != 0 && size != expected) {
            throw ErrorCode.DAMAGED_FILE.error("It has %d bytes, but the manifest says %d".formatted(size, expected));
        }
    }

    /// Goes by the table's schema, as a read does. Lance's files with blobs cannot be read by their own.
    private void decode(Snapshot snapshot, TableFragment fragment, DataFile file) {
        try (FragmentReader reader = snapshot.open(fragment)) {
            IntPredicate inFile = id -> file.equals(reader.fileOf(id));
            for (LanceField field : snapshot.schema().fields()) {
                if (field.flatten().mapToInt(LanceField::id).anyMatch(inFile)) {
                    decode(
                            new ColumnReader(field, id -> inFile.test(id) ? reader.locate(id) : null),
                            fragment.physicalRows());
                }
            }
        }
    }

    private void decode(ColumnReader column, long rowCount) {
        long step = Math.clamp(BATCH_BYTES / Math.max(1, column.bytesPerRow()), 1, 65_536);
        for (long start = 0; start < rowCount; start += step) {
            execution.cancellation().check();
            RowRanges rows = RowRanges.of(start, Math.min(start + step, rowCount));
            column.read(rows, execution.allocator()).close();
        }
    }

    /// Storage that does not answer says nothing about a file, so that fails the check itself.
    private void attempt(List<Problem> problems, String file, Runnable read) {
        execution.cancellation().check();
        try {
            read.run();
        } catch (MonodonException e) {
            e.rethrowUnless(ErrorCode.FILE_NOT_FOUND, ErrorCode.DAMAGED_FILE);
            problems.add(new Problem(file, e.getMessage()));
        }
    }
}
