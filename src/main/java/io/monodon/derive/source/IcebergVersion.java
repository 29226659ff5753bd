package io.monodon.derive.source;

import com.google.protobuf.ByteString;
import io.monodon.base.ErrorCode;
import io.monodon.base.Execution;
import io.monodon.base.MonodonException;
import io.monodon.iceberg.FromIceberg;
import io.monodon.iceberg.RowReader;
import io.monodon.lance.batch.Batch;
import io.monodon.lance.batch.Batches;
import io.monodon.lance.expr.Expr;
import io.monodon.lance.expr.Formula;
import io.monodon.lance.expr.Input;
import io.monodon.lance.expr.Sql;
import io.monodon.lance.expr.ValueWriter;
import java.io.IOException;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.ObjIntConsumer;
import org.apache.arrow.vector.types.pojo.Schema;
import org.apache.iceberg.BaseFileScanTask;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.PartitionSpecParser;
import org.apache.iceberg.SchemaParser;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.expressions.ResidualEvaluator;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.SnapshotUtil;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/// An Iceberg snapshot, whose parts are its data files. It can be sent to another process if its table can.
public final class IcebergVersion implements SourceVersion, Serializable {
    private static final long serialVersionUID = 1;
    private static final long BATCH_BYTES = 4 << 20;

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
            throw ErrorCode.VERSION_NOT_FOUND.error("The source has no snapshot " + pinned);
        }
        snapshotId = pinned != null
                ? pinned
                : table.currentSnapshot() == null ? 0 : table.currentSnapshot().snapshotId();
        columns = pinned == null ? table.schema() : SnapshotUtil.schemaFor(table, pinned);
    }

    @Override
    public long version() {
        return snapshotId;
    }

    @Override
    public Schema schema() {
        return new Schema(columns.columns().stream().map(FromIceberg::field).toList());
    }

    @Override
    public void checkReadable(List<String> names) {
        fields(names).forEach(FromIceberg::checkReadable);
    }

    private List<Types.NestedField> fields(List<String> names) {
        return names.stream().map(columns.asStruct()::field).toList();
    }

    @Override
    public List<Part> parts(List<String> names) {
        if (table.snapshot(snapshotId) == null) {
            return List.of();
        }
        List<String> read = fields(names).stream()
                .map(field -> field.fieldId() + " " + field.type())
                .toList();
        var parts = new ArrayList<Part>();
        // Nothing stops a client from adding a file twice.
        var copies = new HashMap<Long, Integer>();
        try (CloseableIterable<FileScanTask> tasks =
                table.newScan().useSnapshot(snapshotId).planFiles()) {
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
        FileScanTask task = ((FilePart) part).task;
        if (task.deletes().isEmpty()) {
            return RoaringBitmap.bitmapOfRange(0, task.file().recordCount());
        }
        var live = new RoaringBitmap();
        forEach(task, List.of(), (_, position) -> live.add(position), execution);
        return live;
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
        Part whole = undeleted(part);
        var found = new RoaringBitmap();
        read(
                whole,
                List.copyOf(columnsOf(filter)),
                live(whole, execution),
                (positions, rows) -> {
                    new Input(rows.rowCount(), rows::column, execution.cancellation())
                            .matches(test).stream().forEach(row -> found.add(positions[row]));
                    return true;
                },
                execution);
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
            Part part, List<String> names, RoaringBitmap rows, BiPredicate<int[], Batch> action, Execution execution) {
        List<Types.NestedField> fields = fields(names);
        var batcher = new Batcher(fields, action, execution);
        forEach(
                ((FilePart) part).task,
                fields,
                (row, position) -> {
                    if (batcher.more && rows.contains(position)) {
                        batcher.add(row, position);
                    }
                },
                execution);
        batcher.flush();
        if (batcher.failure != null) {
            throw batcher.failure;
        }
    }

    private void forEach(
            FileScanTask task, List<Types.NestedField> fields, ObjIntConsumer<Record> action, Execution execution) {
        var wanted = new ArrayList<>(fields);
        wanted.add(MetadataColumns.ROW_POSITION);
        var reader = new RowReader(table, folders, new org.apache.iceberg.Schema(wanted), execution.cancellation());
        if (!reader.canRead(task)) {
            throw ErrorCode.UNSUPPORTED.error(
                    task.file().location() + " or its deletes are encrypted, or lie outside the table's folders");
        }
        reader.read(task, row -> action.accept(row, Math.toIntExact(row.get(fields.size(), Long.class))));
    }

    /// Gathers records into batches. It keeps a failure of its action, which the reader would blame on the file.
    private static final class Batcher {
        private final List<Types.NestedField> fields;
        private final BiPredicate<int[], Batch> action;
        private final Execution execution;
        private final List<List<@Nullable Object>> values = new ArrayList<>();
        private final int[] positions = new int[FragmentRows.STEP_ROWS];
        private int count;
        private long bytes;
        private boolean more = true;
        private @Nullable RuntimeException failure;

        Batcher(List<Types.NestedField> fields, BiPredicate<int[], Batch> action, Execution execution) {
            this.fields = fields;
            this.action = action;
            this.execution = execution;
            fields.forEach(_ -> values.add(new ArrayList<>()));
        }

        void add(Record row, int position) {
            for (int i = 0; i < fields.size(); i++) {
                Object value = FromIceberg.value(fields.get(i).type(), row.get(i));
                values.get(i).add(value);
                bytes += weight(value);
            }
            positions[count++] = position;
            if (count == positions.length || bytes > BATCH_BYTES) {
                flush();
            }
        }

        private static long weight(@Nullable Object value) {
            return switch (value) {
                case String text -> text.length();
                case ByteString bytes -> bytes.size();
                case List<?> items -> items.stream().mapToLong(Batcher::weight).sum();
                case null, default -> Long.BYTES;
            };
        }

        void flush() {
            if (count == 0) {
                return;
            }
            try (Batch batch = Batches.build(
                    fields.size(),
                    count,
                    i -> ValueWriter.vector(FromIceberg.field(fields.get(i)), values.get(i), execution.allocator()))) {
                more = action.test(Arrays.copyOf(positions, count), batch);
            } catch (RuntimeException e) {
                failure = e;
                more = false;
            }
            values.forEach(List::clear);
            count = 0;
            bytes = 0;
        }
    }
}
