package io.monodon.lance.dataset;

import static org.assertj.core.api.Assertions.assertThat;

import io.monodon.arrow.Batch;
import io.monodon.arrow.BatchStream;
import io.monodon.arrow.Batches;
import io.monodon.arrow.LogicalTypes;
import io.monodon.arrow.RowRanges;
import io.monodon.arrow.Vectors;
import io.monodon.base.Cancellation;
import io.monodon.base.Execution;
import io.monodon.lance.dataset.compaction.Compaction;
import io.monodon.lance.table.FragmentReader;
import io.monodon.lance.table.FragmentWriter;
import io.monodon.lance.table.Snapshot;
import io.monodon.lance.table.TableFragment;
import io.monodon.lance.table.TableOptions;
import io.monodon.testing.RandomData;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/// Compaction of rows of 1.5 MB. `-Drows=6000` makes the table 9 GB.
class WideRowsTest extends TableFixture {
    private static final int ROWS = Integer.getInteger("rows", 120);
    private static final int ROW_BYTES = 1_500_000;
    private static final long MEMORY_BYTES = 64 << 20;

    private static byte[] valueOf(int row) {
        byte[] bytes = new byte[ROW_BYTES];
        new SplittableRandom(row).nextBytes(bytes);
        return bytes;
    }

    private BatchStream rows(Field field, int from, int to) {
        var next = new AtomicInteger(from);
        return Batches.stream(
                new Schema(List.of(field)),
                () -> next.get() == to
                        ? null
                        : new Batch(
                                List.of(Vectors.build(
                                        field,
                                        memory.allocator(),
                                        vector -> Vectors.fillBytes(vector, List.of(valueOf(next.getAndIncrement()))))),
                                1),
                () -> {});
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void memoryDoesNotGrowWithTheTable(boolean blob) {
        Field field = LogicalTypes.toArrow(
                "b", "large_binary", true, blob ? Map.of("lance-encoding:blob", "true") : Map.of(), List.of());
        Dataset dataset = open();
        for (int from = 0; from < ROWS; from += 60) {
            try (BatchStream rows = rows(field, from, from + 60)) {
                if (from == 0) {
                    Overwrites.create(dataset, rows, TableOptions.DEFAULT, memory.execution());
                } else {
                    Appends.run(dataset, rows, memory.execution());
                }
            }
        }
        try (var small = new Execution(new RootAllocator(MEMORY_BYTES), Cancellation.withoutDeadline())) {
            assertThat(Compaction.run(dataset, FragmentWriter.FULL_ROWS, small).fragmentsRemoved())
                    .isEqualTo(ROWS / 60);
        }
        Snapshot table = dataset.latest();
        assertThat(table.manifest().rowCount()).isEqualTo(ROWS);
        TableFragment last = table.fragments().getLast();
        try (FragmentReader reader = table.open(last);
                FieldVector value = reader.column(table.schema().fields().getFirst())
                        .read(RowRanges.of(last.physicalRows() - 1, last.physicalRows()), memory.allocator())) {
            assertThat(Arrays.equals((byte[]) value.getObject(0), valueOf(ROWS - 1)))
                    .isTrue();
        }
    }

    @Test
    void largeRowsThatLieTogetherAreCopiedInShorterBatches() {
        Field field = RandomData.field("b", "large_binary");
        List<byte[]> values = IntStream.range(0, 100_000)
                .mapToObj(row -> row / 80 == 600 ? valueOf(row) : new byte[] {(byte) row})
                .toList();
        Dataset dataset = open();
        FieldVector column = Vectors.build(field, memory.allocator(), vector -> Vectors.fillBytes(vector, values));
        try (BatchStream rows =
                Batches.stream(new Schema(List.of(field)), List.of(new Batch(List.of(column), values.size())))) {
            Overwrites.create(dataset, rows, TableOptions.DEFAULT, memory.execution());
        }
        try (BatchStream rows = rows(field, 0, 1)) {
            Appends.run(dataset, rows, memory.execution());
        }
        try (var small = new Execution(new RootAllocator(MEMORY_BYTES), Cancellation.withoutDeadline())) {
            assertThat(Compaction.run(dataset, FragmentWriter.FULL_ROWS, small).fragmentsAdded())
                    .isEqualTo(1);
        }
        Snapshot table = dataset.latest();
        try (FragmentReader reader = table.open(table.fragments().getFirst());
                FieldVector read = reader.column(table.schema().fields().getFirst())
                        .read(RowRanges.of(0, values.size()), memory.allocator())) {
            assertThat(IntStream.range(0, values.size()))
                    .allMatch(row -> Arrays.equals((byte[]) read.getObject(row), values.get(row)));
        }
    }
}
