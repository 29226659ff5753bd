package io.monodon.lance.file;

import static org.assertj.core.api.Assertions.assertThat;

import io.monodon.arrow.Batch;
import io.monodon.arrow.Batches;
import io.monodon.arrow.RowRanges;
import io.monodon.lance.file.page.FileVersion;
import io.monodon.lance.file.page.PlainRows;
import io.monodon.lance.schema.LanceField;
import io.monodon.testing.Memory;
import io.monodon.testing.RandomData;
import io.monodon.testing.SameRows;
import java.io.IOException;
import java.lang.foreign.ValueLayout;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.FieldVector;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/// What the format promises about I/O and memory, shown by counting.
class FormatPromisesTest {
    private static final int ROWS = 40_000;

    @RegisterExtension
    final Memory memory = new Memory();

    @TempDir
    Path folder;

    private final CountingStore remote = new CountingStore();
    private final Random random = new Random(1);
    private TestFiles files;

    @BeforeEach
    void createFiles() {
        files = new TestFiles(folder, memory.allocator());
    }

    private FileReader openRemote(Batch batch, FileVersion version) throws IOException {
        try (batch) {
            String name = files.write(Columns.schemaOf(batch), version, List.of(batch));
            return TestFiles.open(remote.open(name, files.bytes(name)));
        }
    }

    private Batch mixedRows() {
        BufferAllocator allocator = memory.allocator();
        return Columns.batch(
                Columns.numbers("id", "int64", ROWS, row -> row, allocator),
                Columns.numbers("noise", "double", ROWS, _ -> random.nextLong() >>> 1, allocator),
                Columns.strings(RandomData.field("short", "string"), ROWS, row -> "row number " + row, allocator),
                Columns.strings(RandomData.field("few", "string"), ROWS, _ -> "kind " + random.nextInt(9), allocator),
                Columns.strings(RandomData.field("long", "binary"), ROWS, row -> (row + ",").repeat(60), allocator),
                Columns.vectors("vector", 64, new float[64 * ROWS], allocator),
                Columns.lists("list", ROWS, row -> row % 5, allocator));
    }

    private void read(FileReader file, String column, RowRanges rows) {
        remote.rounds.clear();
        file.column(column).read(rows, memory.allocator()).close();
    }

    @ParameterizedTest
    @EnumSource
    void aValueCostsAtMostTwoSmallReadsOnceWarm(FileVersion version) throws IOException {
        try (FileReader file = openRemote(mixedRows(), version)) {
            for (LanceField field : file.schema().fields()) {
                read(file, field.name(), RowRanges.of(0, ROWS));
                for (int row : random.ints(30, 0, ROWS).toArray()) {
                    read(file, field.name(), RowRanges.of(row, row + 1));
                    assertThat(remote.ranges()).as(field.name()).hasSizeBetween(1, 2);
                    assertThat(remote.bytesRead()).as(field.name()).isLessThan(10_000);
                }
            }
        }
    }

    @ParameterizedTest
    @EnumSource
    void aTakeFetchesAllItsRowsTogether(FileVersion version) throws IOException {
        var rows = new RowRanges.Builder();
        IntStream.range(0, 20).forEach(i -> rows.add(1999L * i + 1));
        try (FileReader file = openRemote(mixedRows(), version)) {
            for (LanceField field : file.schema().fields()) {
                read(file, field.name(), rows.build());
                assertThat(remote.rounds).as("cold %s", field).hasSizeBetween(1, 3);
                read(file, field.name(), rows.build());
                assertThat(remote.rounds).as("warm %s", field).hasSizeBetween(1, 2);
            }
            read(file, "vector", rows.build());
            assertThat(remote.bytesRead()).isEqualTo(20 * 64 * Float.BYTES);
        }
    }

    @Test
    void eachColumnIsFlushedByItself() throws IOException {
        try (FileReader file = openRemote(mixedRows(), FileVersion.V2_2)) {
            read(file, "vector", RowRanges.of(0, ROWS));
            List<PlainRows> pages = file.column("vector").inPlace(0, ROWS).orElseThrow();
            assertThat(pages).hasSizeGreaterThan(1);
            assertThat(file.column("noise").inPlace(0, ROWS).orElseThrow()).hasSize(1);
        }
    }

    @ParameterizedTest
    @EnumSource
    void vectorsAreReadInPlace(FileVersion version) throws IOException {
        float[] items = new float[8 * 5000];
        IntStream.range(0, items.length).forEach(i -> items[i] = i);
        try (FileReader file = openRemote(Columns.batch(Columns.vectors("v", 8, items, memory.allocator())), version)) {
            long next = 7;
            for (PlainRows run : file.column("v").inPlace(7, 4990).orElseThrow()) {
                assertThat(run.firstRow()).isEqualTo(next);
                next += run.rowCount();
                assertThat(run.values().get(ValueLayout.JAVA_FLOAT_UNALIGNED, (run.rowCount() - 1) * run.stride()))
                        .isEqualTo(8f * (next - 1));
            }
            assertThat(next).isEqualTo(4990);
        }
    }

    @Test
    void oneOfTenThousandColumnsIsReadWithoutTheOthers() throws IOException {
        Batch wide = Batches.build(
                10_000,
                50,
                column -> Columns.numbers("c" + column, "int32", 50, row -> column + row, memory.allocator()));
        try (FileReader file = openRemote(wide, FileVersion.V2_2)) {
            // The end of the file, the table of columns and the schema.
            assertThat(remote.ranges()).hasSize(3);
            long retained = file.retainedBytes();
            remote.rounds.clear();
            try (FieldVector values = file.column("c4321").read(RowRanges.of(9, 10), memory.allocator())) {
                assertThat(values.getObject(0)).isEqualTo(4330);
            }
            assertThat(remote.ranges()).hasSize(2);
            assertThat(remote.bytesRead()).isLessThan(300);
            assertThat(file.retainedBytes() - retained).isBetween(1L, 2000L);
        }
    }

    @ParameterizedTest
    @EnumSource
    void aReadCanSplitAtAnyRow(FileVersion version) throws IOException {
        int rows = 300;
        Batch batch =
                Columns.batch(Columns.lists("list", rows, row -> row % 50 == 3 ? 2500 : row % 3, memory.allocator()));
        List<List<Object>> expected = RandomData.rows(batch);
        try (FileReader file = openRemote(batch, version)) {
            for (int row = 0; row <= rows; row++) {
                var joined = new ArrayList<>(files.rows(file, RowRanges.of(0, row)));
                joined.addAll(files.rows(file, RowRanges.of(row, rows)));
                SameRows.check(joined, expected, file.schema().toArrow(), "split at " + row);
            }
        }
    }

    @ParameterizedTest
    @EnumSource
    void theWriterNeedsLessMemoryThanItsBatch(FileVersion version) {
        Batch wide = Batches.build(
                1000,
                4000,
                column -> Columns.numbers("c" + column, "int64", 4000, _ -> random.nextLong(), memory.allocator()));
        Batch tall = Columns.batch(Columns.lists("list", 8000, _ -> 1000, memory.allocator()));
        try (wide;
                tall;
                BufferAllocator small = memory.allocator().newChildAllocator("writer", 0, 16 << 20)) {
            for (Batch batch : List.of(wide, tall)) {
                assertThat(batch.byteSize()).isGreaterThan(30_000_000);
                String name = new TestFiles(folder, small).write(Columns.schemaOf(batch), version, List.of(batch));
                try (FileReader file = files.open(name);
                        Batch last = Batches.slice(batch, batch.rowCount() - 2, 2, memory.allocator())) {
                    assertThat(files.rows(file, RowRanges.of(batch.rowCount() - 2, batch.rowCount())))
                            .isEqualTo(RandomData.rows(last));
                }
            }
        }
    }
}
