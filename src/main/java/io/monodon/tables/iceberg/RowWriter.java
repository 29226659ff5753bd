package io.monodon.tables.iceberg;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.PartitionKey;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StaticTableOperations;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.data.GenericFileWriterFactory;
import org.apache.iceberg.data.InternalRecordWrapper;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.io.FanoutDataWriter;
import org.apache.iceberg.io.OutputFileFactory;
import org.apache.iceberg.util.PropertyUtil;

/// Writes Iceberg's generic records as data files of a table, in its format and of its target size. Each partition
/// that it meets holds a row group on the heap. Closing it before [#finish] deletes what it wrote.
public final class RowWriter implements AutoCloseable {
    private static final long LARGEST_ROW_GROUP = Runtime.getRuntime().maxMemory() / 16;

    private final Table table;
    private final PartitionSpec spec;
    private final PartitionKey key;
    private final InternalRecordWrapper wrapper;
    private final FanoutDataWriter<Record> files;
    private boolean finished;

    /// @param columns the table's, and after them any that carry row lineage
    public RowWriter(IcebergTable target, Schema columns) {
        table = target.table();
        spec = table.spec();
        key = new PartitionKey(spec, columns);
        wrapper = new InternalRecordWrapper(columns.asStruct());
        long rowGroup = PropertyUtil.propertyAsLong(
                table.properties(),
                TableProperties.PARQUET_ROW_GROUP_SIZE_BYTES,
                TableProperties.PARQUET_ROW_GROUP_SIZE_BYTES_DEFAULT);
        files = new FanoutDataWriter<>(
                new GenericFileWriterFactory.Builder(withOnlyWriteProperties(target))
                        .dataSchema(columns)
                        .writerProperties(Map.of(
                                TableProperties.PARQUET_ROW_GROUP_SIZE_BYTES,
                                Long.toString(Math.min(rowGroup, LARGEST_ROW_GROUP))))
                        .build(),
                OutputFileFactory.builderFor(table, 0, 0).build(),
                table.io(),
                targetBytes(table));
    }

    /// Writers hand a table's properties to Hadoop, where some would name classes to load or key servers to call.
    private static Table withOnlyWriteProperties(IcebergTable table) {
        var properties = new HashMap<>(table.metadata().properties());
        properties.keySet().removeIf(key -> !key.startsWith("write."));
        TableMetadata metadata = table.metadata().replaceProperties(properties);
        return new BaseTable(
                new StaticTableOperations(metadata, table.io()), table.table().name());
    }

    public static long targetBytes(Table table) {
        return PropertyUtil.propertyAsLong(
                table.properties(),
                TableProperties.WRITE_TARGET_FILE_SIZE_BYTES,
                TableProperties.WRITE_TARGET_FILE_SIZE_BYTES_DEFAULT);
    }

    /// Writes a row to the partition that its values put it in.
    public void write(Record row) {
        key.partition(wrapper.wrap(row));
        files.write(row, spec, spec.isUnpartitioned() ? null : key);
    }

    /// Writes a row to the partition of an existing file, which may be of an earlier spec.
    public void write(Record row, FileScanTask like) {
        files.write(row, like.spec(), like.spec().fields().isEmpty() ? null : like.partition());
    }

    /// The files, for the caller to commit.
    public List<DataFile> finish() {
        List<DataFile> written = closeFiles();
        finished = true;
        return written;
    }

    private List<DataFile> closeFiles() {
        try {
            files.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return files.result().dataFiles();
    }

    @Override
    public void close() {
        if (!finished) {
            finished = true;
            closeFiles().forEach(file -> table.io().deleteFile(file.location()));
        }
    }
}
