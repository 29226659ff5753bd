package io.monodon.arrow;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.monodon.testing.Memory;
import io.monodon.testing.RandomData;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.apache.arrow.vector.types.pojo.Schema;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class BatchesTest {
    @RegisterExtension
    final Memory memory = new Memory();

    @Test
    void takeSliceAndConcatKeepEveryValueOfEveryType() {
        var random = new Random(1);
        Schema schema = RandomData.everyType();
        List<Object> nulls = Collections.nCopies(schema.getFields().size(), null);
        for (int size : new int[] {0, 1, 7, 64, 65, 300}) {
            try (Batch first = RandomData.batch(schema, size, random, memory.allocator());
                    Batch second = RandomData.batch(schema, 13, random, memory.allocator());
                    Batch both = Batches.concat(List.of(first, second), memory.allocator())) {
                var rows = new ArrayList<>(RandomData.rows(first));
                rows.addAll(RandomData.rows(second));
                assertThat(RandomData.rows(both)).isEqualTo(rows);

                int[] picked = random.ints(100, -1, rows.size()).toArray();
                try (Batch taken = Batches.take(both, picked, memory.allocator());
                        Batch slice = Batches.slice(both, 3, size + 5, memory.allocator());
                        Batch empty = Batches.build(
                                schema.getFields().size(),
                                size,
                                column -> Vectors.nulls(schema.getFields().get(column), size, memory.allocator()))) {
                    assertThat(RandomData.rows(taken))
                            .isEqualTo(Arrays.stream(picked)
                                    .mapToObj(row -> row < 0 ? nulls : rows.get(row))
                                    .toList());
                    assertThat(RandomData.rows(slice)).isEqualTo(rows.subList(3, size + 8));
                    assertThat(RandomData.rows(empty)).isEqualTo(Collections.nCopies(size, nulls));
                }
            }
        }
    }

    @Test
    void aRowPastTheEndIsRefused() {
        try (Batch batch = RandomData.batch(RandomData.everyType(), 3, new Random(2), memory.allocator())) {
            assertThatThrownBy(() -> Batches.take(batch, new int[] {3}, memory.allocator()))
                    .isInstanceOf(IndexOutOfBoundsException.class);
        }
    }
}
