package io.monodon.derive.source;

import static java.util.Objects.requireNonNull;

import io.monodon.arrow.Batch;
import io.monodon.arrow.BatchStream;
import io.monodon.base.ErrorCode;
import io.monodon.base.Execution;
import io.monodon.base.MonodonException;
import io.monodon.iceberg.BatchReader;
import io.monodon.iceberg.FromIceberg;
import io.monodon.iceberg.Pruning;
import io.monodon.lance.expr.Formula;
import io.monodon.lance.expr.Sql;
import io.monodon.lance.expr.eval.Expr;
import io.monodon.lance.expr.eval.Input;
import java.io.IOException;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.stream.IntStream;
import org.apache.arrow.vector.types.pojo.Schema;
import org.apache.iceberg.BaseFileScanTask;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.PartitionSpecParser;
import org.apache.iceberg.SchemaParser;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableScan;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.expressions.ResidualEvaluator;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.SnapshotUtil;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.IntIterator;
import org.roaringbitmap.RoaringBitmap;

/// An Iceberg snapshot, whose parts are its data files. It can be sent to another process if its table can.
public final class IcebergVersion implements StoredVersion, Serializable {
    private static final long serialVersionUID = 1;

    private record FilePart(long id, long deletions, FileScanTask task) implements Part {
        @Override
        public long fragmentId() {
            return 0;
        }

        @Override
        public String label() {
            return "In " + task.file().location() + ": ";
        }
    }

    private final Table table;
    private final List<String> folders;
    private final long snapshotId;
    private final org.apache.iceberg.Schema columns;

    /// @param folders the table's own, outside which no rows are read
    /// @param pinned a snapshot's id, or null for the current one
    public IcebergVersion(Table table, List<String> folders, @Nullable Long pinned) {
        this.table = table;
        this.folders = folders;
        if (pinned != null && table.snapshot(pinned) == null) {
            throw ErrorCode.VERSION_NOT_FOUND.error("Snapshot " + pinned + " does not exist");
        }
        snapshotId = pinned != null
                ? pinned
                : table.currentSnapshot() == null ? 0 : table.currentSnapshot().snapshotId();
        columns = pinned == null ? table.schema() : SnapshotUtil.schemaFor(table, pinned);
    }

    private IcebergVersion(IcebergVersion like, long snapshotId) {
        this.snapshotId = snapshotId;
        table = like.table;
        folders = like.folders;
        columns = like.columns;
    }

    /// Another snapshot, or for 0 no rows, with the columns of this one.
    public IcebergVersion at(long snapshot) {
        return new IcebergVersion(this, snapshot);
    }

    public Table table() {
        return table;
    }

    public org.apache.iceberg.Schema icebergSchema() {
        return columns;
    }

    @Override
    public long version() {
        return snapshotId;
    }

    @Override
    public Schema schema() {
        return FromIceberg.schema(columns.columns());
    }

    @Override
    public void checkReadable(List<String> names) {
        fields(names).forEach(FromIceberg::checkReadable);
    }

    private List<Types.NestedField> fields(List<String> names) {
        return names.stream().map(columns.asStruct()::field).toList();
    }

    public List<Types.NestedField> columns() {
        return columns.columns();
    }

    /// The rows in its data files, as its writer has counted them; 0 if that has not.
    public long writtenRows() {
        return Optional.ofNullable(table.snapshot(snapshotId))
                .map(snapshot -> snapshot.summary())
                .map(summary -> summary.get(SnapshotSummary.TOTAL_RECORDS_PROP))
                .filter(count -> count.matches("\\d{1,18}"))
                .map(Long::valueOf)
                .orElse(0L);
    }

    public BatchReader reader(Execution execution) {
        return new BatchReader(table, folders, execution);
    }

    /// The data files in which a filter may keep rows.
    public CloseableIterable<FileScanTask> files(@Nullable Expr filter) {
        if (table.snapshot(snapshotId) == null) {
            return CloseableIterable.empty();
        }
        TableScan scan = table.newScan().useSnapshot(snapshotId);
        // Iceberg binds a filter by name, to the snapshot's schema and to the table's.
        boolean prunes = filter != null && columns.sameSchema(scan.schema()) && columns.sameSchema(table.schema());
        return (prunes ? scan.filter(Pruning.of(requireNonNull(filter), columns)) : scan).planFiles();
    }

    @Override
    public List<Part> parts(List<String> names) {
        List<String> read = fields(names).stream()
                .map(field -> field.fieldId() + " " + field.type())
                .toList();
        var parts = new ArrayList<Part>();
        // Nothing stops a client from adding a file twice.
        var copies = new HashMap<Long, Integer>();
        try (CloseableIterable<FileScanTask> tasks = files(null)) {
            for (FileScanTask task : tasks) {
                long file = Fingerprints.of(
                        task.file().location(),
                        task.file().dataSequenceNumber() + " " + task.file().fileSizeInBytes(),
                        read);
                List<String> deletes = task.deletes().stream()
                        .map(each -> each.location() + " " + each.contentOffset())
                        .sorted()
                        .toList();
                parts.add(new FilePart(file + copies.merge(file, 1, Integer::sum), Fingerprints.of(deletes), task));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (RuntimeException e) {
            throw MonodonException.unwrap(e);
        }
        return parts;
    }

    @Override
    public RoaringBitmap live(Part part, Execution execution) {
        return reader(execution).live(taskOf(part));
    }

    public static FileScanTask taskOf(Part part) {
        return ((FilePart) part).task;
    }

    @Override
    public Part undeleted(Part part) {
        FileScanTask task = taskOf(part);
        return new FilePart(
                part.id(),
                0,
                new BaseFileScanTask(
                        task.file(),
                        new DeleteFile[0],
                        SchemaParser.toJson(task.schema()),
                        PartitionSpecParser.toJson(task.spec()),
                        ResidualEvaluator.unpartitioned(Expressions.alwaysTrue())));
    }

    @Override
    public Object contentOf(Part part) {
        return List.of(columns.schemaId(), taskOf(part).file().location());
    }

    @Override
    public RoaringBitmap matching(Part part, String filter, Execution execution) {
        Expr test = Sql.filter(filter, schema());
        var found = new RoaringBitmap();
        readAll(undeleted(part), List.copyOf(columnsOf(filter)), execution, (positions, rows) -> {
            BitSet matches = new Input(rows.rowCount(), rows::column, execution.cancellation()).matches(test);
            matches.stream().forEach(row -> found.add(positions[row]));
        });
        return found;
    }

    @Override
    public Set<String> columnsOf(String filter) {
        List<String> names = new Formula(Sql.filter(filter, schema()), null).inputs();
        checkReadable(names);
        return Set.copyOf(names);
    }

    @Override
    public void read(
            Part part, List<String> names, RoaringBitmap rows, Execution execution, BiPredicate<int[], Batch> action) {
        IntIterator positions = rows.getIntIterator();
        try (BatchStream batches = reader(execution).read(taskOf(part), fields(names), rows)) {
            for (boolean more = true; more; ) {
                try (Batch batch = batches.next()) {
                    if (batch == null) {
                        return;
                    }
                    more = action.test(
                            IntStream.generate(positions::next)
                                    .limit(batch.rowCount())
                                    .toArray(),
                            batch);
                }
            }
        }
    }
}
