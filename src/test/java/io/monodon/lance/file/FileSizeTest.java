package io.monodon.lance.file;

import static org.assertj.core.api.Assertions.assertThat;

import io.monodon.arrow.Batch;
import io.monodon.arrow.Batches;
import io.monodon.lance.file.page.FileVersion;
import io.monodon.storage.ObjectInfo;
import io.monodon.storage.local.LocalStore;
import io.monodon.testing.Memory;
import io.monodon.testing.RandomData;
import io.monodon.testing.Upstream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Gatherers;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.types.pojo.Schema;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/// Our files against upstream's for the same rows: WordNet's text, Fashion-MNIST's images and common kinds of number.
/// The data comes from the Debian packages `wordnet-base` and `dataset-fashion-mnist`.
@Tag("partner")
class FileSizeTest {
    private static final int IMAGES = 5000;
    private static final int PIXELS = 784;
    private static final int ROWS = 200_000;

    @RegisterExtension
    final Memory memory = new Memory();

    @TempDir
    Path folder;

    static Stream<Arguments> cases() {
        return Stream.of(
                        "lemmas", "glosses", "entries", "pages", "tags", "ids", "times", "prices", "labels", "lists",
                        "images")
                .flatMap(kind -> Arrays.stream(FileVersion.values()).map(version -> Arguments.of(kind, version)));
    }

    @ParameterizedTest
    @MethodSource("cases")
    void atMostATenthLargerThanUpstreams(String kind, FileVersion version) throws IOException {
        Batch batch = Columns.batch(column(kind, memory.allocator()));
        Schema schema = Columns.schemaOf(batch);
        var files = new TestFiles(folder, memory.allocator());
        long ours = files.bytes(files.write(schema, version, List.of(batch))).length;
        Upstream.create(folder, version, Batches.stream(schema, List.of(batch)));
        long theirs = new LocalStore(folder)
                .list("t.lance/data").stream().mapToLong(ObjectInfo::size).sum();
        assertThat(ours).isLessThanOrEqualTo(theirs * 11 / 10);
    }

    static FieldVector column(String kind, BufferAllocator allocator) throws IOException {
        var random = new Random(1);
        return switch (kind) {
            case "ids" -> Columns.numbers(kind, "int64", ROWS, row -> row, allocator);
            case "times" ->
                Columns.numbers(
                        kind,
                        "timestamp:us:UTC",
                        ROWS,
                        row -> 1_700_000_000_000_000L + 1_000_000L * (row / 7),
                        allocator);
            case "prices" ->
                Columns.numbers(
                        kind, "double", ROWS, _ -> Double.doubleToLongBits(random.nextInt(5000) / 100.0), allocator);
            case "labels" -> Columns.numbers(kind, "int32", ROWS, _ -> random.nextInt(10), allocator);
            case "lists" -> Columns.lists(kind, ROWS, _ -> random.nextInt(6), allocator);
            case "images" -> Columns.vectors(kind, PIXELS, images(), allocator);
            default -> {
                List<String> texts = texts(kind);
                yield Columns.strings(RandomData.field(kind, "string"), texts.size(), texts::get, allocator);
            }
        };
    }

    private static List<String> texts(String kind) throws IOException {
        List<String> entries = Files.readAllLines(Path.of("/usr/share/wordnet/data.noun")).stream()
                .filter(line -> line.contains("| "))
                .toList();
        Stream<String> texts = switch (kind) {
            case "lemmas" -> entries.stream().map(entry -> entry.split(" ")[4]);
            case "tags" -> entries.stream().map(entry -> "category " + entry.split(" ")[3]);
            case "glosses" -> entries.stream().map(entry -> entry.substring(entry.indexOf("| ") + 2));
            case "pages" -> entries.stream().gather(Gatherers.windowFixed(20)).map(page -> String.join("\n", page));
            default -> entries.stream();
        };
        return texts.toList();
    }

    private static float[] images() throws IOException {
        Path file = Path.of("/usr/share/datasets/fashion-mnist/t10k-images-idx3-ubyte.gz");
        try (var input = new GZIPInputStream(Files.newInputStream(file))) {
            input.skipNBytes(16);
            byte[] bytes = input.readNBytes(IMAGES * PIXELS);
            float[] pixels = new float[bytes.length];
            IntStream.range(0, bytes.length).forEach(i -> pixels[i] = Byte.toUnsignedInt(bytes[i]));
            return pixels;
        }
    }
}
