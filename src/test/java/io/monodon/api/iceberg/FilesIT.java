package io.monodon.api.iceberg;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.monodon.testing.Iceberg;
import io.monodon.testing.Server;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.Transaction;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.exceptions.BadRequestException;
import org.apache.iceberg.exceptions.ForbiddenException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// Where tables may put files, and which files a drop deletes.
class FilesIT extends IcebergFixture {
    @TempDir
    Path outside;

    @Test
    void purgesTheWholeFolderThatItGaveAStagedTable() {
        Transaction staged = catalog.buildTable(id("t"), SCHEMA).createTransaction();
        Iceberg.write(staged.table(), List.of(List.of(2L, "never committed")));
        staged.commitTransaction();
        purge("t");
        assertThat(filesIn(staged.table().location())).isEmpty();
    }

    @Test
    void keepsEveryFileOnADropAndPurgesOnlyNamedOnesOnceRegistered() {
        Transaction staged = catalog.buildTable(id("t"), SCHEMA).createTransaction();
        Iceberg.append(staged.table(), List.of(List.of(1L, "x")));
        staged.commitTransaction();
        Table table = catalog.loadTable(id("t"));
        DataFile stray = Iceberg.write(table, List.of(List.of(2L, "never committed")));
        String metadata = metadataLocation(table);
        List<String> files = filesIn(table.location());
        catalog.dropTable(id("t"), false);
        assertThat(filesIn(table.location())).containsExactlyInAnyOrderElementsOf(files);

        assertThat(Iceberg.read(catalog.registerTable(id("u"), metadata))).containsExactly(List.of(1L, "x"));
        purge("u");
        assertThat(filesIn(table.location()))
                .filteredOn(file -> !file.endsWith(".crc"))
                .containsExactly("data/" + Path.of(stray.location()).getFileName());
    }

    @Test
    void purgesOnlyItsOwnFilesFromAChosenFolder() throws IOException {
        Table neighbour = create("neighbour");
        DataFile borrowed = Iceberg.write(neighbour, List.of(List.of(1L, "x")));
        neighbour.newAppend().appendFile(borrowed).commit();
        Path notes = Files.writeString(
                Files.createDirectories(Path.of(freeFolder("t"))).resolve("notes.txt"), "keep");
        Table table = catalog.buildTable(id("t"), SCHEMA)
                .withLocation(freeFolder("t"))
                .withProperty("write.data.path", freeFolder("data"))
                .create();
        Iceberg.append(table, List.of(List.of(2L, "y")));
        table.newAppend().appendFile(borrowed).commit();

        purge("t");
        // Hadoop's checksum files are the client's own, and no metadata names them.
        assertThat(filesIn(freeFolder("")))
                .filteredOn(file -> !file.endsWith(".crc"))
                .containsExactly("t/notes.txt");
        assertThat(notes).hasContent("keep");
        assertThat(Iceberg.read(neighbour)).containsExactly(List.of(1L, "x"));
    }

    @Test
    void keepsDataFilesWhenGarbageCollectionIsOff() {
        Table table = catalog.createTable(id("t"), SCHEMA, null, Map.of("gc.enabled", "false"));
        Iceberg.append(table, List.of(List.of(1L)));
        purge("t");
        assertThat(filesIn(table.location()))
                .anyMatch(file -> file.endsWith(".parquet"))
                .noneMatch(file -> file.endsWith(".json"));
    }

    @Test
    void checksEveryWayOfNamingALocation() {
        String taken = create("neighbour").location();
        Table table = create("t");
        for (String location : List.of(
                outside.toString(),
                server.dataDir() + "/postgres",
                "s3://elsewhere/t",
                "relative",
                taken,
                taken + "/data")) {
            List<Runnable> attempts = List.of(
                    () -> catalog.buildTable(id("u"), SCHEMA)
                            .withLocation(location)
                            .create(),
                    () -> catalog.buildTable(id("u"), SCHEMA)
                            .withLocation(location)
                            .createTransaction(),
                    () -> catalog.buildTable(id("u"), SCHEMA)
                            .withProperty("write.data.path", location)
                            .create(),
                    () -> table.updateLocation().setLocation(location).commit(),
                    () -> table.updateProperties()
                            .set("write.metadata.path", location)
                            .commit(),
                    () -> table.updateProperties()
                            .set("write.data.path", location)
                            .commit());
            assertThat(attempts)
                    .allSatisfy(attempt -> assertThatThrownBy(attempt::run)
                            .isInstanceOfAny(ForbiddenException.class, BadRequestException.class)
                            .hasMessageContaining("Location"));
        }
        assertThat(outside).isEmptyDirectory();
        assertThat(filesIn(taken)).hasSize(1);
    }

    @Test
    void keepsBothFoldersOfATableThatMoved() {
        Table table = create("t");
        String first = table.location();
        Iceberg.append(table, List.of(List.of(1L, "x")));
        table.updateLocation().setLocation(freeFolder("moved")).commit();
        Iceberg.append(table, List.of(List.of(2L, "y")));
        assertThat(metadataLocation(table)).startsWith(freeFolder("moved"));
        for (String folder : List.of(first, freeFolder("moved"))) {
            assertThatThrownBy(() -> catalog.buildTable(id("u"), SCHEMA)
                            .withLocation(folder)
                            .create())
                    .hasMessageContaining("overlaps");
        }
    }

    @Test
    void refusesToRegisterMetadataThatPointsElsewhere() throws IOException {
        Table neighbour = create("neighbour");
        Path file = Files.createDirectories(Path.of(freeFolder("t"))).resolve("v1.metadata.json");
        for (String location : List.of(outside.toString(), neighbour.location(), freeFolder("other"))) {
            Files.writeString(
                    file,
                    TableMetadataParser.toJson(
                            TableMetadata.newTableMetadata(SCHEMA, PartitionSpec.unpartitioned(), location, Map.of())));
            assertThat(register(file.toString())).isIn(400, 403);
        }
        assertThat(register(metadataLocation(neighbour))).isEqualTo(400);
        assertThat(register(
                        Files.copy(file, outside.resolve("v1.metadata.json")).toString()))
                .isEqualTo(403);
        assertThat(register(Files.writeString(file, "not json").toString())).isEqualTo(400);
    }

    @Test
    void putsTablesBelowTheLocationOfTheirNamespace() {
        catalog.setProperties(Namespace.of(namespace), new HashMap<>(Map.of("location", freeFolder("chosen"))));
        Table table = create("t");
        assertThat(table.location()).isEqualTo(freeFolder("chosen") + "/" + table.uuid());
    }

    private int register(String metadataLocation) {
        return post(base + "/register", Map.of("name", "t", "metadata-location", metadataLocation))
                .statusCode();
    }

    private void purge(String table) {
        catalog.dropTable(id(table), true);
        Server.shared().purge(id(table).toString());
    }
}
