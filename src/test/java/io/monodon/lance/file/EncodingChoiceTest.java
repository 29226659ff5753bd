package io.monodon.lance.file;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import io.monodon.arrow.Batch;
import io.monodon.arrow.Batches;
import io.monodon.arrow.LogicalTypes;
import io.monodon.arrow.RowRanges;
import io.monodon.arrow.Vectors;
import io.monodon.lance.file.page.Envelopes;
import io.monodon.lance.file.page.FileVersion;
import io.monodon.lance.file.page.Footer;
import io.monodon.lance.proto.ContainerProto.StoredColumn;
import io.monodon.lance.proto.PageProto.PageLayout;
import io.monodon.storage.ByteRange;
import io.monodon.storage.local.LocalStore;
import io.monodon.testing.Memory;
import io.monodon.testing.RandomData;
import io.monodon.testing.SameRows;
import io.monodon.testing.Upstream;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Random;
import java.util.function.IntToLongFunction;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/// The layout that the writer picks for some data and hints, and our reading of upstream's pick.
class EncodingChoiceTest {
    private static final int ROWS = 5000;

    @RegisterExtension
    final Memory memory = new Memory();

    @TempDir
    Path folder;

    private FieldVector column(String data, String hints) {
        var metadata = new HashMap<String, String>();
        for (String hint : hints == null ? new String[0] : hints.split(" ")) {
            metadata.put("lance-encoding:" + hint.split("=")[0], hint.split("=")[1]);
        }
        boolean text = data.endsWith("text");
        Field field = LogicalTypes.toArrow("c", text ? "string" : "int64", true, metadata, List.of());
        var random = new Random(1);
        IntToLongFunction number = switch (data) {
            case "same", "same text" -> _ -> 7;
            case "runs" -> row -> Long.MIN_VALUE + row / 200;
            case "few", "few text" -> _ -> Long.MIN_VALUE + random.nextInt(9);
            case "noise" -> _ -> random.nextLong();
            default -> row -> row;
        };
        int repeats = data.equals("long text") ? 20 : 1;
        return text
                ? Columns.strings(
                        field,
                        ROWS,
                        row -> ("narwhal number " + number.applyAsLong(row)).repeat(repeats),
                        memory.allocator())
                : Vectors.integers(field, ROWS, number, memory.allocator());
    }

    @ParameterizedTest
    @CsvSource(textBlock = """
            same,      ,                                    constant
            same text, ,                                    constant
            counting,  ,                                    mini_block inline_bit_packing
            runs,      ,                                    run_length
            few,       ,                                    dictionary LZ4
            noise,     ,                                    full_zip flat
            few text,  ,                                    dictionary
            text,      ,                                    mini_block fsst
            long text, ,                                    full_zip fsst
            counting,  compression=none,                    flat
            counting,  compression=zstd bss=off,            ZSTD inline_bit_packing
            counting,  compression=lz4 bss=on,              LZ4 byte_stream_split
            counting,  rle-threshold=1.5,                   run_length
            counting,  structural-encoding=fullzip,         full_zip
            long text, structural-encoding=miniblock,       mini_block
            long text, compression=zstd compression-level=9, full_zip ZSTD
            few text,  compression=fsst,                    fsst
            few text,  dict-divisor=5000,                   fsst
            few text,  dict-values-compression=zstd,        dictionary ZSTD
            """)
    void picksTheLayout(String data, String hints, String expected) throws IOException {
        var files = new TestFiles(folder, memory.allocator());
        try (Batch batch = Columns.batch(column(data, hints))) {
            String name = files.write(Columns.schemaOf(batch), FileVersion.V2_2, List.of(batch));
            assertThat(firstLayout(files.bytes(name)).toString()).contains(expected.split(" "));
            try (FileReader file = files.open(name)) {
                SameRows.check(
                        files.rows(file, RowRanges.of(0, ROWS)), RandomData.rows(batch), Columns.schemaOf(batch), data);
            }
        }
    }

    private static PageLayout firstLayout(byte[] file) throws IOException {
        MemorySegment bytes = MemorySegment.ofArray(file);
        ByteRange column = Footer.entry(bytes.asSlice(Footer.parse(bytes).columnTable()), 0);
        StoredColumn stored =
                StoredColumn.parseFrom(ByteString.copyFrom(file, (int) column.position(), (int) column.length()));
        return PageLayout.parseFrom(Envelopes.contents(stored.getPages(0).getLayout()));
    }

    @ParameterizedTest
    @CsvSource(textBlock = """
            2.0, text,      compression=fsst
            2.0, long text, compression=zstd
            2.1, long text, compression=fsst
            2.2, counting,  compression=zstd bss=on
            2.2, text,      minichunk-size=100000
            2.2, few text,  dict-values-compression=zstd
            """)
    void readsWhatUpstreamMakesOfAHint(String version, String data, String hints) {
        Batch batch = Columns.batch(column(data, hints));
        List<List<Object>> expected = RandomData.rows(batch);
        Schema schema = Columns.schemaOf(batch);
        Upstream.create(folder, FileVersion.parse(version), Batches.stream(schema, List.of(batch)));
        var files = new TestFiles(folder.resolve("t.lance/data"), memory.allocator());
        try (FileReader file =
                files.open(new LocalStore(files.folder()).list("").getFirst().path())) {
            for (RowRanges rows : List.of(RowRanges.of(0, ROWS), TestFiles.someRows(ROWS, new Random(2)))) {
                SameRows.check(files.rows(file, rows), TestFiles.pick(expected, rows), schema, hints);
            }
        }
    }
}
