package io.monodon.lance.file;

import static org.assertj.core.api.Assertions.assertThat;

import io.monodon.arrow.Batch;
import io.monodon.arrow.RowRanges;
import io.monodon.lance.file.page.FileVersion;
import io.monodon.lance.schema.LanceSchema;
import io.monodon.testing.Memory;
import io.monodon.testing.RandomData;
import io.monodon.testing.RandomTables;
import io.monodon.testing.SameRows;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.types.pojo.Schema;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class FileRoundTripTest {
    private static final int SEEDS = Integer.getInteger("seeds", 12);

    @RegisterExtension
    final Memory memory = new Memory();

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 70, 3000})
    void everyTypeComesBack(int rowCount) throws IOException {
        Schema schema = RandomData.everyType();
        try (Batch batch = RandomData.batch(schema, rowCount, new Random(rowCount), memory.allocator())) {
            check(schema, FileVersion.V2_2, List.of(batch), memory.allocator(), rowCount);
        }
    }

    /// A writer with little memory cuts small pages, so that reads cross many.
    @ParameterizedTest
    @EnumSource
    void randomTablesComeBack(FileVersion version) throws IOException {
        for (int seed = 0; seed < SEEDS; seed++) {
            var tables = new RandomTables(seed, version, true);
            Schema schema = tables.schema(6);
            var random = new Random(seed);
            List<Batch> batches = IntStream.range(0, 3)
                    .mapToObj(_ -> tables.batch(schema, random.nextInt(1 << random.nextInt(13)), memory.allocator()))
                    .toList();
            long limit = seed % 2 == 0 ? 4 << 20 : Long.MAX_VALUE;
            try (BufferAllocator forWriter = memory.allocator().newChildAllocator("writer", 0, limit)) {
                check(schema, version, batches, forWriter, seed);
            } finally {
                batches.forEach(Batch::close);
            }
        }
    }

    private void check(Schema schema, FileVersion version, List<Batch> batches, BufferAllocator forWriter, int seed)
            throws IOException {
        var files = new TestFiles(folder, memory.allocator());
        String name = new TestFiles(folder, forWriter).write(schema, version, batches);
        List<List<Object>> expected = batches.stream()
                .flatMap(batch -> RandomData.rows(batch).stream())
                .toList();
        var random = new Random(seed);
        try (FileReader mapped = files.open(name);
                FileReader remote = TestFiles.open(new CountingStore().open(name, files.bytes(name)))) {
            assertThat(mapped.schema()).isEqualTo(LanceSchema.of(schema));
            assertThat(mapped.version()).isEqualTo(version);
            SameRows.check(files.rows(mapped, RowRanges.of(0, mapped.rowCount())), expected, schema, "seed " + seed);
            for (int i = 0; i < 6; i++) {
                RowRanges rows = TestFiles.someRows(expected.size(), random);
                SameRows.check(
                        files.rows(i % 2 == 0 ? remote : mapped, rows),
                        TestFiles.pick(expected, rows),
                        schema,
                        "seed " + seed);
            }
        }
    }
}
