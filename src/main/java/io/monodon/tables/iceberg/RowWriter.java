package io.monodon.tables.iceberg;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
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
import org.apache.iceberg.types.Comparators;
import org.apache.iceberg.util.PropertyUtil;
import org.jspecify.annotations.Nullable;

/// Writes Iceberg's generic records as data files of a table, in its format and of its target size. Each partition
/// that it meets holds a row group on the heap. Closing it before [#finish] deletes what it wrote.
public final class RowWriter implements AutoCloseable {
    private static final long LARGEST_ROW_GROUP = Runtime.getRuntime().maxMemory() / 16;

    private final Table table;
    private final PartitionSpec spec;
    private final PartitionKey key;
    private final InternalRecordWrapper wrapper;
    private final FanoutDataWriter<Record> files;
    private final Set<PartitionKey> partitions = new HashSet<>();
    private long sharedBytes;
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
    public static Table withOnlyWriteProperties(IcebergTable table) {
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
        if (!partitions.contains(key)) {
            partitions.add(key.copy());
        }
        sharedBytes += partitions.size() > 1 ? bytesOf(row) : 0;
    }

    /// Whether [#write(Record)] has met so many partitions, or been given about so many bytes since the second.
    public boolean isCrowded(int mostPartitions, long mostBytes) {
        return partitions.size() > mostPartitions || sharedBytes > mostBytes;
    }

    private static long bytesOf(@Nullable Object value) {
        return switch (value) {
            case CharSequence text -> text.length();
            case ByteBuffer bytes -> bytes.remaining();
            case byte[] bytes -> bytes.length;
            case Collection<?> items ->
                items.stream().mapToLong(RowWriter::bytesOf).sum();
            case Map<?, ?> map -> bytesOf(map.keySet()) + bytesOf(map.values());
            case Record row ->
                IntStream.range(0, row.size())
                        .mapToLong(i -> bytesOf(row.get(i)))
                        .sum();
            case null, default -> Long.BYTES;
        };
    }

    /// Whether a row's values put it in the partition of an existing file, which is of today's spec.
    public boolean belongsWith(Record row, FileScanTask file) {
        key.partition(wrapper.wrap(row));
        return file.spec().specId() == spec.specId()
                && Comparators.forType(spec.partitionType()).compare(key, file.partition()) == 0;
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
