package io.monodon.tables.iceberg.edit;

import io.monodon.base.Execution;
import io.monodon.base.Progress;
import io.monodon.base.Rollback;
import io.monodon.derive.source.IcebergVersion;
import io.monodon.tables.iceberg.IcebergTable;
import io.monodon.tables.iceberg.RowWriter;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.RowDelta;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.data.GenericFileWriterFactory;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.deletes.PositionDelete;
import org.apache.iceberg.deletes.PositionDeleteWriter;
import org.apache.iceberg.io.OutputFileFactory;
import org.apache.iceberg.util.ContentFileUtil;
import org.roaringbitmap.RoaringBitmap;

/// Inserts rows into an Iceberg table of format 2, and deletes others by their values, as one snapshot that rewrites no
/// data file. Each data file keeps one file of position deletes. Closing it deletes what it has not committed.
public final class MergeOnRead implements AutoCloseable {
    private final IcebergTable table;
    private final long read;
    private final LeavingRows leaving;
    private final NewRows inserted;
    private final List<DataFile> dataFiles = new ArrayList<>();
    private final List<DeleteFile> deleteFiles = new ArrayList<>();
    private final Rollback rollback;

    /// The table must have a snapshot.
    public MergeOnRead(IcebergTable table, Execution execution) {
        this.table = table;
        var version = new IcebergVersion(table.table(), table.folderLocations(), null);
        read = version.version();
        leaving = new LeavingRows(version, execution);
        inserted = new NewRows(table, table.table().schema(), dataFiles::add);
        rollback = new Rollback(() -> {
            table.discard(dataFiles);
            deleteFiles.forEach(file -> table.io().deleteFile(file.location()));
        });
    }

    public static boolean suits(IcebergTable table) {
        return table.metadata().formatVersion() == 2;
    }

    public void insert(Record row) {
        inserted.write(row);
    }

    public void delete(Record row) {
        leaving.add(row);
    }

    /// Returns how many files it has written, or nothing if the table lacks a row that was to be deleted. Fails with
    /// `CONFLICT` if another commit has changed any row meanwhile.
    public OptionalInt commit(Map<String, String> summary, Progress progress) {
        inserted.finish();
        RowDelta delta = table.table()
                .newRowDelta()
                .validateFromSnapshot(read)
                .validateDeletedFiles()
                .validateNoConflictingDataFiles()
                .validateNoConflictingDeleteFiles();
        boolean found = leaving.find((task, positions) -> {
            deleteFiles.add(write(task, positions));
            delta.addDeletes(deleteFiles.getLast())
                    .validateDataFilesExist(List.of(task.file().location()));
            task.deletes().stream().filter(ContentFileUtil::isFileScoped).forEach(delta::removeDeletes);
        });
        if (!found) {
            return OptionalInt.empty();
        }
        dataFiles.forEach(delta::addRows);
        summary.forEach(delta::set);
        progress.beforeCommit();
        rollback.run(() -> table.commit(delta));
        return OptionalInt.of(dataFiles.size() + deleteFiles.size());
    }

    private DeleteFile write(FileScanTask task, RoaringBitmap positions) {
        OutputFileFactory names = OutputFileFactory.builderFor(table.table(), 0, 0)
                .suffix("deletes")
                .build();
        StructLike partition = task.spec().fields().isEmpty() ? null : task.partition();
        PositionDeleteWriter<Record> writer = new GenericFileWriterFactory.Builder(
                        RowWriter.withOnlyWriteProperties(table))
                .build()
                .newPositionDeleteWriter(names.newOutputFile(), task.spec(), partition);
        PositionDelete<Record> delete = PositionDelete.create();
        try (writer) {
            positions.forEach(
                    (int position) -> writer.write(delete.set(task.file().location(), position)));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return writer.toDeleteFile();
    }

    @Override
    public void close() {
        try (rollback) {
            inserted.close();
        }
    }
}
