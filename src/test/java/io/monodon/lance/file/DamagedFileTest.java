package io.monodon.lance.file;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.monodon.arrow.Batch;
import io.monodon.arrow.RowRanges;
import io.monodon.arrow.Vectors;
import io.monodon.base.ErrorCode;
import io.monodon.base.MonodonException;
import io.monodon.lance.file.page.FileVersion;
import io.monodon.lance.schema.LanceField;
import io.monodon.testing.Memory;
import io.monodon.testing.RandomTables;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.types.pojo.Schema;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/// Cuts and changes our own files. Lance has no checksums, so a changed value may pass, but a read must end in whole
/// vectors or in an error that names the file, within little memory.
class DamagedFileTest {
    private static final int SEEDS = Integer.getInteger("seeds", 6);
    private static final int CHANGES = 400;
    private static final String NAME = "damaged.lance";

    @RegisterExtension
    final Memory memory = new Memory();

    @TempDir
    Path folder;

    private byte[] randomFile(FileVersion version, int seed) throws IOException {
        var tables = new RandomTables(seed, version, true);
        Schema schema = tables.schema(3);
        var files = new TestFiles(folder, memory.allocator());
        try (Batch batch = tables.batch(schema, seed % 2 == 0 ? 20 : 300, memory.allocator())) {
            return files.bytes(files.write(schema, version, List.of(batch)));
        }
    }

    @ParameterizedTest
    @EnumSource
    void aCutFileIsRefused(FileVersion version) throws IOException {
        byte[] whole = randomFile(version, 0);
        for (int length = 0; length < whole.length; length += 1 + (whole.length - length) / 50) {
            byte[] cut = Arrays.copyOf(whole, length);
            assertThatThrownBy(() -> readAll(cut, new Random(0)))
                    .isInstanceOfSatisfying(
                            MonodonException.class, e -> assertThat(e.code()).isEqualTo(ErrorCode.DAMAGED_FILE))
                    .hasMessageContaining(NAME);
        }
    }

    @ParameterizedTest
    @EnumSource
    @Timeout(300)
    void aChangedFileIsReadOrRefused(FileVersion version) throws IOException {
        int refused = 0;
        for (int seed = 0; seed < SEEDS; seed++) {
            byte[] whole = randomFile(version, seed);
            var random = new Random(seed);
            for (int change = 0; change < CHANGES; change++) {
                try {
                    readAll(change(whole, random), random);
                } catch (MonodonException e) {
                    assertThat(e).as("seed %d, change %d", seed, change).hasMessageContaining(NAME);
                    refused++;
                }
            }
        }
        assertThat(refused).isGreaterThan(SEEDS * CHANGES / 10);
    }

    /// Half of the changes fall in the metadata at the end.
    private static byte[] change(byte[] whole, Random random) {
        byte[] changed = whole.clone();
        int at = whole.length - 1 - random.nextInt(random.nextBoolean() ? whole.length : Math.min(whole.length, 1200));
        int end = Math.min(whole.length, at + 1 + random.nextInt(8));
        switch (random.nextInt(4)) {
            case 0 -> changed[at] ^= (byte) (1 << random.nextInt(8));
            case 1 -> changed[at] = (byte) random.nextInt(256);
            case 2 -> Arrays.fill(changed, at, end, (byte) (random.nextBoolean() ? 0xFF : 0x7F));
            default -> Arrays.fill(changed, at, end, (byte) 0);
        }
        return changed;
    }

    private void readAll(byte[] bytes, Random random) {
        try (BufferAllocator little = memory.allocator().newChildAllocator("reader", 0, 64 << 20);
                FileReader file = TestFiles.open(new CountingStore().open(NAME, bytes))) {
            int rowCount = (int) Math.min(file.rowCount(), 1000);
            for (LanceField field : file.schema().fields()) {
                ColumnReader column = file.column(field);
                assertThat(column.bytesPerRow()).isPositive();
                for (RowRanges rows : List.of(RowRanges.of(0, rowCount), TestFiles.someRows(rowCount, random))) {
                    try (FieldVector values = column.read(rows, little);
                            FieldVector copy = Vectors.slice(values, 0, rows.rowCount(), little)) {
                        assertThat(copy.getValueCount()).isEqualTo(rows.rowCount());
                    }
                }
            }
        }
    }
}
