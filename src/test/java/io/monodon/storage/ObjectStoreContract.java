package io.monodon.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/// What every object store promises.
public abstract class ObjectStoreContract {
    private ObjectStore store;

    /// An empty store.
    protected abstract ObjectStore newStore();

    @BeforeEach
    void openStore() {
        store = newStore();
    }

    @Test
    void aMeterIsToldOfEachObjectThatIsWritten() {
        var written = new AtomicLong();
        ObjectStore child = store.metered(written::addAndGet).child("a");
        child.put("b", new byte[1]);
        child.putIfAbsent("c", new byte[20]);
        child.put("d", new byte[300]);
        try (ObjectWriter kept = child.create("e");
                ObjectWriter discarded = child.create("f")) {
            kept.write(MemorySegment.ofArray(new byte[4000]));
            discarded.write(MemorySegment.ofArray(new byte[50_000]));
            kept.commit();
        }
        store.put("g", new byte[600_000]);
        assertThat(written).hasValue(4321);
    }

    @Test
    void readsRangesOfWhatWasWrittenInPieces() {
        var bytes = new byte[9 << 20];
        new Random(1).nextBytes(bytes);
        try (ObjectWriter writer = store.create("a/b.bin")) {
            writer.write(MemorySegment.ofArray(bytes).asSlice(0, 10));
            writer.write(MemorySegment.ofArray(bytes).asSlice(10));
            assertThat(writer.position()).isEqualTo(bytes.length);
            writer.commit();
        }
        try (StoredFile file = store.child("a").open("b.bin", 0)) {
            assertThat(file.read(5, 5 << 20).toArray(ValueLayout.JAVA_BYTE))
                    .isEqualTo(Arrays.copyOfRange(bytes, 5, 5 + (5 << 20)));
            assertThatThrownBy(() -> file.read(1, Long.MAX_VALUE)).hasMessageContaining("b.bin is damaged");
        }
    }

    @Test
    void discardsAnObjectThatWasNotCommitted() {
        try (ObjectWriter writer = store.create("half")) {
            writer.write(MemorySegment.ofArray(new byte[100_000]));
        }
        assertThat(store.list("")).isEmpty();
        assertThatThrownBy(() -> store.read("half")).hasMessageContaining("half does not exist");
    }

    @Test
    void admitsOneOfManyWritersOfAName() {
        List<Integer> winners = IntStream.range(0, 16)
                .parallel()
                .filter(i -> store.putIfAbsent("v/1", new byte[] {(byte) i}))
                .boxed()
                .toList();
        assertThat(winners).hasSize(1);
        assertThat(store.read("v/1")).containsExactly(winners.getFirst());
        assertThat(store.list("v")).extracting(ObjectInfo::path).containsExactly("v/1");
    }

    @Test
    void showsAStagedObjectOnlyOnceItIsPublished() {
        try (ObjectStore.Staged first = store.stage("v/1", new byte[] {1});
                ObjectStore.Staged second = store.stage("v/1", new byte[] {2});
                ObjectStore.Staged _ = store.stage("v/2", new byte[] {3})) {
            assertThat(store.find("v/1")).isEmpty();
            assertThat(first.publish()).isTrue();
            assertThat(second.publish()).isFalse();
        }
        assertThat(store.read("v/1")).containsExactly(1);
        store.delete("v/1");
        assertThat(store.isEmpty()).isTrue();
    }

    @Test
    void deletesAFolderButNotItsNamesakes() {
        Stream.of("t/a", "t/deep/b", "t2/a").forEach(path -> store.put(path, new byte[3]));
        store.deleteFolder("t");
        assertThat(store.list("")).extracting(ObjectInfo::path).containsExactly("t2/a");
        assertThat(store.stat("t2/a")).map(ObjectInfo::size).contains(3L);
        assertThat(store.stat("t/a")).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"../x", "/x", "a/../../x", "a//b", ""})
    void refusesPathsThatCouldLeaveIt(String path) {
        assertThatThrownBy(() -> store.find(path)).hasMessageContaining("not a plain relative path");
    }
}
