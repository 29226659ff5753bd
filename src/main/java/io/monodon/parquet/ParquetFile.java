package io.monodon.parquet;

import io.monodon.arrow.Batch;
import io.monodon.arrow.BatchStream;
import io.monodon.arrow.Batches;
import io.monodon.base.Execution;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.apache.arrow.vector.types.pojo.Schema;
import org.apache.parquet.ParquetReadOptions;
import org.apache.parquet.conf.PlainParquetConfiguration;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.parquet.io.InputFile;
import org.apache.parquet.schema.MessageType;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/// An open Parquet file, which can be read once.
public final class ParquetFile implements AutoCloseable {
    private final ParquetFileReader reader;

    public ParquetFile(InputFile file) throws IOException {
        reader = ParquetFileReader.open(
                file,
                ParquetReadOptions.builder(new PlainParquetConfiguration())
                        .withCodecFactory(new ParquetCodecs())
                        .usePageChecksumVerification()
                        .build());
    }

    /// The file's columns, in their own types.
    public ParquetColumn.Struct columns() {
        return new ParquetSchema(reader.getFileMetaData().getSchema()).root();
    }

    public Map<String, String> metadata() {
        return reader.getFileMetaData().getKeyValueMetaData();
    }

    /// Some rows, in order. The stream owns the file, and reports damage by any kind of exception.
    ///
    /// @param wanted their positions, or null for all
    /// @param exact whether to refuse bad UTF-8 and the nanoseconds of an INT96, or else to mend them
    public BatchStream read(
            List<ParquetColumn> columns, @Nullable RoaringBitmap wanted, boolean exact, Execution execution) {
        MessageType all = reader.getFileMetaData().getSchema();
        Set<String> names = columns.stream()
                .flatMap(RowGroupReader::leaves)
                .map(leaf -> leaf.stored().getPath()[0])
                .collect(Collectors.toSet());
        reader.setRequestedSchema(new MessageType(
                all.getName(),
                all.getFields().stream()
                        .filter(field -> names.contains(field.getName()))
                        .toList()));
        var schema = new Schema(columns.stream().map(ParquetColumn::field).toList());
        var rows = new Supplier<@Nullable Batch>() {
            private int nextGroup;
            private @Nullable RowGroupReader group;
            private long position;
            private long groupEnd;

            @Override
            public @Nullable Batch get() {
                execution.cancellation().check();
                try {
                    while (position < groupEnd
                            || nextGroup < reader.getRowGroups().size()) {
                        if (position == groupEnd) {
                            group = null;
                            groupEnd += reader.getRowGroups().get(nextGroup++).getRowCount();
                        }
                        if (position >= groupEnd || (wanted != null && !wanted.intersects(position, groupEnd))) {
                            position = groupEnd;
                            continue;
                        }
                        group = group == null ? open(nextGroup - 1) : group;
                        Batch batch = select(group.next());
                        if (batch != null) {
                            return batch;
                        }
                    }
                    return null;
                } catch (IOException e) {
                    throw new UncheckedIOException(e.getMessage(), e);
                }
            }

            private RowGroupReader open(int index) throws IOException {
                long bytes = reader.getRowGroups().get(index).getColumns().stream()
                        .filter(chunk -> names.contains(chunk.getPath().toArray()[0]))
                        .mapToLong(ColumnChunkMetaData::getTotalUncompressedSize)
                        .sum();
                return new RowGroupReader(columns, reader.readRowGroup(index), bytes, exact, execution.allocator());
            }

            private @Nullable Batch select(Batch batch) {
                long start = position;
                position += batch.rowCount();
                if (wanted == null || wanted.contains(start, position)) {
                    return batch;
                }
                try (batch) {
                    int[] picked = RoaringBitmap.addOffset(wanted.selectRange(start, position), -start)
                            .toArray();
                    return picked.length == 0 ? null : Batches.take(batch, picked, execution.allocator());
                }
            }
        };
        return Batches.stream(schema, rows, this::close);
    }

    @Override
    public void close() {
        try {
            reader.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
