package io.monodon.storage.s3;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.monodon.storage.ByteRange;
import io.monodon.storage.ObjectInfo;
import io.monodon.storage.ObjectStore;
import io.monodon.storage.ObjectStoreContract;
import io.monodon.storage.ObjectWriter;
import io.monodon.storage.StoredFile;
import io.monodon.testing.S3;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class S3StoreTest extends ObjectStoreContract {
    @Override
    protected ObjectStore newStore() {
        return S3.shared().open(S3.shared().newLocation());
    }

    @Test
    void listsAndDeletesMoreThanOnePage() {
        ObjectStore store = newStore();
        List<String> paths =
                IntStream.range(0, 1010).mapToObj(i -> "many/a b+%" + i).toList();
        paths.parallelStream().forEach(path -> store.put(path, new byte[0]));
        assertThat(store.list("many")).map(ObjectInfo::path).containsExactlyInAnyOrderElementsOf(paths);
        store.deleteFolder("");
        assertThat(store.list("")).isEmpty();
    }

    @Test
    void namesAMissingBucketRatherThanAMissingFile() {
        ObjectStore store = S3.shared().open("s3://absent/prefix");
        assertThatThrownBy(() -> store.find("a")).hasMessageContaining("Cannot read s3://absent/prefix/a");
    }

    @Test
    void namesAFileThatIsShorterThanClaimedOrMissing() {
        ObjectStore store = newStore();
        store.put("short", new byte[100]);
        for (long position : new long[] {0, 900_000}) {
            assertThatThrownBy(() -> store.open("short", 1_000_000).read(position, 200))
                    .hasMessageContaining("short is damaged");
        }
        assertThatThrownBy(() -> store.open("gone", 10).read(0, 1)).hasMessageContaining("gone does not exist");
    }

    @Test
    void readsRandomRangesThroughASmallCache() {
        var random = new Random(3);
        var bytes = new byte[20_000_003];
        random.nextBytes(bytes);
        ObjectStore store =
                S3.shared().open(S3.shared().newLocation(), S3.shared().url(), 2 << 20);
        try (ObjectWriter writer = store.create("f")) {
            writer.write(MemorySegment.ofArray(bytes));
            writer.commit();
        }
        try (StoredFile file = store.open("f", bytes.length)) {
            for (int round = 0; round < 15; round++) {
                List<ByteRange> ranges = random.ints(random.nextInt(12), 0, bytes.length + 1)
                        .mapToObj(start -> new ByteRange(
                                start, Math.min(bytes.length - start, random.nextInt(1 << random.nextInt(25)))))
                        .toList();
                List<MemorySegment> read = file.read(ranges);
                for (int i = 0; i < ranges.size(); i++) {
                    var expected = MemorySegment.ofArray(bytes)
                            .asSlice(ranges.get(i).position(), ranges.get(i).length());
                    assertThat(read.get(i).mismatch(expected))
                            .as("%s", ranges.get(i))
                            .isEqualTo(-1);
                }
            }
        }
    }
}
