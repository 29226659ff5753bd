package io.monodon.iceberg;

import static org.assertj.core.api.Assertions.assertThat;

import io.monodon.arrow.BatchStream;
import io.monodon.parquet.ParquetFile;
import io.monodon.testing.Memory;
import io.monodon.transfer.RowOutput;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.stream.LongStream;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.TableUtil;
import org.apache.iceberg.data.GenericFileWriterFactory;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.OutputFileFactory;
import org.apache.iceberg.mapping.MappingUtil;
import org.apache.iceberg.mapping.NameMappingParser;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.variants.Variant;
import org.apache.iceberg.variants.Variants;
import org.apache.parquet.io.LocalInputFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.roaringbitmap.RoaringBitmap;

class BatchReaderTest {
    @RegisterExtension
    final Memory memory = new Memory();

    static LongStream seeds() {
        return LongStream.range(0, Long.getLong("seeds", 12));
    }

    private List<Object> read(Table table, List<FileScanTask> files, Schema columns) {
        var reader = new BatchReader(table, RandomTable.FOLDERS, memory.execution());
        return files.stream()
                .flatMap(file -> RandomTable.read(reader.read(file, columns.columns(), reader.live(file))).stream())
                .toList();
    }

    private static List<Object> byId(List<Object> rows) {
        return rows.stream()
                .sorted(Comparator.comparing(row -> (Long) ((List<?>) row).getFirst()))
                .toList();
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void readsWhatIcebergsGenericReaderDoes(long seed, @TempDir Path folder) throws IOException {
        var random = new RandomTable(seed);
        Table table = random.table();
        Schema columns = TableUtil.supportsRowLineage(table)
                ? MetadataColumns.schemaWithRowLineage(table.schema())
                : table.schema();

        assertThat(byId(read(table, random.files(), columns))).isEqualTo(byId(random.read(columns)));
        readsAnyOfAFilesRows(random);
        matchesEveryParquetFileColumnByColumn(random, folder);
        readsAnImportedFileByItsNames(random);
    }

    private void readsAnyOfAFilesRows(RandomTable random) throws IOException {
        var reader = new BatchReader(random.table(), RandomTable.FOLDERS, memory.execution());
        List<Types.NestedField> columns = random.table().schema().columns();
        for (FileScanTask file : random.files()) {
            int count = (int) file.file().recordCount();
            List<Object> all = RandomTable.read(reader.read(file, columns, RoaringBitmap.bitmapOfRange(0, count)));
            var some =
                    RoaringBitmap.bitmapOf(new Random(count).ints(3, 0, count).toArray());

            assertThat(RandomTable.read(reader.read(file, columns, some)))
                    .isEqualTo(some.stream().mapToObj(all::get).toList());
            assertThat(RandomTable.read(reader.read(file, List.of(), some))).hasSize(some.getCardinality());
        }
    }

    private void matchesEveryParquetFileColumnByColumn(RandomTable random, Path folder) throws IOException {
        for (FileScanTask task : random.files()) {
            if (task.file().format() == FileFormat.PARQUET) {
                try (InputStream bytes =
                                random.table().io().newInputFile(task.file()).newStream();
                        var file = new ParquetFile(
                                new LocalInputFile(Files.write(folder.resolve("copy"), bytes.readAllBytes())))) {
                    assertThat(ParquetProjection.of(
                                    file.columns(),
                                    random.table().schema().columns(),
                                    RowReader.constants(task),
                                    Optional.empty()))
                            .isNotNull();
                }
            }
        }
    }

    /// A download has no field ids, and keeps decimals as bytes.
    private void readsAnImportedFileByItsNames(RandomTable random) throws IOException {
        Table table = random.table();
        FileScanTask first = random.files().getFirst();
        var reader = new BatchReader(table, RandomTable.FOLDERS, memory.execution());
        String location = table.location() + "/imported.parquet";
        RoaringBitmap live = reader.live(first);
        try (BatchStream rows = reader.read(first, table.schema().columns(), live);
                OutputStream file = table.io().newOutputFile(location).create()) {
            RowOutput.write(rows, io.monodon.transfer.FileFormat.PARQUET, file);
        }
        table.updateProperties()
                .set(TableProperties.DEFAULT_NAME_MAPPING, NameMappingParser.toJson(MappingUtil.create(table.schema())))
                .commit();
        table.newFastAppend()
                .appendFile(DataFiles.builder(table.specs().get(0))
                        .withInputFile(table.io().newInputFile(location))
                        .withRecordCount(live.getCardinality())
                        .build())
                .commit();
        table.updateSchema().renameColumn("day", "renamed").commit();
        FileScanTask imported = random.files().stream()
                .filter(file -> file.file().location().equals(location))
                .findFirst()
                .orElseThrow();

        var expected = new ArrayList<>();
        new RowReader(
                        table,
                        RandomTable.FOLDERS,
                        table.schema(),
                        memory.execution().cancellation())
                .read(
                        imported,
                        row -> expected.add(FromIceberg.value(table.schema().asStruct(), row)));
        assertThat(read(table, List.of(imported), table.schema()))
                .hasSize(live.getCardinality())
                .isEqualTo(expected);
    }

    @Test
    void showsAVariantAsText() throws IOException {
        Table table = new RandomTable(0).table();
        table.updateProperties().set(TableProperties.FORMAT_VERSION, "3").commit();
        table.updateSchema()
                .addColumn("any", Types.VariantType.get())
                .addColumn("none", Types.UnknownType.get())
                .commit();
        Schema columns = table.schema().select("any", "none");
        Variant value = Variant.of(Variants.emptyMetadata(), Variants.of(34));
        var writer = new GenericFileWriterFactory.Builder(table)
                .dataSchema(columns)
                .build()
                .newDataWriter(
                        OutputFileFactory.builderFor(table, 1, 1).build().newOutputFile(),
                        table.specs().get(0),
                        null);
        try (writer) {
            writer.write(GenericRecord.create(columns).copy("any", value));
        }
        table.newOverwrite()
                .overwriteByRowFilter(Expressions.alwaysTrue())
                .addFile(writer.toDataFile())
                .commit();

        try (CloseableIterable<FileScanTask> files = table.newScan().planFiles()) {
            assertThat(read(table, List.of(files.iterator().next()), columns))
                    .singleElement()
                    .asString()
                    .contains("34")
                    .endsWith("null]");
        }
    }
}
