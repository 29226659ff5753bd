package io.monodon.arrow.sort;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.monodon.arrow.Batch;
import io.monodon.arrow.Batches;
import io.monodon.arrow.Vectors;
import io.monodon.testing.Memory;
import io.monodon.testing.RandomData;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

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

    @ParameterizedTest
    @ValueSource(ints = {0, 7, 8, 30, 200})
    void stringsWithACommonStartAreSorted(int common) {
        var random = new Random(common);
        List<String> words = Stream.generate(() -> "x".repeat(common)
                        + Integer.toString(random.nextInt(1 << random.nextInt(20)), 2)
                                .replace('0', '\0')
                                .replace('1', 'é'))
                .limit(3_000)
                .toList();
        Field word = SCHEMA.findField("word");
        var schema = new Schema(List.of(word));
        List<byte[]> bytes = words.stream().map(text -> text.getBytes(UTF_8)).toList();
        try (var sorter = new BatchSorter(
                schema, List.of(new BatchSorter.Key(word, true, true)), Long.MAX_VALUE, 1 << 24, memory.execution())) {
            sorter.add(Batches.build(
                    1,
                    words.size(),
                    _ -> Vectors.build(word, memory.allocator(), vector -> Vectors.fillBytes(vector, bytes))));
            assertThat(RandomData.rows(Batches.stream(schema, sorter::next, () -> {})))
                    .isEqualTo(words.stream().sorted().map(List::of).toList());
        }
    }
}
