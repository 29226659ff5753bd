package io.monodon.lance.batch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.monodon.testing.Memory;
import io.monodon.testing.RandomData;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.arrow.vector.types.pojo.Schema;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class ReorderedTest {
    @RegisterExtension
    final Memory memory = new Memory();

    private final Random random = new Random(3);
    private final Schema schema = RandomData.everyType();

    private record Made(Reordered held, List<List<Object>> rows) {}

    private Made reorder(List<Integer> sizes, Reordered spent) {
        List<Batch> batches = sizes.stream()
                .map(size -> RandomData.batch(schema, size, random, memory.allocator()))
                .toList();
        List<List<Object>> rows = batches.stream()
                .flatMap(batch -> RandomData.rows(batch).stream())
                .toList();
        var order = new ArrayList<>(IntStream.range(0, rows.size()).boxed().toList());
        Collections.shuffle(order, random);
        try (BatchStream stream = Batches.stream(schema, batches)) {
            return new Made(
                    new Reordered(stream, order.stream().mapToInt(row -> row).toArray(), memory.allocator(), spent),
                    order.stream().map(rows::get).toList());
        }
    }

    @Test
    void anyStretchHasItsRowsOfEveryTypeAlsoInUsedMemory() {
        Reordered spent = null;
        for (List<Integer> sizes : List.of(List.of(1), List.of(300, 0, 7, 256), List.of(65, 64), List.of(700))) {
            Made made = reorder(sizes, spent);
            for (int round = 0; round < 10; round++) {
                int start = random.nextInt(made.rows().size());
                int end = random.nextInt(start, made.rows().size()) + 1;
                try (Batch batch = made.held().take(start, end - start)) {
                    assertThat(RandomData.rows(batch)).isEqualTo(made.rows().subList(start, end));
                }
            }
            spent = made.held();
        }
        spent.close();
    }

    @Test
    void aBatchThatIsStillHeldKeepsItsRows() {
        Made first = reorder(List.of(50), null);
        try (Batch kept = first.held().take(10, 20);
                Reordered _ = reorder(List.of(50), first.held()).held()) {
            assertThat(RandomData.rows(kept)).isEqualTo(first.rows().subList(10, 30));
        }
    }

    @Test
    void refusesToLeavePlacesUnfilled() {
        try (BatchStream two =
                Batches.stream(schema, List.of(RandomData.batch(schema, 2, random, memory.allocator())))) {
            assertThatThrownBy(() -> new Reordered(two, new int[] {2, 0, 1}, memory.allocator(), null))
                    .hasMessageContaining("fewer than 3 rows");
        }
    }
}
