package io.monodon.transfer;

import static java.util.Objects.requireNonNull;

import io.monodon.base.ErrorCode;
import io.monodon.base.Execution;
import io.monodon.lance.batch.BatchStream;
import io.monodon.lance.batch.Fields;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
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
    /// Where Arrow's writers keep the schema that they were given, which tells vectors from other lists.
    static final String ARROW_SCHEMA = "ARROW:schema";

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
                                .usePageChecksumVerification()
                                .build()));
        type = reader.getFileMetaData().getSchema();
        ParquetColumn rows = ParquetColumn.of(type);
        fields = rows.field().getChildren();
        root = rows.converter().apply(values -> current = (List<?>) values).asGroupConverter();
    }

    static BatchStream read(Upload file, VectorColumns vectors, Execution execution) {
        Schema schema;
        try (var input = new ParquetInput(file)) {
            schema = input.withVectors(vectors);
        }
        var input = new ParquetInput(file);
        return RowBatches.of(schema, () -> input.next(schema.getFields()), input::close, execution);
    }

    /// A list's length is that of its Arrow type if the file has one, and otherwise that of its first value.
    private Schema withVectors(VectorColumns vectors) {
        var found = new ArrayList<>(fields);
        var unknown = new HashSet<Integer>();
        Map<String, Field> written = arrowFields();
        for (int i = 0; i < fields.size(); i++) {
            Field field = fields.get(i);
            Field arrow = written.getOrDefault(field.getName(), field);
            if (arrow.getType() instanceof ArrowType.FixedSizeList && field.getType() instanceof ArrowType.List) {
                found.set(i, Fields.withType(field, arrow.getType()));
            } else if (vectors.includes(field.getName())
                    && field.getType() instanceof ArrowType.List
                    && field.getChildren().getFirst().getType() instanceof ArrowType.FloatingPoint) {
                unknown.add(i);
            }
        }
        while (!unknown.isEmpty() && next(fields) != null) {
            unknown.removeIf(i -> {
                if (current.get(i) instanceof List<?> items && !items.isEmpty()) {
                    found.set(i, Fields.withType(fields.get(i), new ArrowType.FixedSizeList(items.size())));
                }
                return !found.get(i).equals(fields.get(i));
            });
        }
        return new Schema(found);
    }

    private Map<String, Field> arrowFields() {
        String encoded = reader.getFileMetaData().getKeyValueMetaData().get(ARROW_SCHEMA);
        if (encoded == null) {
            return Map.of();
        }
        Schema schema = file.reading(
                () -> "",
                () -> Schema.deserializeMessage(
                        ByteBuffer.wrap(Base64.getDecoder().decode(encoded))));
        return schema.getFields().stream()
                .collect(Collectors.toMap(Field::getName, field -> field, (first, _) -> first));
    }

    private @Nullable List<?> next(List<Field> columns) {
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
            List<?> values = requireNonNull(group).read();
            for (int i = 0; i < columns.size(); i++) {
                if (columns.get(i).getType() instanceof ArrowType.FixedSizeList vector
                        && values.get(i) instanceof List<?> items
                        && items.size() != vector.getListSize()) {
                    throw ErrorCode.INVALID_INPUT.error("'%s' holds vectors of %d numbers, but this one has %d"
                            .formatted(columns.get(i).getName(), vector.getListSize(), items.size()));
                }
            }
            return values;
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
