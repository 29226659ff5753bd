package io.monodon.lance.index.vector;

import static org.assertj.core.api.Assertions.assertThat;

import io.monodon.lance.index.IndexKind;
import io.monodon.lance.kernel.Element;
import io.monodon.lance.kernel.Metric;
import io.monodon.testing.Memory;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/// The recall goal on Fashion-MNIST, from Debian's `dataset-fashion-mnist`, with its test images as the queries.

@Tag("partner")
class FashionRecallTest {
    private static final int PIXELS = 28 * 28;

    @RegisterExtension
    final Memory memory = new Memory();

    static float[][] images(String set, int count) throws IOException {
        try (var input = new GZIPInputStream(
                Files.newInputStream(Path.of("/usr/share/datasets/fashion-mnist", set + "-images-idx3-ubyte.gz")))) {
            input.skipNBytes(16);
            byte[] pixels = input.readNBytes(count * PIXELS);
            var images = new float[count][PIXELS];
            for (int i = 0; i < pixels.length; i++) {
                images[i / PIXELS][i % PIXELS] = pixels[i] & 0xFF;
            }
            return images;
        }
    }

    @Test
    void defaultsReachTheRecallGoal(@TempDir Path folder) throws IOException {
        float[][] queries = images("t10k", 100);
        try (var table = new VectorTable(folder, Element.FLOAT32, true, images("train", 60_000), memory.execution())) {
            List<List<Integer>> exact = table.exactIds(queries, Metric.L2, null);
            for (IndexKind kind :
                    List.of(IndexKind.IVF_PQ, IndexKind.IVF_RQ, IndexKind.IVF_SQ, IndexKind.IVF_HNSW_SQ)) {
                table.index(kind, Map.of());
                assertThat(table.analyze(VectorTable.query(queries[0], Metric.L2, SearchOptions.DEFAULT, null)))
                        .contains(kind.name());
                assertThat(VectorTable.recall(table.ids(queries, Metric.L2, SearchOptions.DEFAULT, null), exact))
                        .as(kind.name())
                        .isGreaterThanOrEqualTo(0.95);
            }
        }
    }
}
