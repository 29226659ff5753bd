package io.monodon.maintenance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.monodon.storage.ObjectInfo;
import io.monodon.storage.local.LocalStore;
import io.monodon.testing.Iceberg;
import io.monodon.testing.Server;
import java.io.IOException;
import java.math.BigDecimal;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.ManifestFiles;
import org.apache.iceberg.ManifestWriter;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.expressions.Literal;
import org.apache.iceberg.rest.RESTCatalog;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Tag("partner")
class IcebergMaintenanceIT {
    private static final String NO_HISTORY = """
            {"steps": ["expire_versions"], "policy": {"keep_for": "PT0S"}}""";

    private final Server server = Server.shared();
    private final String namespace = "n" + UUID.randomUUID().toString().replace("-", "");

    @AutoClose
    private final RESTCatalog catalog = Iceberg.connect(server);

    @BeforeEach
    void createNamespace() {
        catalog.createNamespace(Namespace.of(namespace));
    }

    private IcebergRows create(String name, Map<String, String> properties) {
        return new IcebergRows(catalog.createTable(
                TableIdentifier.of(namespace, name), IcebergRows.SCHEMA, PartitionSpec.unpartitioned(), properties));
    }

    private JsonNode maintain(String table, String request) {
        return job(table + "/maintain", request);
    }

    private JsonNode job(String path, String request) {
        String id = server.request()
                .contentType("application/json")
                .body(request)
                .post("/api/v1/entries/" + namespace + "." + path)
                .path("id");
        return await().atMost(Duration.ofMinutes(1))
                .until(() -> server.request().get("/api/v1/jobs/" + id).as(JsonNode.class), job -> job.has("ended"));
    }

    /// The counts of the one step of a job that must succeed.
    private JsonNode counts(String table, String request) {
        JsonNode job = maintain(table, request);
        assertThat(job.get("state").asText()).as("%s%n%s", job, server.log()).isEqualTo("done");
        return job.at("/result/steps/0/counts");
    }

    private static String only(String step) {
        return "{\"steps\": [\"" + step + "\"]}";
    }

    private static Path folderOf(IcebergRows rows) {
        return Path.of(URI.create(rows.table().location()));
    }

    private static List<String> stored(IcebergRows rows) {
        return new LocalStore(folderOf(rows))
                .list("").stream().map(ObjectInfo::path).sorted().toList();
    }

    @ParameterizedTest
    @CsvSource({"1, parquet", "2, parquet", "3, parquet", "2, avro", "3, avro", "2, orc", "3, orc"})
    void compactionKeepsEveryLiveRowAndItsLineage(int version, String format) throws IOException {
        IcebergRows rows = create("t", Map.of("format-version", "" + version, "write.format.default", format));
        var random = new Random(31L * version + format.hashCode());
        for (long step = 0; step < 6; step++) {
            if (step == 3) {
                rows.table().updateSpec().addField("day").commit();
            }
            rows.append(10 * step, 10 * step + 10);
            if (version > 1) {
                List<FileScanTask> whole = rows.files().stream()
                        .filter(task -> task.deletes().stream()
                                .noneMatch(file -> file.content() == FileContent.POSITION_DELETES))
                        .toList();
                rows.deleteFirstRow(whole.get(random.nextInt(whole.size())));
                // Some of these come before their rows, and so must not remove them.
                rows.deleteById(random.nextInt(60));
            }
        }
        List<String> before = rows.read();
        assertThat(before.size()).isBetween(version > 1 ? 48 : 60, version > 1 ? 54 : 60);

        assertThat(counts("t", only("compact"))).hasToString("{\"files_added\":3,\"files_removed\":9}");
        assertThat(rows.read()).isEqualTo(before);
        assertThat(rows.files()).hasSize(3).allMatch(task -> task.deletes().isEmpty());
        assertThat(counts("t", only("compact"))).isEmpty();
        assertThat(counts("t", NO_HISTORY).get("files").asInt()).isGreaterThan(9);
        assertThat(rows.read()).isEqualTo(before);
    }

    @Test
    void expiryKeepsTagsAndWhatWasJustReplaced() throws IOException {
        IcebergRows rows = create("t", Map.of());
        Table table = rows.table();
        for (long id = 0; id < 4; id++) {
            table.newDelete().deleteFromRowFilter(Expressions.alwaysTrue()).commit();
            rows.append(id, id + 1);
            if (id == 1) {
                table.manageSnapshots()
                        .createTag("kept", table.currentSnapshot().snapshotId())
                        .commit();
            }
        }
        assertThat(counts("t", only("expire_versions"))).isEmpty();
        List<String> before = stored(rows);
        JsonNode would = counts("t", NO_HISTORY.replaceFirst("\\{", "{\"dry_run\": true, "));
        assertThat(stored(rows)).isEqualTo(before);
        assertThat(counts("t", NO_HISTORY)).isEqualTo(would);
        assertThat(would.get("versions").asInt()).isEqualTo(6);
        assertThat(stored(rows)).filteredOn(path -> path.endsWith(".parquet")).hasSize(2);
        assertThat(rows.read()).containsExactly("[3, null, null]");
        long tagged = table.snapshot("kept").snapshotId();
        assertThat(IcebergRows.all(
                        IcebergGenerics.read(table).useSnapshot(tagged).build()))
                .containsExactly(IcebergRows.row(1));

        await().pollDelay(Duration.ofSeconds(3)).until(() -> true);
        rows.append(4, 5);
        assertThat(counts("t", NO_HISTORY.replace("PT0S", "PT3S"))).isEmpty();
        table.updateProperties()
                .set("history.expire.min-snapshots-to-keep", "2")
                .commit();
        assertThat(counts("t", NO_HISTORY)).isEmpty();
        table.updateProperties().set("gc.enabled", "false").commit();
        assertThat(maintain("t", NO_HISTORY).at("/error/message").asText()).contains("gc.enabled");
    }

    @Test
    void orphansGoOnceTheyAreOldAndOtherFilesStay() throws IOException {
        IcebergRows rows = create("t", Map.of());
        DataFile file = rows.write(0, 3).getFirst();
        String respelled = file.location().replace("file://", "").replace("/data/", "//data/./");
        rows.table()
                .newAppend()
                .appendFile(DataFiles.builder(rows.table().spec())
                        .copy(file)
                        .withPath(respelled)
                        .build())
                .commit();
        var folder = new LocalStore(folderOf(rows));
        List.of("notes.txt", "_temporary/a.parquet", "data/.b.parquet").forEach(path -> folder.put(path, new byte[1]));
        List<String> kept = stored(rows);
        rows.write(3, 4);
        folder.put("data/_p=1/c.parquet", new byte[1]);
        assertThat(counts("t", only("remove_orphans"))).isEmpty();

        for (String path : stored(rows)) {
            Files.setLastModifiedTime(
                    folderOf(rows).resolve(path), FileTime.from(Instant.now().minus(Duration.ofDays(8))));
        }
        counts("t", only("remove_orphans"));
        assertThat(stored(rows)).isEqualTo(kept);
        assertThat(rows.read()).hasSize(3);
    }

    @ParameterizedTest
    @CsvSource({"none", "gzip"})
    void aFolderThatHoldsAnotherTableLosesNoOrphans(String codec) throws IOException {
        IcebergRows other = create("other", Map.of("write.metadata.compression-codec", codec));
        other.append(0, 2);
        IcebergRows rows = create("t", Map.of());
        var folder = new LocalStore(folderOf(rows));
        List<String> own = stored(rows);
        folder.put("metadata/cut.metadata.json", new byte[] {'{', '"'});
        for (String path : stored(other)) {
            folder.put("archive/" + path, Files.readAllBytes(folderOf(other).resolve(path)));
        }
        List<String> before = stored(rows);
        for (String path : before) {
            Files.setLastModifiedTime(folderOf(rows).resolve(path), FileTime.from(Instant.EPOCH));
        }

        assertThat(maintain("t", only("remove_orphans")).at("/error/message").asText())
                .contains("metadata of another table");
        assertThat(stored(rows)).isEqualTo(before);

        folder.deleteFolder("archive/metadata");
        counts("t", only("remove_orphans"));
        assertThat(stored(rows)).isEqualTo(own);
    }

    @Test
    void filesOfAnotherTableAreNeitherCopiedNorDeleted() throws IOException {
        IcebergRows other = create("other", Map.of());
        other.append(0, 2);
        other.append(2, 4);
        List<String> before = stored(other);
        IcebergRows rows = create("t", Map.of());
        other.files()
                .forEach(
                        task -> rows.table().newAppend().appendFile(task.file()).commit());
        assertThat(counts("t", only("compact"))).isEmpty();
        rows.table().newDelete().deleteFromRowFilter(Expressions.alwaysTrue()).commit();
        rows.append(9, 10);
        assertThat(counts("t", NO_HISTORY).get("versions").asInt()).isEqualTo(3);
        assertThat(stored(other)).isEqualTo(before);

        ManifestFile foreign = other.table()
                .currentSnapshot()
                .dataManifests(other.table().io())
                .getFirst();
        ManifestWriter<DataFile> manifest = ManifestFiles.write(
                2, rows.table().spec(), other.table().io().newOutputFile(foreign.path() + ".avro"), null);
        try (manifest) {
            manifest.add(other.files().getFirst().file());
        }
        rows.table().newFastAppend().appendManifest(manifest.toManifestFile()).commit();
        assertThat(maintain("t", only("compact")).at("/error/message").asText())
                .contains("outside the table's folders");
    }

    @Test
    void aDamagedFileFailsCompactionAloneAndLeavesNoOutput() throws IOException {
        IcebergRows rows = create("t", Map.of());
        rows.append(0, 2);
        DataFile file = rows.write(2, 4).getFirst();
        rows.table().newFastAppend().appendFile(file).commit();
        Files.write(Path.of(URI.create(file.location())), new byte[(int) file.fileSizeInBytes()]);
        assertThat(job("t/check", "{}").at("/result/problems")).isEmpty();
        assertThat(job("t/check", "{\"deep\": true}").findValuesAsText("file")).containsExactly(file.location());
        JsonNode job = maintain("t", "{}");
        assertThat(job.at("/error/message").asText()).startsWith("compact: ").contains(file.location());
        assertThat(job.at("/result/steps/1/counts/manifests_removed").asInt()).isEqualTo(2);
        assertThat(stored(rows)).filteredOn(path -> path.endsWith(".parquet")).hasSize(2);
    }

    @Test
    void aPolicyCompactsBesideAWriterAndLeavesOtherTablesAlone() throws IOException {
        IcebergRows rows = create("t", Map.of("commit.retry.min-wait-ms", "10"));
        IcebergRows other = create("other", Map.of());
        for (long id = 0; id < 6; id++) {
            rows.append(id, id + 1);
            other.append(id, id + 1);
        }
        server.request()
                .contentType("application/json")
                .body("{\"enabled\": true}")
                .put("/api/v1/entries/" + namespace + ".t/policy")
                .then()
                .statusCode(200);
        var written = new AtomicLong(6);
        await().atMost(Duration.ofMinutes(1)).pollInterval(Duration.ofMillis(1)).until(() -> {
            rows.append(written.get(), written.incrementAndGet());
            return rows.files().size() < written.get();
        });
        assertThat(rows.read()).hasSize(written.intValue()).doesNotHaveDuplicates();
        counts("t", only("rewrite_manifests"));
        assertThat(rows.read()).hasSize(written.intValue());
        assertThat(rows.table().currentSnapshot().dataManifests(rows.table().io()))
                .hasSize(1);
        assertThat(other.files()).hasSize(6);
    }

    @Test
    void aCheckNamesMissingFilesAndTheLastGoodSnapshot() throws IOException {
        IcebergRows rows = create("t", Map.of());
        rows.append(0, 2);
        long good = rows.table().currentSnapshot().snapshotId();
        DataFile file = rows.write(2, 4).getFirst();
        rows.table().newFastAppend().appendFile(file).commit();
        rows.append(4, 6);
        String manifest = rows.table()
                .currentSnapshot()
                .dataManifests(rows.table().io())
                .getFirst()
                .path();
        Files.delete(Path.of(URI.create(file.location())));
        Files.write(Path.of(URI.create(manifest)), new byte[10]);
        JsonNode report = job("t/check", "{}").get("result");
        assertThat(report.findValuesAsText("file")).containsExactly(manifest, file.location());
        assertThat(report.get("last_good_version").asLong()).isEqualTo(good);
    }

    @Test
    void compactionKeepsEveryTypeThroughSchemaChanges() throws IOException {
        List<String> types = List.of(
                "int",
                "float",
                "boolean",
                "double",
                "decimal(38,10)",
                "date",
                "time",
                "timestamp",
                "timestamptz",
                "timestamp_ns",
                "string",
                "uuid",
                "fixed[3]",
                "binary");
        var fields = new ArrayList<Types.NestedField>();
        for (String type : types) {
            fields.add(Types.NestedField.optional(
                    fields.size() + 1, "c" + fields.size(), Types.fromPrimitiveString(type)));
        }
        fields.add(Types.NestedField.optional(
                50,
                "map",
                Types.MapType.ofOptional(
                        51,
                        52,
                        Types.StringType.get(),
                        Types.StructType.of(Types.NestedField.optional(53, "at", Types.TimestampType.withZone())))));
        var schema = new Schema(fields);
        PartitionSpec.Builder spec = PartitionSpec.builderFor(schema);
        Stream.of("c4", "c5", "c6", "c8", "c9", "c10", "c11", "c12", "c13").forEach(spec::identity);
        Table table = catalog.createTable(
                TableIdentifier.of(namespace, "t"), schema, spec.build(), Map.of("format-version", "3"));
        List<Record> sample = Stream.of(1, 2)
                .map(n -> {
                    Record row = GenericRecord.create(table.schema());
                    LocalDateTime at = LocalDateTime.of(1500 + 400 * n, 1, 2, 3, 4, 5, 6000);
                    Record inner = GenericRecord.create(
                            table.schema().findType("map.value").asStructType());
                    List<Object> values = List.of(
                            -n,
                            n == 1 ? Float.NaN : -0f,
                            n == 1,
                            0.1 * n,
                            BigDecimal.valueOf(-n, 10),
                            at.toLocalDate(),
                            at.toLocalTime(),
                            at,
                            at.atOffset(ZoneOffset.UTC),
                            at.withYear(1969).plusNanos(n),
                            "東京 " + n,
                            new UUID(-n, n),
                            new byte[] {0, -1, n.byteValue()},
                            ByteBuffer.wrap(new byte[n]),
                            Map.of("k", inner.copy("at", at.atOffset(ZoneOffset.UTC))));
                    IntStream.range(0, values.size()).forEach(i -> row.set(i, values.get(i)));
                    return row;
                })
                .toList();
        var rows = new IcebergRows(table);
        for (int copy = 0; copy < 2; copy++) {
            rows.append(Stream.concat(sample.stream(), Stream.of(GenericRecord.create(table.schema())))
                    .toList());
        }
        table.updateSchema()
                .updateColumn("c0", Types.LongType.get())
                .renameColumn("c2", "renamed")
                .deleteColumn("c3")
                .addColumn("added", Types.IntegerType.get(), null, Literal.of(7))
                .commit();
        List<String> before = rows.read();
        assertThat(counts("t", only("compact"))).hasToString("{\"files_added\":3,\"files_removed\":6}");
        assertThat(rows.read()).hasSize(6).isEqualTo(before);
    }

    @Test
    void anEqualityDeleteOnADroppedColumnStillApplies() throws IOException {
        IcebergRows rows = create("t", Map.of());
        rows.append(0, 3);
        rows.deleteById(1);
        rows.table().updateSchema().deleteColumn("id").commit();
        counts("t", only("compact"));
        assertThat(rows.files()).singleElement().returns(2L, task -> task.file().recordCount());
    }
}
