package io.monodon.lance.dataset;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import io.monodon.arrow.Batch;
import io.monodon.arrow.BatchStream;
import io.monodon.arrow.Batches;
import io.monodon.arrow.Fields;
import io.monodon.arrow.LogicalTypes;
import io.monodon.arrow.RowRanges;
import io.monodon.arrow.Vectors;
import io.monodon.lance.dataset.compaction.Compaction;
import io.monodon.lance.dataset.edit.AddColumns;
import io.monodon.lance.dataset.edit.Deletes;
import io.monodon.lance.dataset.edit.Updates;
import io.monodon.lance.encoding.ArrowValues;
import io.monodon.lance.encoding.ListValues;
import io.monodon.lance.encoding.StructValues;
import io.monodon.lance.encoding.Values;
import io.monodon.lance.encoding.VariableValues;
import io.monodon.lance.file.blob.Blob;
import io.monodon.lance.file.page.FileVersion;
import io.monodon.lance.query.Queries;
import io.monodon.lance.query.Query;
import io.monodon.lance.query.TableBlobs;
import io.monodon.lance.table.FragmentReader;
import io.monodon.lance.table.Snapshot;
import io.monodon.lance.table.TableOptions;
import io.monodon.storage.local.LocalStore;
import io.monodon.testing.FaultyProxy;
import io.monodon.testing.RandomData;
import io.monodon.testing.S3;
import io.monodon.testing.Upstream;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TableBlobsTest extends TableFixture {
    private static final Field ID = RandomData.field("id", "int32");
    private static final Field OLD_BLOB =
            LogicalTypes.toArrow("b", "large_binary", true, Map.of("lance-encoding:blob", "true"), List.of());
    private static final Field BLOB = LogicalTypes.toArrow(
            "b",
            "struct",
            true,
            Map.of(LogicalTypes.EXTENSION_NAME, "lance.blob.v2"),
            List.of(RandomData.field("data", "large_binary"), RandomData.field("uri", "string")));

    /// Inline, null, empty, packed, dedicated and packed again.
    private static final List<byte[]> BLOBS =
            Arrays.asList(bytes(10), null, bytes(0), bytes(70_000), bytes(4_500_000), bytes(80_000));

    private static byte[] bytes(int size) {
        byte[] bytes = new byte[size];
        new Random(size).nextBytes(bytes);
        return bytes;
    }

    /// Each blob is its bytes, the text of a URI, or null.
    private BatchStream upload(Field field, List<?> blobs) {
        BufferAllocator allocator = memory.allocator();
        try (Values values = ArrowValues.builder(field, allocator)) {
            blobs.forEach(blob -> appendBlob(values, blob));
            List<FieldVector> columns = List.of(
                    Vectors.integers(ID, blobs.size(), row -> row, allocator),
                    ArrowValues.toVector(values, field, allocator));
            return Batches.stream(new Schema(List.of(ID, field)), List.of(new Batch(columns, blobs.size())));
        }
    }

    private static void appendBlob(Values values, Object blob) {
        if (values instanceof StructValues struct) {
            values.validity().append(blob != null);
            append(struct.children().get(0), blob instanceof byte[] data ? data : null);
            append(struct.children().get(1), blob instanceof String uri ? uri.getBytes(UTF_8) : null);
        } else {
            append(values, (byte[]) blob);
        }
    }

    private static void append(Values values, byte[] bytes) {
        values.validity().append(bytes != null);
        values.as(VariableValues.class).appendValue(MemorySegment.ofArray(bytes == null ? new byte[0] : bytes));
    }

    private Snapshot create(Dataset dataset, Field field, List<?> blobs, FileVersion version) {
        try (BatchStream rows = upload(field, blobs)) {
            Overwrites.create(dataset, rows, new TableOptions(version, true), memory.execution());
            return dataset.latest();
        }
    }

    @Test
    void aCastOfABlobGivesItsBytesInEveryKindOfExpression() {
        for (Field field : List.of(BLOB, OLD_BLOB)) {
            Dataset dataset = open(new LocalStore(folder.resolve(field.equals(BLOB) ? "new" : "old")));
            create(
                    dataset,
                    field,
                    Arrays.asList("hello".getBytes(UTF_8), null, "bye".getBytes(UTF_8)),
                    field.equals(BLOB) ? FileVersion.V2_2 : FileVersion.V2_1);
            Snapshot table = AddColumns.computed(
                    dataset,
                    List.of(Map.entry("text", "CAST(b AS string)"), Map.entry("loud", "coalesce(b, b) || '!'")),
                    memory.execution());

            assertThat(Queries.count(table, "text = 'hello' AND loud = 'hello!'", memory.execution()))
                    .isEqualTo(1);
            assertThat(Queries.count(
                            table,
                            "CAST(b AS string) = text AND b.size = octet_length(CAST(b AS binary))",
                            memory.execution()))
                    .isEqualTo(2);
            assertThat(Deletes.run(dataset, "CAST(b AS string) != 'hello'", memory.execution())
                            .deleted())
                    .isEqualTo(1);
        }
    }

    private void assertBlobs(Snapshot table, List<byte[]> expected) {
        var blobs = new TableBlobs(table, "b");
        for (int row = 0; row < expected.size(); row++) {
            try (Blob blob = blobs.open(row).orElse(null)) {
                byte[] found = blob == null ? null : blob.read(0, blob.size()).toArray(JAVA_BYTE);
                assertThat(Arrays.equals(found, expected.get(row)))
                        .as("blob %d", row)
                        .isTrue();
            }
        }
    }

    @Test
    void blobsAreStoredByTheirSizeAndQueriesShowOnlyDescriptors() {
        Snapshot table = create(open(), BLOB, BLOBS, FileVersion.V2_2);
        assertBlobs(table, BLOBS);
        Query kinds = Query.builder().columns(List.of("b.kind")).build();
        assertThat(RandomData.rows(Queries.run(table, kinds, memory.execution())))
                .extracting(row -> String.valueOf(row.getFirst()))
                .containsExactly("0", "null", "0", "1", "2", "1");
        assertThat(table.files().store().list("data")).hasSize(3);
    }

    @Test
    void upstreamReadsOurBlobs() {
        create(open(), BLOB, BLOBS, FileVersion.V2_2);
        JsonNode blobs = upstream("""
                const blobs = await table.fetchBlobs("b", [0n, 1n, 2n, 3n, 4n, 5n]);
                return [...blobs].map((bytes) => (bytes ? Buffer.from(bytes).toString("base64") : "null"));
                """);
        for (int row = 0; row < BLOBS.size(); row++) {
            byte[] expected = BLOBS.get(row);
            String text = expected == null ? "null" : Base64.getEncoder().encodeToString(expected);
            assertThat(blobs.get(row).asText().equals(text)).as("blob %d", row).isTrue();
        }
    }

    @Test
    void blobsMayLieWithinStructsAndLists() {
        Field holder = RandomData.field("holder", "struct", BLOB);
        Field list = RandomData.field("list", "list", Fields.named(BLOB, "item"));
        var columns = new ArrayList<FieldVector>();
        for (Field field : List.of(holder, list)) {
            try (Values values = ArrowValues.builder(field, memory.allocator())) {
                if (values instanceof ListValues lists) {
                    IntStream.of(2, 2, 3, 3, 3, 6).forEach(lists.offsets()::append);
                    BLOBS.forEach(blob -> appendBlob(lists.items(), blob));
                } else {
                    BLOBS.forEach(blob ->
                            appendBlob(values.as(StructValues.class).children().getFirst(), blob));
                }
                values.fillValidity();
                columns.add(ArrowValues.toVector(values, field, memory.allocator()));
            }
        }
        Batch batch = new Batch(columns, BLOBS.size());
        List<List<Object>> written = RandomData.rows(batch);
        try (BatchStream rows = Batches.stream(new Schema(List.of(holder, list)), List.of(batch))) {
            Overwrites.create(open(), rows, TableOptions.DEFAULT, memory.execution());
        }
        Snapshot table = open().latest();
        try (Blob blob = new TableBlobs(table, "holder.b").open(3).orElseThrow();
                FragmentReader fragment = table.open(table.fragments().getFirst());
                Batch read = Batches.build(
                        2,
                        6,
                        i -> fragment.column(table.schema().fields().get(i))
                                .read(RowRanges.of(0, 6), memory.allocator()))) {
            assertThat(blob.size()).isEqualTo(70_000);
            assertThat(RandomData.rows(read).equals(written)).isTrue();
        }
        assertThat(Upstream.query(folder, List.of("table.query()"), memory.allocator())
                        .getFirst()
                        .rows())
                .isEqualTo(RandomData.rows(Queries.run(table, Query.builder().build(), memory.execution())));
    }

    @Test
    void manyBlobsOnS3AreFetchedInFewRequests() {
        List<byte[]> blobs = IntStream.range(0, 1500)
                .mapToObj(row -> row % 7 == 0 ? null : bytes(row % 50 == 1 ? 70_000 + row : row))
                .toList();
        long[] wanted = new Random(1).longs(2500, 0, blobs.size()).toArray();
        S3 s3 = S3.shared();
        String location = s3.newLocation();
        try (var distance = new FaultyProxy(s3.port(), Duration.ZERO);
                var engine = new Engine(64 << 20)) {
            create(engine.open(s3.open(location)), BLOB, blobs, FileVersion.V2_2);
            Snapshot table =
                    engine.open(s3.open(location, distance.url(), 64 << 20)).latest();
            var found = new ArrayList<byte[]>();
            int requests = distance.count(() -> {
                try (BatchStream rows = new TableBlobs(table, "b").read(wanted, memory.execution())) {
                    Batches.forEach(
                            rows,
                            batch -> IntStream.range(0, batch.rowCount())
                                    .forEach(row ->
                                            found.add((byte[]) batch.column(0).getObject(row))));
                }
            });
            assertThat(found)
                    .containsExactlyElementsOf(Arrays.stream(wanted)
                            .mapToObj(row -> blobs.get((int) row))
                            .toList());
            assertThat(requests).isBetween(1, 20);
        }
    }

    @Test
    void aRangeIsReadWithoutTheRest() {
        var blobs = new TableBlobs(create(open(), BLOB, BLOBS, FileVersion.V2_2), "b");
        try (Blob blob = blobs.open(4).orElseThrow()) {
            MemorySegment part = blob.read(4_000_000, 5);
            assertThat(part.isMapped()).isTrue();
            assertThat(part.toArray(JAVA_BYTE)).isEqualTo(Arrays.copyOfRange(BLOBS.get(4), 4_000_000, 4_000_005));
            assertThatThrownBy(() -> blob.read(4_499_999, 2)).hasMessageContaining("has no 2 bytes at offset 4499999");
        }
        assertThatThrownBy(() -> blobs.open(6)).hasMessageContaining("no row with the id 6");
        assertThatThrownBy(() -> new TableBlobs(open().latest(), "id")).hasMessageContaining("not a blob column");
    }

    @ParameterizedTest
    @CsvSource({"V2_0, true", "V2_1, true", "V2_2, true", "V2_2, false"})
    void rewritesKeepBytesAndNulls(FileVersion version, boolean old) {
        Dataset dataset = open();
        create(dataset, old ? OLD_BLOB : BLOB, BLOBS, version);
        Updates.run(dataset, List.of(Map.entry("id", "id + 10")), "id < 5", memory.execution());
        assertBlobs(dataset.latest(), BLOBS);
        assertThat(Compaction.run(dataset, 100, memory.execution()).fragmentsAdded())
                .isEqualTo(1);
        assertBlobs(dataset.latest(), BLOBS);
        assertThat(upstream("return (await table.query().toArray()).map((row) => Number(row.b?.size ?? 0))")
                        .valueStream()
                        .map(JsonNode::asInt))
                .containsExactlyInAnyOrder(10, 0, 0, 70_000, 4_500_000, 80_000);
    }

    @Test
    void anExternalBlobIsReachedOnlyWhereTheCallerIsPermitted() throws IOException {
        Path object = Files.write(Files.createDirectory(folder.resolve("media")).resolve("a b.bin"), BLOBS.getFirst());
        List<Object> blobs = List.of(object.toString(), object.toUri().toString(), BLOBS.get(3));
        List<byte[]> expected = List.of(BLOBS.getFirst(), BLOBS.getFirst(), BLOBS.get(3));
        try (var engine = new Engine(1 << 20)) {
            Dataset confined = engine.open(new LocalStore(folder.resolve("t.lance")));
            assertThatThrownBy(() -> create(confined, BLOB, blobs.reversed(), FileVersion.V2_2))
                    .hasMessageContaining("outside its folder");
            assertThat(confined.files().store().list("")).isEmpty();

            assertBlobs(create(open(), BLOB, blobs, FileVersion.V2_2), expected);
            assertThatThrownBy(() -> new TableBlobs(confined.latest(), "b").open(0))
                    .hasMessageContaining("outside its folder");

            Updates.run(confined, List.of(Map.entry("id", "id + 10")), null, memory.execution());
            assertBlobs(open().latest(), expected);
        }
    }

    @Test
    void aReferenceCannotClimbOutOfTheTable() {
        String climbing = folder.resolve("t.lance") + "/../other/a.bin";
        assertThatThrownBy(() -> create(open(), BLOB, List.of(climbing), FileVersion.V2_2))
                .hasMessageContaining("not a plain relative path");
        assertThatThrownBy(() -> create(open(), BLOB, List.of("a.bin"), FileVersion.V2_2))
                .hasMessageContaining("not the full location");
    }
}
