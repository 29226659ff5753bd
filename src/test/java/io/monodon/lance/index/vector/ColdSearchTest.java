package io.monodon.lance.index.vector;

import static org.assertj.core.api.Assertions.assertThat;

import io.monodon.lance.dataset.Engine;
import io.monodon.lance.dataset.indexing.Indexes;
import io.monodon.lance.index.IndexKind;
import io.monodon.lance.index.Segment;
import io.monodon.lance.kernel.Element;
import io.monodon.lance.kernel.TopK;
import io.monodon.lance.table.Snapshot;
import io.monodon.storage.ObjectStore;
import io.monodon.storage.local.LocalStore;
import io.monodon.testing.FaultyProxy;
import io.monodon.testing.Memory;
import io.monodon.testing.S3;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/// The first search of an index on S3.
class ColdSearchTest {
    @RegisterExtension
    final Memory memory = new Memory();

    @Test
    void readsItsPartitionsTogether(@TempDir Path folder) {
        S3 s3 = S3.shared();
        String location = s3.newLocation();
        var options = new SearchOptions(12, 12, 1, 0, false, false);
        List<float[]> query = List.of(VectorTable.clustered(1, 64, Element.FLOAT32, 1));
        float[][] vectors = VectorTable.clustered(20_000, 64, Element.FLOAT32, 2);
        try (var table = new VectorTable(folder, Element.FLOAT32, false, vectors, memory.execution());
                var distance = new FaultyProxy(s3.port(), Duration.ofMillis(300));
                var engine = new Engine(64 << 20)) {
            Segment built = table.index(IndexKind.IVF_FLAT, Map.of());
            ObjectStore local = new LocalStore(folder.resolve("t.lance"));
            ObjectStore bucket = s3.open(location);
            local.list("").forEach(file -> bucket.put(file.path(), local.read(file.path())));
            Snapshot remote =
                    engine.open(s3.open(location, distance.url(), 64 << 20)).latest();
            List<Long> expected = candidates(built, query, options);
            Segment cold = Segment.all(remote).getFirst();
            VectorIndex.of(cold);
            Runnable search = () -> assertThat(candidates(cold, query, options)).isEqualTo(expected);
            assertThat(distance.count(search))
                    .as("fewer requests than partitions")
                    .isBetween(1, 11);
            assertThat(distance.count(search)).isZero();

            try (var other = new Engine(64 << 20)) {
                Snapshot warm =
                        other.open(s3.open(location, distance.url(), 64 << 20)).latest();
                Indexes.prewarm(warm, built.name(), memory.execution());
                Runnable first = () -> assertThat(candidates(Segment.all(warm).getFirst(), query, options))
                        .isEqualTo(expected);
                assertThat(distance.count(first))
                        .as("requests after prewarming")
                        .isZero();
            }
        }
    }

    private List<Long> candidates(Segment segment, List<float[]> query, SearchOptions options) {
        var asked = new ArrayList<Long>();
        var measure = new SegmentSearch.Measure() {
            @Override
            public TopK.Ranked measure(long[] addresses) {
                Arrays.stream(addresses).forEach(asked::add);
                return new TopK.Ranked(addresses, new float[addresses.length]);
            }

            @Override
            public float bar() {
                return 0;
            }
        };
        new SegmentSearch(segment, 10, false, options).search(query, null, measure, 1, memory.execution());
        assertThat(asked).hasSize(10);
        return asked;
    }
}
