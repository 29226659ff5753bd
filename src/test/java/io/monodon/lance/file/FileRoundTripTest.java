package io.monodon.lance.file;

import static org.assertj.core.api.Assertions.assertThat;

import io.monodon.lance.batch.Batch;
import io.monodon.lance.batch.RowRanges;
import io.monodon.testing.Memory;
import io.monodon.testing.RandomData;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import org.apache.arrow.vector.types.pojo.Schema;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FileRoundTripTest {
    @RegisterExtension
    final Memory memory = new Memory();

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 70, 5000})
    void everyTypeComesBackAtAnyRows(int rowCount) {
        var files = new TestFiles(folder, memory.allocator());
        var random = new Random(rowCount);
        Schema schema = RandomData.everyType();
        try (Batch batch = RandomData.batch(schema, rowCount, random, memory.allocator());
                FileReader file = files.open(files.write(schema, FileVersion.V2_2, List.of(batch)))) {
            List<List<Object>> expected = RandomData.rows(batch);
            assertThat(files.rows(file, RowRanges.of(0, rowCount))).isEqualTo(expected);
            for (int i = 0; i < 10; i++) {
                RowRanges rows = TestFiles.someRows(rowCount, random);
                assertThat(files.rows(file, rows)).isEqualTo(TestFiles.pick(expected, rows));
            }
        }
    }
}
