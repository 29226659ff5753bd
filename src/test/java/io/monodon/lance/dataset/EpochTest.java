package io.monodon.lance.dataset;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.monodon.arrow.Batches;
import io.monodon.lance.query.Epoch;
import io.monodon.lance.query.Query;
import io.monodon.lance.query.ShuffledRows;
import io.monodon.lance.table.Snapshot;
import io.monodon.testing.RandomData;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class EpochTest extends TableFixture {
    private List<List<Long>> batches(Snapshot snapshot, String filter, Epoch epoch) {
        var batches = new ArrayList<List<Long>>();
        Query query =
                Query.builder().columns(List.of("id", "text")).filter(filter).build();
        try (var rows = ShuffledRows.of(snapshot, query, epoch, memory.execution())) {
            Batches.forEach(
                    rows,
                    batch -> batches.add(RandomData.rows(batch).stream()
                            .peek(row -> assertThat(row.get(1)).hasToString("row " + row.getFirst()))
                            .map(row -> (Long) row.getFirst())
                            .toList()));
            assertThat(batches).hasSize((int) Math.max(0, rows.batchCount() - epoch.startBatch()));
        }
        return batches;
    }

    private List<Long> order(Snapshot snapshot, long seed, long number, Integer buffer) {
        return batches(snapshot, null, new Epoch(seed, number, 0, 1, 100, 0, buffer, false)).stream()
                .flatMap(List::stream)
                .toList();
    }

    @Test
    void givesEachRowOnceAndResumesAtAnyBatch() {
        Dataset dataset = create(0, 3000, true);
        append(dataset, 3000, 3001);
        append(dataset, 3001, 5000);
        upstream("await table.delete('id % 7 = 0 OR id BETWEEN 100 AND 900');");
        Snapshot snapshot = dataset.latest(Long.MAX_VALUE);
        var random = new Random(1);
        for (int round = 0; round < 40; round++) {
            int modulus = List.of(1, 3, 997, 9999).get(round % 4);
            String filter = modulus == 1 ? null : "id % " + modulus + " = 0";
            int world = 1 + random.nextInt(5);
            int size = 1 + random.nextInt(300);
            Integer buffer = random.nextBoolean() ? null : 1 + random.nextInt(2000);
            boolean drop = round % 5 == 0;
            var seen = new ArrayList<Long>();
            var counts = new HashSet<Integer>();
            for (int rank = 0; rank < world; rank++) {
                List<List<Long>> whole =
                        batches(snapshot, filter, new Epoch(round, 2, rank, world, size, 0, buffer, drop));
                int start = random.nextInt(whole.size() + 1);
                assertThat(batches(snapshot, filter, new Epoch(round, 2, rank, world, size, start, buffer, drop)))
                        .isEqualTo(whole.subList(start, whole.size()));
                assertThat(whole.subList(0, Math.max(0, whole.size() - (drop ? 0 : 1))))
                        .allMatch(batch -> batch.size() == size);
                whole.forEach(seen::addAll);
                counts.add(whole.size());
            }
            List<Long> wanted =
                    ids(snapshot).stream().filter(id -> id % modulus == 0).toList();
            if (drop) {
                assertThat(counts).hasSize(1);
                assertThat(new HashSet<>(seen)).hasSameSizeAs(seen).hasSizeGreaterThan(wanted.size() - world * size);
                assertThat(new HashSet<>(wanted).containsAll(seen)).isTrue();
            } else {
                assertThat(seen.stream().sorted().toList()).isEqualTo(wanted);
            }
        }
    }

    @Test
    void mixesTheWholeTableIntoEachBatch() {
        Snapshot snapshot = create(0, 50_000, true).latest();
        List<Long> order = order(snapshot, 7, 0, 4096);
        assertThat(order.subList(0, 200).stream().map(id -> id / 5000).distinct())
                .hasSize(10);
        assertThat(order(snapshot, 7, 1, 4096)).isNotEqualTo(order);
        assertThat(order(snapshot, 8, 0, 4096)).isNotEqualTo(order);
    }

    /// Users repeat runs on later releases, so this order must never change.
    @Test
    void keepsItsOrderForEver() {
        Snapshot snapshot = create(0, 5000, true).latest();
        assertThat(order(snapshot, 42, 3, null).subList(0, 6)).containsExactly(850L, 1975L, 1762L, 1064L, 178L, 1063L);
        assertThat(order(snapshot, 42, 3, 1000).subList(2000, 2006))
                .containsExactly(3058L, 4845L, 3302L, 226L, 2943L, 260L);
    }

    @Test
    void givesEachRowOnceToRanksWhoseBatchesDiffer() {
        Snapshot snapshot = create(0, 20_000, true).latest();
        var seen = new ArrayList<Long>();
        batches(snapshot, null, new Epoch(1, 0, 0, 2, 256, 0, 4096, false)).forEach(seen::addAll);
        batches(snapshot, null, new Epoch(1, 0, 1, 2, 1000, 0, 4096, false)).forEach(seen::addAll);
        assertThat(seen.stream().sorted().toList()).isEqualTo(ids(snapshot));
    }

    @Test
    void refusesAFilterThatRanksWouldNotAgreeOn() {
        Snapshot snapshot = create(0, 10, true).latest();
        assertThatThrownBy(() -> batches(snapshot, "random() < 0.5", new Epoch(1, 0, 0, 2, 4, 0, null, false)))
                .hasMessageContaining("'random', whose value changes");
    }
}
