package io.monodon.tables.iceberg;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.monodon.storage.ObjectStore;
import io.monodon.testing.S3;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.data.parquet.GenericParquetReaders;
import org.apache.iceberg.data.parquet.GenericParquetWriter;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.DataWriter;
import org.apache.iceberg.parquet.Parquet;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;

class RowsOnS3Test {
    private static final Schema SCHEMA = new Schema(Types.NestedField.required(1, "bytes", Types.BinaryType.get()));

    @Test
    void aParquetFileOfManyPartsIsWrittenAndReadInRanges() throws IOException {
        ObjectStore store = S3.shared().open(S3.shared().newLocation());
        TableFiles files = TableFiles.confined(List.of(store));
        var random = new Random(1);
        List<Record> rows = Stream.generate(() -> {
                    byte[] bytes = new byte[random.nextInt(40_000)];
                    random.nextBytes(bytes);
                    return GenericRecord.create(SCHEMA).copy("bytes", ByteBuffer.wrap(bytes));
                })
                .limit(1000)
                .toList();
        DataWriter<Record> writer = Parquet.writeData(files.newOutputFile(store.location() + "/data/a.parquet"))
                .schema(SCHEMA)
                .withSpec(PartitionSpec.unpartitioned())
                .createWriterFunc(GenericParquetWriter::create)
                .build();
        try (writer) {
            rows.forEach(writer::write);
        }
        try (CloseableIterable<Record> read = Parquet.read(files.newInputFile(writer.toDataFile()))
                .project(SCHEMA)
                .createReaderFunc(stored -> GenericParquetReaders.buildReader(SCHEMA, stored))
                .build()) {
            assertThat(read).containsExactlyElementsOf(rows);
        }
        assertThatThrownBy(() -> files.newOutputFile(store.location() + "-other/a.parquet"))
                .hasMessageContaining("outside the table's folders");
    }
}
