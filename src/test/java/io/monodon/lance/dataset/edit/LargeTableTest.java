package io.monodon.lance.dataset.edit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.monodon.arrow.Batch;
import io.monodon.arrow.BatchStream;
import io.monodon.arrow.Batches;
import io.monodon.arrow.Vectors;
import io.monodon.base.Cancellation;
import io.monodon.base.Execution;
import io.monodon.lance.dataset.Appends;
import io.monodon.lance.dataset.Overwrites;
import io.monodon.lance.query.Queries;
import io.monodon.lance.query.Query;
import io.monodon.lance.table.TableOptions;
import io.monodon.testing.Memory;
import io.monodon.testing.RandomData;
import io.monodon.testing.SampleTable;
import io.monodon.testing.Shorthands;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.PrimitiveIterator;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/// Tables that take many batches, spans and fragments, checked against plain arithmetic.
class LargeTableTest {
    private static final Field ID = RandomData.field("id", "int64");
    private static final Field TEXT = RandomData.field("text", "string");

    @RegisterExtension
    final Memory memory = new Memory();

    @TempDir
    Path folder;

    /// Batches of consecutive ids, made as they are pulled.
    private static BatchStream rows(int first, int batches, int rowsEach, int textBytes, BufferAllocator allocator) {
        PrimitiveIterator.OfInt starts = IntStream.range(0, batches)
                .map(batch -> first + batch * rowsEach)
                .iterator();
        List<byte[]> texts = Collections.nCopies(rowsEach, "x".repeat(textBytes).getBytes(UTF_8));
        IntFunction<Batch> batch = start -> new Batch(
                List.of(
                        Vectors.integers(ID, rowsEach, row -> start + row, allocator),
                        Vectors.build(TEXT, allocator, target -> Vectors.fillBytes(target, texts))),
                rowsEach);
        return Batches.stream(
                new Schema(List.of(ID, TEXT)), () -> starts.hasNext() ? batch.apply(starts.nextInt()) : null, () -> {});
    }

    @Test
    void filtersOffsetsAndOrdersSpanManyBatches() {
        Execution execution = memory.execution();
        try (var table = new SampleTable(folder, execution)) {
            Overwrites.create(
                    table.dataset(), rows(0, 7, 10_000, 3, memory.allocator()), TableOptions.DEFAULT, execution);
            Appends.run(table.dataset(), rows(70_000, 5, 10_000, 3, memory.allocator()), execution);
            Deletes.run(table.dataset(), "id % 3 = 0 OR id BETWEEN 15000 AND 52000", execution);
            List<Long> live = LongStream.range(0, 120_000)
                    .filter(id -> id % 3 != 0 && (id < 15_000 || id > 52_000))
                    .boxed()
                    .toList();

            assertThat(table.column("id", Query.builder().offset(9_000).limit(30_000)))
                    .isEqualTo(live.subList(9_000, 39_000));
            assertThat(table.column("id", Query.builder().filter("id % 7 = 1 AND text LIKE '%xx'")))
                    .isEqualTo(live.stream().filter(id -> id % 7 == 1).toList());
            assertThat(table.column("id", Query.builder().filter("_rowoffset IN (9999, 10000, 22000, 55000)")))
                    .containsExactly(live.get(9_999), live.get(10_000), live.get(22_000), live.get(55_000));
            List<Query.Order> descending = List.of(new Query.Order("id", false, false));
            assertThat(table.column("id", Query.builder().orderBy(descending))).isEqualTo(live.reversed());
            assertThat(table.column(
                            "id", Query.builder().orderBy(descending).offset(5).limit(3)))
                    .isEqualTo(live.reversed().subList(5, 8));
        }
    }

    @Test
    void aBatchCanComeFromMoreFragmentsThanStayOpen() {
        Execution execution = memory.execution();
        try (var table = new SampleTable(folder, execution)) {
            Overwrites.create(table.dataset(), rows(0, 1, 1, 1, memory.allocator()), TableOptions.DEFAULT, execution);
            for (int id = 1; id < 270; id++) {
                Appends.run(table.dataset(), rows(id, 1, 1, 1, memory.allocator()), execution);
            }
            assertThat(table.column("id", Query.builder().orderBy(List.of(new Query.Order("id", false, false)))))
                    .isEqualTo(LongStream.range(0, 270).boxed().toList().reversed());
        }
    }

    @Test
    void anUpsertAndAnUpdateLargerThanTheirMemorySucceed() {
        try (var small = new Execution(
                        memory.allocator().newChildAllocator("small", 0, 48 << 20), Cancellation.withoutDeadline());
                var table = new SampleTable(folder, small)) {
            Overwrites.create(table.dataset(), rows(0, 10, 1_000, 1, small.allocator()), TableOptions.DEFAULT, small);
            ChangedRows merged = MergeInserts.run(
                    table.dataset(),
                    Shorthands.upsert("id"),
                    rows(5_000, 40, 1_000, 2_000, small.allocator()),
                    1 << 20,
                    small);
            assertThat(List.of(merged.updated(), merged.inserted())).containsExactly(5_000L, 35_000L);
            ChangedRows updated = Updates.run(table.dataset(), List.of(Map.entry("id", "-id")), null, small);
            assertThat(Queries.count(updated.snapshot(), "id <= -5000 AND length(text) = 2000", small))
                    .isEqualTo(40_000);
        }
    }
}
