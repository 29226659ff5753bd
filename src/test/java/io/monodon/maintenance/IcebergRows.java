package io.monodon.maintenance;

import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.apache.iceberg.types.Types.NestedField.required;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.PartitionKey;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableUtil;
import org.apache.iceberg.data.GenericFileWriterFactory;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.data.InternalRecordWrapper;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.deletes.BaseDVFileWriter;
import org.apache.iceberg.deletes.PositionDelete;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.FanoutDataWriter;
import org.apache.iceberg.io.OutputFileFactory;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.ByteBuffers;

/// Changes and reads a table of numbered rows as an engine would, with Iceberg's Java client.
public record IcebergRows(Table table) {
    public static final Schema SCHEMA = new Schema(
            required(1, "id", Types.LongType.get()),
            optional(2, "day", Types.DateType.get()),
            optional(3, "tags", Types.ListType.ofOptional(4, Types.StringType.get())));

    static Record row(long id) {
        Record row = GenericRecord.create(SCHEMA);
        row.setField("id", id);
        row.setField("day", id % 2 == 0 ? LocalDate.of(2020, 2, 29) : null);
        row.setField("tags", id % 3 == 0 ? null : Arrays.asList("", null, "tag " + id));
        return row;
    }

    private static List<Record> rows(long from, long to) {
        return LongStream.range(from, to).mapToObj(IcebergRows::row).toList();
    }

    List<DataFile> write(long from, long to) throws IOException {
        return write(rows(from, to));
    }

    private List<DataFile> write(List<Record> rows) throws IOException {
        var key = new PartitionKey(table.spec(), table.schema());
        var wrapper = new InternalRecordWrapper(table.schema().asStruct());
        var writer = new FanoutDataWriter<>(writers().build(), names(), table.io(), Long.MAX_VALUE);
        try (writer) {
            for (Record row : rows) {
                key.partition(wrapper.wrap(row));
                writer.write(row, table.spec(), table.spec().isPartitioned() ? key : null);
            }
        }
        return writer.result().dataFiles();
    }

    public void append(long from, long to) throws IOException {
        append(rows(from, to));
    }

    public void append(List<Record> rows) throws IOException {
        AppendFiles append = table.newFastAppend();
        write(rows).forEach(append::appendFile);
        append.commit();
    }

    /// The table's first spec must have no partitions, which makes the delete global.
    public void deleteById(long id) throws IOException {
        Schema key = SCHEMA.select("id");
        var writer = writers()
                .equalityFieldIds(new int[] {1})
                .equalityDeleteRowSchema(key)
                .build()
                .newEqualityDeleteWriter(
                        names().newOutputFile(table.specs().get(0), null),
                        table.specs().get(0),
                        null);
        try (writer) {
            writer.write(GenericRecord.create(key).copy("id", id));
        }
        table.newRowDelta().addDeletes(writer.toDeleteFile()).commit();
    }

    public void deleteFirstRow(FileScanTask task) throws IOException {
        StructLike partition = task.spec().isPartitioned() ? task.partition() : null;
        DeleteFile deletes;
        if (TableUtil.formatVersion(table) >= 3) {
            var puffin = OutputFileFactory.builderFor(table, 1, 1).format(FileFormat.PUFFIN);
            var writer = new BaseDVFileWriter(puffin.build(), _ -> null);
            try (writer) {
                writer.delete(task.file().location(), 0, task.spec(), partition);
            }
            deletes = writer.result().deleteFiles().getFirst();
        } else {
            var writer = writers().build().newPositionDeleteWriter(names().newOutputFile(), task.spec(), partition);
            try (writer) {
                writer.write(PositionDelete.<Record>create().set(task.file().location(), 0));
            }
            deletes = writer.toDeleteFile();
        }
        table.newRowDelta()
                .validateFromSnapshot(table.currentSnapshot().snapshotId())
                .addDeletes(deletes)
                .commit();
    }

    private GenericFileWriterFactory.Builder writers() {
        return new GenericFileWriterFactory.Builder(table);
    }

    private OutputFileFactory names() {
        return OutputFileFactory.builderFor(table, 1, 1).build();
    }

    public List<FileScanTask> files() {
        table.refresh();
        return all(table.newScan().planFiles());
    }

    /// Each row as text, with its lineage if the table has that.
    List<String> read() {
        table.refresh();
        Schema columns = TableUtil.supportsRowLineage(table)
                ? MetadataColumns.schemaWithRowLineage(table.schema())
                : table.schema();
        return all(IcebergGenerics.read(table).project(columns).build()).stream()
                .map(row -> IntStream.range(0, columns.columns().size())
                        .mapToObj(row::get)
                        .map(IcebergRows::show)
                        .toList()
                        .toString())
                .sorted()
                .toList();
    }

    private static String show(Object value) {
        return switch (value) {
            case byte[] bytes -> Arrays.toString(bytes);
            case ByteBuffer bytes -> show(ByteBuffers.toByteArray(bytes));
            case null, default -> String.valueOf(value);
        };
    }

    static <T> List<T> all(CloseableIterable<T> items) {
        try (items) {
            var all = new ArrayList<T>();
            items.forEach(all::add);
            return all;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
