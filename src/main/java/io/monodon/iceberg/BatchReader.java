package io.monodon.iceberg;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.monodon.arrow.Batch;
import io.monodon.arrow.BatchStream;
import io.monodon.arrow.Batches;
import io.monodon.arrow.Slots;
import io.monodon.arrow.Vectors;
import io.monodon.base.ErrorCode;
import io.monodon.base.Execution;
import io.monodon.lance.expr.RowBatches;
import io.monodon.parquet.ParquetColumn;
import io.monodon.parquet.ParquetFile;
import java.io.IOException;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.function.IntToLongFunction;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.io.CloseableIterator;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;
import org.apache.parquet.io.DelegatingSeekableInputStream;
import org.apache.parquet.io.InputFile;
import org.apache.parquet.io.SeekableInputStream;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.IntIterator;
import org.roaringbitmap.RoaringBitmap;

/// Reads the data files of an Iceberg table as Arrow batches. Parquet is decoded column by column; Avro, ORC and what
/// [ParquetProjection] cannot match come through [RowReader].
///
/// @param folders the table's own, in normal form, outside which no rows are read
public record BatchReader(Table table, List<String> folders, Execution execution) {
    /// The metadata columns that say where a row lies.
    private static final List<Types.NestedField> PLACE =
            List.of(MetadataColumns.FILE_PATH, MetadataColumns.ROW_POSITION);

    /// The positions of the rows that no delete file removes.
    public RoaringBitmap live(FileScanTask task) {
        Set<Integer> keys = task.deletes().stream()
                .filter(file -> file.content() == FileContent.EQUALITY_DELETES)
                .flatMap(file -> file.equalityFieldIds().stream())
                .collect(Collectors.toSet());
        long count = task.file().recordCount();
        var live = new RoaringBitmap();
        // An imported file may lack its count.
        if (!keys.isEmpty() || count < 0) {
            Schema columns = withPosition(TypeUtil.select(table.schema(), keys).columns());
            records(task, columns).read(task, row -> live.add(position(row, columns)));
            return live;
        }
        live.add(0, count);
        if (!task.deletes().isEmpty()) {
            records(task, new Schema()).forEachDeleted(task, position -> live.remove((int) Math.min(position, count)));
        }
        return live;
    }

    /// The rows at these positions, in their order.
    ///
    /// @param fields of the table, or metadata columns such as `_row_id`
    public BatchStream read(FileScanTask task, List<Types.NestedField> fields, RoaringBitmap rows) {
        List<Types.NestedField> stored =
                fields.stream().filter(field -> !PLACE.contains(field)).toList();
        BatchStream batches = readStored(task, stored, rows);
        if (stored.size() == fields.size()) {
            return batches;
        }
        var schema = FromIceberg.schema(fields);
        byte[] location = task.file().location().getBytes(UTF_8);
        IntIterator positions = rows.getIntIterator();
        return Batches.map(batches, schema, batch -> {
            int[] at =
                    IntStream.generate(positions::next).limit(batch.rowCount()).toArray();
            return Batches.build(fields.size(), at.length, i -> {
                Field field = schema.getFields().get(i);
                if (fields.get(i).equals(MetadataColumns.FILE_PATH)) {
                    return Vectors.bytes(field, Collections.nCopies(at.length, location), execution.allocator());
                }
                return fields.get(i).equals(MetadataColumns.ROW_POSITION)
                        ? Vectors.integers(field, at.length, row -> at[row], execution.allocator())
                        : Vectors.share(batch.column(stored.indexOf(fields.get(i))), field, execution.allocator());
            });
        });
    }

    private BatchStream readStored(FileScanTask task, List<Types.NestedField> fields, RoaringBitmap rows) {
        RowReader records = records(task, new Schema(fields));
        BatchStream batches = RowReader.reading(task, () -> {
            BatchStream decoded = task.file().format() == FileFormat.PARQUET ? parquet(task, fields, rows) : null;
            return decoded != null ? decoded : converted(records, task, fields, rows);
        });
        return Batches.stream(
                batches.schema(), () -> RowReader.<@Nullable Batch>reading(task, batches::next), batches::close);
    }

    private RowReader records(FileScanTask task, Schema columns) {
        var reader = new RowReader(table, folders, columns, execution.cancellation());
        if (!reader.canRead(task)) {
            throw ErrorCode.UNSUPPORTED.error(
                    task.file().location() + " or its deletes are encrypted, or lie outside the table's folders");
        }
        return reader;
    }

    private @Nullable BatchStream parquet(FileScanTask task, List<Types.NestedField> fields, RoaringBitmap rows)
            throws IOException {
        var file = new ParquetFile(new ParquetInput(table.io().newInputFile(task.file())));
        BatchStream stored = null;
        try {
            List<ParquetColumn> columns = ParquetProjection.of(
                    file.columns(), fields, RowReader.constants(task), RowReader.nameMapping(table));
            stored = columns == null ? null : file.read(columns, rows, false, execution);
            return stored == null || fields.stream().noneMatch(ParquetProjection::isLineage)
                    ? stored
                    : inherit(stored, task.file(), fields, rows.getIntIterator());
        } finally {
            if (stored == null) {
                file.close();
            }
        }
    }

    /// A row without lineage of its own has its file's.
    private BatchStream inherit(BatchStream stored, DataFile file, List<Types.NestedField> fields, IntIterator rows) {
        BufferAllocator allocator = execution.allocator();
        return Batches.map(stored, stored.schema(), batch -> {
            int[] positions =
                    IntStream.generate(rows::next).limit(batch.rowCount()).toArray();
            return Batches.build(fields.size(), positions.length, i -> {
                Field field = batch.column(i).getField();
                if (!ParquetProjection.isLineage(fields.get(i))) {
                    return Vectors.share(batch.column(i), field, allocator);
                }
                if (file.firstRowId() == null) {
                    return Vectors.nulls(field, positions.length, allocator);
                }
                var own = new Slots(batch.column(i));
                IntToLongFunction inherited = fields.get(i).equals(MetadataColumns.ROW_ID)
                        ? row -> file.firstRowId() + positions[row]
                        : _ -> file.dataSequenceNumber();
                return Vectors.integers(
                        field,
                        positions.length,
                        row -> own.isNull(row) ? inherited.applyAsLong(row) : own.integer(row),
                        allocator);
            });
        });
    }

    private BatchStream converted(
            RowReader reader, FileScanTask task, List<Types.NestedField> fields, RoaringBitmap rows) {
        Schema columns = withPosition(fields);
        Types.StructType type = Types.StructType.of(fields);
        CloseableIterator<Record> records = reader.open(task, columns).iterator();
        IntIterator wanted = rows.getIntIterator();
        Supplier<@Nullable List<?>> next = () -> {
            for (int position = wanted.hasNext() ? wanted.next() : -1; position >= 0 && records.hasNext(); ) {
                execution.cancellation().check();
                Record row = records.next();
                if (position(row, columns) == position) {
                    return (List<?>) FromIceberg.value(type, row);
                }
            }
            return null;
        };
        return RowBatches.of(
                FromIceberg.schema(fields),
                next,
                () -> RowReader.reading(task, () -> {
                    records.close();
                    return records;
                }),
                execution);
    }

    private static Schema withPosition(List<Types.NestedField> fields) {
        return new Schema(Stream.concat(fields.stream(), Stream.of(MetadataColumns.ROW_POSITION))
                .toList());
    }

    private static int position(Record row, Schema columns) {
        return Math.toIntExact(row.get(columns.columns().size() - 1, Long.class));
    }

    /// Iceberg's own adapter is private, and in Spark it is for a shaded Parquet.
    record ParquetInput(org.apache.iceberg.io.InputFile file) implements InputFile {
        @Override
        public long getLength() {
            return file.getLength();
        }

        @Override
        public SeekableInputStream newStream() {
            var stream = file.newStream();
            return new DelegatingSeekableInputStream(stream) {
                @Override
                public long getPos() throws IOException {
                    return stream.getPos();
                }

                @Override
                public void seek(long position) throws IOException {
                    stream.seek(position);
                }
            };
        }

        @Override
        public String toString() {
            return "it";
        }
    }
}
