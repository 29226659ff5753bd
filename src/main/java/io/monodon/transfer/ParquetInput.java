package io.monodon.transfer;

import static java.util.Objects.requireNonNull;

import io.monodon.base.Execution;
import io.monodon.lance.batch.BatchStream;
import io.monodon.lance.batch.Conform;
import io.monodon.lance.batch.Fields;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.apache.parquet.ParquetReadOptions;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.conf.PlainParquetConfiguration;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.io.ColumnIOFactory;
import org.apache.parquet.io.LocalInputFile;
import org.apache.parquet.io.RecordReader;
import org.apache.parquet.io.api.GroupConverter;
import org.apache.parquet.io.api.RecordMaterializer;
import org.apache.parquet.schema.MessageType;
import org.jspecify.annotations.Nullable;

/// The rows of a Parquet file.
final class ParquetInput extends RecordMaterializer<List<?>> implements AutoCloseable {
    private final Upload file;
    private final ParquetFileReader reader;
    private final MessageType type;
    private final List<Field> fields;
    private final GroupConverter root;
    private List<?> current = List.of();
    private @Nullable RecordReader<List<?>> group;
    private long leftInGroup;
    private long row;

    private ParquetInput(Upload file) {
        this.file = file;
        reader = file.reading(
                () -> " cannot be read as Parquet",
                () -> ParquetFileReader.open(
                        new LocalInputFile(file.path()) {
                            @Override
                            public String toString() {
                                return "it";
                            }
                        },
                        ParquetReadOptions.builder(new PlainParquetConfiguration())
                                .withCodecFactory(new ParquetCodecs())
                                .usePageChecksumVerification()
                                .build()));
        type = reader.getFileMetaData().getSchema();
        ParquetColumn rows = ParquetColumn.of(type);
        fields = file.reading(
                () -> "",
                () -> ArrowHints.apply(
                        rows.field().getChildren(), reader.getFileMetaData().getKeyValueMetaData()));
        root = rows.converter().apply(values -> current = (List<?>) values).asGroupConverter();
    }

    static BatchStream read(Upload file, Execution execution) {
        var input = new ParquetInput(file);
        var schema = new Schema(input.fields);
        // Only the conversion checks that each list has the length that the writer recorded.
        Schema lists = Fields.rewrite(
                schema,
                field -> field.getType() instanceof ArrowType.FixedSizeList
                        ? Fields.withType(field, ArrowType.List.INSTANCE)
                        : field);
        BatchStream rows = RowBatches.of(lists, input::next, input::close, execution);
        return lists.equals(schema) ? rows : Conform.to(schema, rows, execution.allocator());
    }

    private @Nullable List<?> next() {
        return file.<@Nullable List<?>>reading(() -> ", row " + row, () -> {
            row++;
            while (leftInGroup == 0) {
                PageReadStore pages = reader.readNextRowGroup();
                if (pages == null) {
                    return null;
                }
                leftInGroup = pages.getRowCount();
                group = new ColumnIOFactory().getColumnIO(type).getRecordReader(pages, this);
            }
            leftInGroup--;
            return requireNonNull(group).read();
        });
    }

    @Override
    public List<?> getCurrentRecord() {
        return current;
    }

    @Override
    public GroupConverter getRootConverter() {
        return root;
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
