package io.monodon.iceberg;

import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.apache.iceberg.types.Types.NestedField.required;
import static org.assertj.core.api.Assertions.assertThat;

import io.monodon.arrow.BatchStream;
import io.monodon.arrow.Batches;
import io.monodon.arrow.Fields;
import io.monodon.arrow.Slots;
import io.monodon.arrow.value.ValueReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.PartitionKey;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.UpdateSchema;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.data.GenericDataUtil;
import org.apache.iceberg.data.GenericFileWriterFactory;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.data.InternalRecordWrapper;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.deletes.BaseDVFileWriter;
import org.apache.iceberg.deletes.PositionDelete;
import org.apache.iceberg.expressions.Literal;
import org.apache.iceberg.inmemory.InMemoryCatalog;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.FanoutDataWriter;
import org.apache.iceberg.io.OutputFileFactory;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.ContentFileUtil;
import org.apache.iceberg.util.DateTimeUtil;

/// An Iceberg table in memory, with a seeded schema, settings and history, and its rows by Iceberg's generic reader.
public final class RandomTable {
    public static final List<String> FOLDERS = List.of("/random");
    private static final List<Type> PRIMITIVES = Stream.of(
                    "boolean",
                    "int",
                    "long",
                    "float",
                    "double",
                    "decimal(7,2)",
                    "decimal(17,5)",
                    "decimal(30,1)",
                    "date",
                    "time",
                    "timestamp",
                    "timestamptz",
                    "string",
                    "uuid",
                    "fixed[3]",
                    "binary",
                    "timestamp_ns",
                    "timestamptz_ns")
            .<Type>map(Types::fromPrimitiveString)
            .toList();

    private final Random random;
    private final boolean third;

    /// Iceberg's ORC reader knows no defaults, so a table has one or the other.
    private final boolean defaults;
    private final Table table;
    private final AtomicInteger ids = new AtomicInteger(10);
    private long rows;

    public RandomTable(long seed) {
        random = new Random(seed * 0x9E3779B97F4A7C15L);
        third = random.nextBoolean();
        defaults = third && random.nextBoolean();
        var columns = new ArrayList<>(List.of(
                required(1, "id", Types.LongType.get()),
                optional(2, "part", Types.StringType.get()),
                optional(3, "day", Types.DateType.get()),
                required(4, "key", Types.StructType.of(required(5, "small", Types.IntegerType.get())))));
        IntStream.range(0, 8).forEach(_ -> columns.add(field(0)));
        var catalog = new InMemoryCatalog();
        catalog.initialize("random", Map.of("warehouse", FOLDERS.getFirst() + "/" + UUID.randomUUID()));
        catalog.createNamespace(Namespace.of("n"));
        table = catalog.buildTable(TableIdentifier.of("n", "t"), new Schema(columns))
                .withProperty(TableProperties.FORMAT_VERSION, third ? "3" : "2")
                .withProperty(TableProperties.PARQUET_PAGE_ROW_LIMIT, pick("7", "100", "20000"))
                .withProperty(TableProperties.PARQUET_PAGE_VERSION, pick("v1", "v2"))
                .withProperty(TableProperties.PARQUET_DICT_SIZE_BYTES, pick("64", "200", "1000000"))
                .withProperty(TableProperties.PARQUET_ROW_GROUP_SIZE_BYTES, pick("5000", "100000000"))
                .withProperty(TableProperties.PARQUET_COMPRESSION, "uncompressed")
                .create();
        try {
            append();
            for (int step = 0; step < 7; step++) {
                switch (random.nextInt(7)) {
                    case 0, 1 -> append();
                    case 2, 3 -> evolve();
                    case 4 -> deletePositions();
                    case 5 -> deleteKeys();
                    default -> partition();
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public Table table() {
        return table;
    }

    /// The live rows' values as SQL has them.
    public List<Object> read(Schema columns) throws IOException {
        var values = new ArrayList<>();
        try (CloseableIterable<Record> records =
                IcebergGenerics.read(table).project(columns).build()) {
            records.forEach(row -> values.add(FromIceberg.value(columns.asStruct(), row)));
        }
        return values;
    }

    /// The same of a stream, which it closes.
    public static List<Object> read(BatchStream rows) {
        var values = new ArrayList<>();
        try (rows) {
            Batches.forEach(rows, batch -> {
                assertThat(batch.columns())
                        .map(column -> Fields.describe(column.getField()))
                        .isEqualTo(rows.schema().getFields().stream()
                                .map(Fields::describe)
                                .toList());
                List<Slots> columns = batch.columns().stream().map(Slots::new).toList();
                IntStream.range(0, batch.rowCount())
                        .forEach(row -> values.add(copy(columns.stream()
                                .map(column -> ValueReader.value(column, row))
                                .toList())));
            });
        }
        return values;
    }

    private static Object copy(Object value) {
        return value instanceof List<?> view
                ? view.stream().map(RandomTable::copy).toList()
                : value;
    }

    private String pick(String... choices) {
        return choices[random.nextInt(choices.length)];
    }

    private Types.NestedField field(int depth) {
        int id = ids.incrementAndGet();
        return depth > 0 && random.nextInt(4) == 0
                ? required(id, "c" + id, type(depth))
                : optional(id, "c" + id, type(depth));
    }

    private Type type(int depth) {
        return switch (depth > 2 ? 9 : random.nextInt(10)) {
            case 0 -> Types.ListType.ofOptional(ids.incrementAndGet(), type(depth + 1));
            case 1 -> Types.ListType.ofRequired(ids.incrementAndGet(), type(depth + 1));
            case 2 ->
                Types.MapType.ofOptional(
                        ids.incrementAndGet(), ids.incrementAndGet(), Types.StringType.get(), type(depth + 1));
            case 3, 4 -> Types.StructType.of(field(depth + 1), field(depth + 1));
            default -> PRIMITIVES.get(random.nextInt(PRIMITIVES.size() - (third ? 0 : 2)));
        };
    }

    private Object value(Types.NestedField field) {
        if (field.isOptional() && random.nextInt(5) == 0) {
            return null;
        }
        long number = random.nextBoolean() ? random.nextInt(-2, 3) : random.nextLong() >> 12;
        return switch (field.type()) {
            case Types.StructType struct -> record(struct);
            case Types.ListType list ->
                IntStream.range(0, random.nextInt(4))
                        .mapToObj(_ -> value(list.fields().getFirst()))
                        .toList();
            case Types.MapType map -> {
                var entries = new LinkedHashMap<>();
                IntStream.range(0, random.nextInt(3))
                        .forEach(i -> entries.put("k" + i, value(map.fields().getLast())));
                yield entries;
            }
            case Types.BooleanType _ -> number > 0;
            case Types.IntegerType _ -> (int) number;
            case Types.LongType _ -> number;
            case Types.FloatType _ -> number == 2 ? Float.NaN : number / 3f;
            case Types.DoubleType _ -> number == 2 ? -0.0 : number / 3.0;
            case Types.DecimalType decimal ->
                new BigDecimal(
                        BigInteger.valueOf(number).pow(3).remainder(BigInteger.TEN.pow(decimal.precision())),
                        decimal.scale());
            case Types.DateType _ -> LocalDate.ofEpochDay(number % 3);
            case Types.TimeType _ -> DateTimeUtil.timeFromMicros(Math.floorMod(number, 86_400_000_000L));
            case Types.StringType _ -> number == 0 ? "" : "é😀" + number;
            case Types.UUIDType _ -> new UUID(number, -number);
            case Types.FixedType _ -> new byte[] {(byte) number, 0, -1};
            case Types.BinaryType _ ->
                ByteBuffer.wrap(BigInteger.valueOf(number).toByteArray());
            // Iceberg's ORC writer is a second off just before 1970.
            default ->
                GenericDataUtil.internalToGeneric(field.type(), Math.abs(number) < 3 ? Math.abs(number) : number);
        };
    }

    private Record record(Types.StructType type) {
        Record record = GenericRecord.create(type);
        type.fields().forEach(field -> record.setField(field.name(), value(field)));
        return record;
    }

    private void append() throws IOException {
        // Rewritten files hold the lineage of some of their rows.
        Schema columns =
                third && random.nextBoolean() ? MetadataColumns.schemaWithRowLineage(table.schema()) : table.schema();
        var format = FileFormat.fromString(pick("parquet", "parquet", "parquet", "avro", defaults ? "parquet" : "orc"));
        var writer = new FanoutDataWriter<>(
                new GenericFileWriterFactory.Builder(table)
                        .dataSchema(columns)
                        .dataFileFormat(format)
                        .build(),
                names(format),
                table.io(),
                Long.MAX_VALUE);
        var key = new PartitionKey(table.spec(), columns);
        try (writer) {
            for (int left = random.nextInt(20) == 0 ? 9000 : random.nextInt(1, 700); left > 0; left--) {
                Record row = record(columns.asStruct()).copy("id", rows++, "part", pick("a", "é", null));
                key.partition(new InternalRecordWrapper(columns.asStruct()).wrap(row));
                writer.write(row, table.spec(), table.spec().isPartitioned() ? key : null);
            }
        }
        AppendFiles append = table.newFastAppend();
        writer.result().dataFiles().forEach(append::appendFile);
        append.commit();
    }

    private OutputFileFactory names(FileFormat format) {
        return OutputFileFactory.builderFor(table, 1, 1).format(format).build();
    }

    private void partition() throws IOException {
        if (table.spec().fields().size() < 2) {
            table.updateSpec()
                    .addField(table.spec().fields().isEmpty() ? "part" : "day")
                    .commit();
        }
        append();
    }

    private void evolve() {
        UpdateSchema change = table.updateSchema();
        String name = "c" + ids.incrementAndGet();
        for (Types.NestedField field :
                TypeUtil.indexById(table.schema().asStruct()).values()) {
            String path = table.schema().findColumnName(field.fieldId());
            switch (field.type()) {
                case Types.IntegerType _ when path.startsWith("c") -> change.updateColumn(path, Types.LongType.get());
                case Types.FloatType _ -> change.updateColumn(path, Types.DoubleType.get());
                case Types.DecimalType decimal ->
                    change.updateColumn(
                            path, Types.DecimalType.of(Math.min(38, decimal.precision() + 3), decimal.scale()));
                case Types.StructType _
                when path.startsWith("c") -> change.addColumn(path, name, Types.StringType.get());
                default -> {}
            }
        }
        change.addColumn(name, Types.LongType.get(), null, defaults ? Literal.of(7L) : null)
                .commit();
        List<Types.NestedField> columns = table.schema().columns();
        table.updateSchema()
                .renameColumn(columns.get(4).name(), "c" + ids.incrementAndGet())
                .deleteColumn(columns.get(5).name())
                .commit();
    }

    private void deletePositions() throws IOException {
        List<FileScanTask> files = files();
        FileScanTask task = files.get(random.nextInt(files.size()));
        if (third && task.deletes().stream().anyMatch(ContentFileUtil::isDV)) {
            return;
        }
        StructLike partition = task.spec().isPartitioned() ? task.partition() : null;
        long[] positions = LongStream.range(0, task.file().recordCount())
                .filter(row -> row == 0 || random.nextInt(3) == 0)
                .toArray();
        DeleteFile deletes;
        if (third) {
            var writer = new BaseDVFileWriter(names(FileFormat.PUFFIN), _ -> null);
            try (writer) {
                Arrays.stream(positions)
                        .forEach(row -> writer.delete(task.file().location(), row, task.spec(), partition));
            }
            deletes = writer.result().deleteFiles().getFirst();
        } else {
            var writer = new GenericFileWriterFactory.Builder(table)
                    .build()
                    .newPositionDeleteWriter(names(FileFormat.PARQUET).newOutputFile(), task.spec(), partition);
            try (writer) {
                Arrays.stream(positions)
                        .forEach(row -> writer.write(
                                PositionDelete.<Record>create().set(task.file().location(), row)));
            }
            deletes = writer.toDeleteFile();
        }
        table.newRowDelta()
                .validateFromSnapshot(table.currentSnapshot().snapshotId())
                .addDeletes(deletes)
                .commit();
    }

    private void deleteKeys() throws IOException {
        String column = pick("day", "key.small");
        Schema key = table.schema().select(column);
        var writer = new GenericFileWriterFactory.Builder(table)
                .equalityFieldIds(new int[] {table.schema().findField(column).fieldId()})
                .equalityDeleteRowSchema(key)
                .build()
                .newEqualityDeleteWriter(
                        names(FileFormat.PARQUET).newOutputFile(), table.specs().get(0), null);
        try (writer) {
            writer.write(record(key.asStruct()));
        }
        table.newRowDelta().addDeletes(writer.toDeleteFile()).commit();
    }

    public List<FileScanTask> files() throws IOException {
        try (CloseableIterable<FileScanTask> tasks = table.newScan().planFiles()) {
            return StreamSupport.stream(tasks.spliterator(), false)
                    .sorted(Comparator.comparing(task -> task.file().dataSequenceNumber() + " " + task.partition()))
                    .toList();
        }
    }
}
