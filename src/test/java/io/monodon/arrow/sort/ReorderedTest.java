package io.monodon.arrow.sort;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.monodon.arrow.Batch;
import io.monodon.arrow.BatchStream;
import io.monodon.arrow.Batches;
import io.monodon.arrow.Vectors;
import io.monodon.testing.Memory;
import io.monodon.testing.RandomData;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class ReorderedTest {
    @RegisterExtension
    final Memory memory = new Memory();

    private final Random random = new Random(3);
    private final Schema schema = RandomData.everyType();

    private Reordered held;

    @BeforeEach
    void open() {
        held = new Reordered(schema, memory.allocator());
    }

    @AfterEach
    void close() {
        held.close();
    }

    private List<List<Object>> reorder(List<Integer> sizes) {
        List<Batch> batches = sizes.stream()
                .map(size -> RandomData.batch(schema, size, random, memory.allocator()))
                .toList();
        List<List<Object>> rows = batches.stream()
                .flatMap(batch -> RandomData.rows(batch).stream())
                .toList();
        var order = new ArrayList<>(IntStream.range(0, rows.size()).boxed().toList());
        Collections.shuffle(order, random);
        try (BatchStream stream = Batches.stream(schema, batches)) {
            held.fill(stream, order.stream().mapToInt(row -> row).toArray());
        }
        return order.stream().map(rows::get).toList();
    }

    @Test
    void anyStretchHasItsRowsOfEveryTypeAlsoInUsedMemory() {
        for (List<Integer> sizes : List.of(List.of(1), List.of(300, 0, 7, 256), List.of(65, 64), List.of(700))) {
            List<List<Object>> rows = reorder(sizes);
            for (int round = 0; round < 10; round++) {
                int start = random.nextInt(rows.size());
                int end = random.nextInt(start, rows.size()) + 1;
                try (Batch batch = held.take(start, end - start)) {
                    assertThat(RandomData.rows(batch)).isEqualTo(rows.subList(start, end));
                }
            }
        }
    }

    @Test
    void aBatchThatIsStillHeldKeepsItsRows() {
        List<List<Object>> first = reorder(List.of(50));
        try (Batch kept = held.take(10, 20)) {
            reorder(List.of(50));
            assertThat(RandomData.rows(kept)).isEqualTo(first.subList(10, 30));
        }
    }

    @Test
    void largeValuesGoToUsedMemoryOnlyOnceNoBatchHoldsIt() {
        Field field = Field.nullable("file", ArrowType.Binary.INSTANCE);
        var files = new Schema(List.of(field));
        List<byte[]> values = List.of(new byte[300_000], new byte[300_000], new byte[300_000], new byte[900_000]);
        values.forEach(random::nextBytes);
        var all = new Batch(List.of(Vectors.bytes(field, values, memory.allocator())), values.size());
        try (var rows = new Reordered(files, memory.allocator());
                BatchStream stream = Batches.stream(files, List.of(all))) {
            rows.fill(stream, new int[] {0, 1, 2, 3});
            long used;
            try (Batch first = rows.take(0, 1);
                    Batch second = rows.take(1, 1)) {
                assertThat(first.column(0).getObject(0)).isEqualTo(values.get(0));
                assertThat(second.column(0).getObject(0)).isEqualTo(values.get(1));
                used = second.column(0).getDataBufferAddress();
            }
            for (int row : new int[] {2, 3}) {
                try (Batch later = rows.take(row, 1)) {
                    assertThat(later.column(0).getObject(0)).isEqualTo(values.get(row));
                    assertThat(row == 3 || later.column(0).getDataBufferAddress() == used)
                            .isTrue();
                }
            }
        }
    }

    @Test
    void refusesToLeavePlacesUnfilled() {
        try (BatchStream two =
                Batches.stream(schema, List.of(RandomData.batch(schema, 2, random, memory.allocator())))) {
            assertThatThrownBy(() -> held.fill(two, new int[] {2, 0, 1})).hasMessageContaining("fewer than 3 rows");
        }
    }
}
