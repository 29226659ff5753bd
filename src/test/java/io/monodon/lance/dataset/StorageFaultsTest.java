package io.monodon.lance.dataset;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.monodon.base.ErrorCode;
import io.monodon.base.MonodonException;
import io.monodon.lance.dataset.compaction.Compaction;
import io.monodon.lance.dataset.edit.Deletes;
import io.monodon.lance.dataset.edit.Updates;
import io.monodon.storage.ObjectStore;
import io.monodon.storage.ObjectWriter;
import io.monodon.testing.Ids;
import io.monodon.testing.Races;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.nio.channels.FileChannel;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/// A store that fails calls by a seed, before or after they take effect, and serves files cut short.
class StorageFaultsTest extends TableFixture {
    /// Wraps a store, and the stores and writers that it gives, so that one call in `oneIn` fails.
    private static <T> T failing(Class<T> type, T real, Random random, int oneIn) {
        return type.cast(Proxy.newProxyInstance(
                type.getClassLoader(), new Class<?>[] {type}, (_, method, arguments) -> {
                    boolean touchesStorage = !Set.of("location", "child", "position", "close", "missing")
                            .contains(method.getName());
                    boolean fails = touchesStorage && random.nextInt(oneIn) == 0;
                    // Only a write can be lost after it has applied.
                    if (fails && (!method.getName().startsWith("put") || random.nextBoolean())) {
                        throw ErrorCode.UNAVAILABLE.error("Injected");
                    }
                    Object result;
                    try {
                        result = method.invoke(real, arguments);
                    } catch (InvocationTargetException e) {
                        throw e.getCause();
                    }
                    if (fails) {
                        throw ErrorCode.UNAVAILABLE.error("Injected after the write");
                    }
                    return result instanceof ObjectStore store
                            ? failing(ObjectStore.class, store, random, oneIn)
                            : result instanceof ObjectWriter writer
                                    ? failing(ObjectWriter.class, writer, random, oneIn)
                                    : result;
                }));
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3})
    void aWriteAppliesWholeOrNotAtAllAndSaysWhich(int seed) {
        Dataset truth = create(0, 50, true);
        var random = new Random(seed);
        Dataset flaky = open(failing(ObjectStore.class, truth.files().root(), new Random(seed), 25));
        var expected = new TreeSet<>(Ids.range(0, 50));
        var outcomes = new TreeSet<String>();
        for (long step = 0; step < 120; step++) {
            long id = 100 + 2 * step;
            long victim = expected.first();
            var changed = new TreeSet<>(expected);
            String outcome = Races.outcome(
                    switch (random.nextInt(4)) {
                        case 0 ->
                            () -> {
                                changed.addAll(Ids.range(id, id + 2));
                                append(flaky, id, id + 2);
                            };
                        case 1 ->
                            () -> {
                                changed.remove(victim);
                                Deletes.run(flaky, "id = " + victim, memory.execution());
                            };
                        case 2 ->
                            () -> {
                                changed.remove(victim);
                                changed.add(id);
                                Updates.run(
                                        flaky, List.of(Map.entry("id", "" + id)), "id = " + victim, memory.execution());
                            };
                        default -> () -> Compaction.run(flaky, 1000, memory.execution());
                    });
            outcomes.add(outcome);
            List<Long> now = ids(truth.latest()).stream().sorted().toList();
            boolean applied =
                    outcome.equals("done") || (outcome.equals("COMMIT_UNKNOWN") && !now.equals(List.copyOf(expected)));
            expected = applied ? changed : expected;
            assertThat(now).as("step %d ended as %s", step, outcome).containsExactlyElementsOf(expected);
        }
        assertThat(outcomes).contains("done", "UNAVAILABLE").isSubsetOf("done", "UNAVAILABLE", "COMMIT_UNKNOWN");
        assertThat(Ids.of(upstream("return ids(table.query());"))).containsExactlyInAnyOrderElementsOf(expected);
    }

    @Test
    void aDataFileThatIsCutShortWhileItIsMappedIsNamed() throws IOException {
        Dataset dataset = create(0, 200_000, true);
        assertThat(ids(dataset.latest())).hasSize(200_000);
        String path = dataset.files().root().list("data").getFirst().path();
        try (var file = FileChannel.open(folder.resolve("t.lance").resolve(path), StandardOpenOption.WRITE)) {
            file.truncate(100);
        }
        assertThatThrownBy(() -> ids(dataset.latest()))
                .isInstanceOf(MonodonException.class)
                .hasMessageContaining(path);
    }

    @Test
    void aDataFileThatIsCutShortOrGoneIsNamed() {
        ObjectStore store = create(0, 5000, true).files().root();
        String path = store.list("data").getFirst().path();
        byte[] whole = store.read(path);
        for (int length : new int[] {0, 39, whole.length / 2, whole.length - 1}) {
            store.put(path, Arrays.copyOf(whole, length));
            assertThatThrownBy(() -> ids(open().latest()))
                    .isInstanceOf(MonodonException.class)
                    .hasMessageContaining(path);
        }
        store.delete(path);
        assertThatThrownBy(() -> ids(open().latest())).hasMessageContaining(path + " does not exist");
    }
}
