package io.monodon.parquet;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.monodon.arrow.BatchStream;
import io.monodon.arrow.Batches;
import io.monodon.iceberg.RandomTable;
import io.monodon.testing.Memory;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.column.ParquetProperties;
import org.apache.parquet.column.page.DictionaryPage;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.NanoTime;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.io.LocalInputFile;
import org.apache.parquet.io.LocalOutputFile;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

class ParquetFileTest {
    @RegisterExtension
    final Memory memory = new Memory();

    @TempDir
    Path folder;

    private Path write(String columns, List<Consumer<Group>> rows) throws IOException {
        MessageType type = MessageTypeParser.parseMessageType("message table {" + columns + "}");
        Path file = folder.resolve("a.parquet");
        try (var writer = ExampleParquetWriter.builder(new LocalOutputFile(file))
                .withType(type)
                .build()) {
            for (Consumer<Group> fill : rows) {
                var row = new SimpleGroup(type);
                fill.accept(row);
                writer.write(row);
            }
        }
        return file;
    }

    private BatchStream read(Path path, boolean exact) throws IOException {
        var file = new ParquetFile(new LocalInputFile(path));
        return file.read(file.columns().members(), null, exact, memory.execution());
    }

    @Test
    void readsTheListsOfOldWriters() throws IOException {
        Path file = write(
                """
                repeated int32 bare;
                optional group avro (LIST) { repeated int32 array; }
                optional group thrift (LIST) { repeated group thrift_tuple { optional int32 a; } }
                optional group nested (LIST) { repeated group array (LIST) { repeated int32 array; } }
                optional group hive (MAP_KEY_VALUE) { repeated group map { required int32 key; optional int32 value; } }
                """,
                List.of(
                        row -> {
                            row.append("bare", 1)
                                    .append("bare", 2)
                                    .addGroup("avro")
                                    .append("array", 3);
                            row.addGroup("thrift").addGroup(0).append("a", 4);
                            Group nested = row.addGroup("nested");
                            nested.addGroup(0).append("array", 5).append("array", 6);
                            nested.addGroup(0);
                            row.addGroup("hive").addGroup(0).append("key", 7);
                        },
                        row -> row.addGroup("avro")));

        assertThat(RandomTable.read(read(file, true)))
                .map(Object::toString)
                .containsExactly("[[1, 2], [3], [[4]], [[5, 6], []], [[7, null]]]", "[[], [], null, null, null]");
    }

    @Test
    void refusesOrMendsBytesThatAreNotText() throws IOException {
        Path file = write(
                "required binary s (STRING);",
                List.of(row -> row.add(0, Binary.fromConstantByteArray(new byte[] {'a', -1}))));

        assertThatThrownBy(() -> RandomTable.read(read(file, true))).hasMessage("A string in 's' is not valid UTF-8");
        assertThat(RandomTable.read(read(file, false))).containsExactly(List.of("a\ufffd"));
    }

    @Test
    void refusesOrCutsNanoseconds() throws IOException {
        Path file = write("required int96 t;", List.of(row -> row.add(0, new NanoTime(2_440_588, 1_999))));

        assertThatThrownBy(() -> RandomTable.read(read(file, true))).hasMessageContaining("INT96");
        assertThat(RandomTable.read(read(file, false))).containsExactly(List.of(1L));
    }

    @Test
    void readsAPageOfNullsThatHasNoIndices() throws IOException {
        MessageType type = MessageTypeParser.parseMessageType("message table { optional int32 n; }");
        Path file = folder.resolve("nulls.parquet");
        try (var writer = new ParquetFileWriter(
                new LocalOutputFile(file),
                type,
                ParquetFileWriter.Mode.CREATE,
                1 << 20,
                0,
                null,
                ParquetProperties.builder().build())) {
            writer.start();
            writer.startBlock(3);
            writer.startColumn(type.getColumns().getFirst(), 3, CompressionCodecName.UNCOMPRESSED);
            writer.writeDictionaryPage(new DictionaryPage(BytesInput.empty(), 0, Encoding.PLAIN));
            // The length of the levels, and a run of three zeros.
            BytesInput page = BytesInput.from(new byte[] {2, 0, 0, 0, 6, 0});
            Statistics<?> statistics = Statistics.createStats(type.getType(0));
            writer.writeDataPage(3, 6, page, statistics, 3, Encoding.RLE, Encoding.RLE, Encoding.RLE_DICTIONARY);
            writer.endColumn();
            writer.endBlock();
            writer.end(Map.of());
        }

        assertThat(RandomTable.read(read(file, true)))
                .map(Object::toString)
                .containsExactly("[null]", "[null]", "[null]");
    }

    @Test
    void keepsBatchesSmallWhenADictionaryExpands() throws IOException {
        Binary large = Binary.fromString("x".repeat(100_000));
        Path file = write("required binary s (STRING);", Collections.nCopies(500, row -> row.add(0, large)));

        var sizes = new ArrayList<Long>();
        try (BatchStream rows = read(file, true)) {
            Batches.forEach(rows, batch -> sizes.add(batch.byteSize()));
        }
        assertThat(Files.size(file)).isLessThan(1 << 20);
        assertThat(sizes).hasSizeGreaterThan(5).allMatch(size -> size < 9 << 20);
    }
}
