package io.monodon.lance.expr;

import static org.assertj.core.api.Assertions.assertThat;

import io.monodon.lance.batch.Batch;
import io.monodon.lance.batch.Batches;
import io.monodon.testing.Memory;
import io.monodon.testing.RandomData;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import org.apache.arrow.vector.types.pojo.Schema;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BatchSorterTest {
    private static final Schema SCHEMA = new Schema(List.of(
            RandomData.field("word", "string"), RandomData.field("n", "int8"), RandomData.field("tag", "int64")));

    @RegisterExtension
    final Memory memory = new Memory();

    @ParameterizedTest
    @CsvSource({"100000, 10000000", "100000, 4000", "25, 10000000", "700, 4000", "1, 1"})
    void sortsStablyInMemoryAndOnDisk(int wanted, long memoryBytes) {
        var random = new Random(8);
        var all = new ArrayList<List<Object>>();
        List<BatchSorter.Key> orders = List.of(
                new BatchSorter.Key(SCHEMA.findField("word"), false, false),
                new BatchSorter.Key(SCHEMA.findField("n"), true, true));
        try (var sorter = new BatchSorter(SCHEMA, orders, wanted, memoryBytes, memory.execution())) {
            for (int i = 0; i < 40; i++) {
                Batch batch = RandomData.batch(SCHEMA, 1 + random.nextInt(200), random, memory.allocator());
                all.addAll(RandomData.rows(batch));
                sorter.add(batch);
            }
            all.sort(Comparator.comparing(
                            (List<Object> row) -> (String) row.get(0),
                            Comparator.nullsLast(Comparator.<String>reverseOrder()))
                    .thenComparing(row -> (Byte) row.get(1), Comparator.nullsFirst(Comparator.naturalOrder())));
            List<List<Object>> sorted = RandomData.rows(Batches.stream(SCHEMA, sorter::next, () -> {}));
            assertThat(sorted.stream().limit(wanted).toList())
                    .isEqualTo(all.stream().limit(wanted).toList());
        }
    }
}
