package io.monodon.tables.iceberg.edit;

import io.monodon.base.Cancellation;
import io.monodon.base.ErrorCode;
import io.monodon.base.Execution;
import io.monodon.base.Rollback;
import io.monodon.tables.iceberg.IcebergTable;
import io.monodon.tables.iceberg.RowWriter;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.StreamSupport;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.OverwriteFiles;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotUpdate;
import org.apache.iceberg.TableUtil;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.ContentFileUtil;
import org.apache.iceberg.util.DataFileSet;
import org.apache.iceberg.util.DeleteFileSet;
import org.jspecify.annotations.Nullable;

/// Applies changes to an Iceberg table's main branch as one snapshot. Each data file with a changed row is written
/// again, which every format version and every reader allows.
public final class CopyOnWrite {
    private final IcebergTable table;
    private final Iterator<RowChange> changes;
    private final Cancellation cancellation;
    private final RuleCheck rules;
    private final @Nullable Snapshot read;
    private final Schema stored;
    private final List<DataFile> added = new ArrayList<>();
    private final List<FileScanTask> replaced = new ArrayList<>();
    private @Nullable RowChange next;
    private long count;

    /// @param changes to the table's current snapshot, file by file and in the order of their positions, and then the
    ///     inserts
    public CopyOnWrite(IcebergTable table, Iterator<RowChange> changes, Execution execution) {
        this.table = table;
        this.changes = changes;
        cancellation = execution.cancellation();
        rules = new RuleCheck(table, execution);
        read = table.table().currentSnapshot();
        stored = table.storedColumns();
    }

    /// Returns how many rows it changed. Fails with `CONFLICT` if another commit has changed one of its files.
    ///
    /// @param keyed whether rows are inserted because no others were like them, so that any new file conflicts too
    public long commit(boolean keyed) {
        return commit(keyed, false, _ -> true);
    }

    /// @param exact whether any other change of rows conflicts
    /// @param ready is given the snapshot once its files are written, and says whether to commit it
    long commit(boolean exact, Predicate<SnapshotUpdate<?>> ready) {
        return commit(exact, exact, ready);
    }

    private long commit(boolean keyed, boolean exact, Predicate<SnapshotUpdate<?>> ready) {
        try (var rollback = new Rollback(() -> table.discard(added))) {
            advance();
            if (next instanceof RowChange.OfExisting) {
                rewriteFiles();
            }
            boolean inserts = next != null;
            insert();
            rules.finish();
            cancellation.checkNow();
            if (count > 0) {
                SnapshotUpdate<?> update =
                        replaced.isEmpty() && !keyed ? append() : overwrite(exact || (keyed && inserts));
                if (ready.test(update)) {
                    rollback.run(() -> table.commit(update));
                }
            }
            return count;
        }
    }

    private void advance() {
        next = changes.hasNext() ? changes.next() : null;
        count += next == null ? 0 : 1;
    }

    private void rewriteFiles() {
        Map<String, List<FileScanTask>> files = files();
        var copies = new FileCopy(table, cancellation);
        try (var moved = new NewRows(table, stored, added::add)) {
            while (next instanceof RowChange.OfExisting first) {
                List<FileScanTask> tasks = files.remove(first.file());
                if (tasks == null) {
                    throw new IllegalStateException("A change is for no live row of " + first.file());
                }
                if (tasks.size() > 1) {
                    throw ErrorCode.UNSUPPORTED.error(
                            "The table lists " + first.file() + " twice, so its rows cannot be told apart");
                }
                FileScanTask task = tasks.getFirst();
                replaced.add(task);
                added.addAll(copies.run(task, (row, position, copy) -> {
                    if (next instanceof RowChange.OfExisting change
                            && change.position() == position
                            && change.file().equals(first.file())) {
                        apply(task, row, copy, moved);
                    } else {
                        copy.write(row, task);
                    }
                }));
            }
            moved.finish();
        }
    }

    private Map<String, List<FileScanTask>> files() {
        try (CloseableIterable<FileScanTask> tasks = table.table().newScan().planFiles()) {
            return StreamSupport.stream(tasks.spliterator(), false)
                    .collect(Collectors.groupingBy(
                            task -> table.rules().nameOf(task.file().location()), HashMap::new, Collectors.toList()));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void apply(FileScanTask task, Record row, RowWriter copy, NewRows moved) {
        rules.row(row);
        if (next instanceof RowChange.Update update) {
            rules.update(update.values());
            set(row, update.values());
            rules.row(row);
            if (TableUtil.supportsRowLineage(table.table())) {
                // The row keeps its id, and takes the sequence number of this commit.
                row.setField(MetadataColumns.LAST_UPDATED_SEQUENCE_NUMBER.name(), null);
            }
            if (copy.belongsWith(row, task)) {
                copy.write(row, task);
            } else {
                moved.write(row);
            }
        }
        advance();
    }

    private static void set(Record row, Record values) {
        List<Types.NestedField> fields = values.struct().fields();
        for (int i = 0; i < fields.size(); i++) {
            row.setField(fields.get(i).name(), values.get(i));
        }
    }

    private void insert() {
        Schema columns = table.table().schema();
        var blank = GenericRecord.create(columns);
        try (var rows = new NewRows(table, columns, added::add)) {
            for (; next != null; advance()) {
                Record row = blank.copy();
                Record values = ((RowChange.Insert) next).values();
                rules.insert(values);
                set(row, values);
                rules.row(row);
                rows.write(row);
            }
            rows.finish();
        }
    }

    private AppendFiles append() {
        AppendFiles append = table.table().newAppend();
        added.forEach(append::appendFile);
        return append;
    }

    private OverwriteFiles overwrite(boolean keyed) {
        var data = DataFileSet.create();
        var deletes = DeleteFileSet.create();
        for (FileScanTask task : replaced) {
            data.add(task.file());
            task.deletes().stream().filter(ContentFileUtil::isFileScoped).forEach(deletes::add);
        }
        OverwriteFiles overwrite =
                table.table().newOverwrite().deleteFiles(data, deletes).validateNoConflictingDeletes();
        added.forEach(overwrite::addFile);
        if (read != null) {
            overwrite.validateFromSnapshot(read.snapshotId());
        }
        return keyed
                ? overwrite.conflictDetectionFilter(Expressions.alwaysTrue()).validateNoConflictingData()
                : overwrite;
    }
}
