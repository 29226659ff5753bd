package io.monodon.transfer;

import static java.util.Objects.requireNonNull;

import io.monodon.arrow.Batch;
import io.monodon.arrow.BatchStream;
import io.monodon.arrow.Fields;
import io.monodon.arrow.Slots;
import io.monodon.arrow.value.ValueReader;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.foreign.ValueLayout;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.ObjIntConsumer;
import org.apache.arrow.vector.types.DateUnit;
import org.apache.arrow.vector.types.FloatingPointPrecision;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.apache.commons.io.output.CountingOutputStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.parquet.conf.ParquetConfiguration;
import org.apache.parquet.conf.PlainParquetConfiguration;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.api.WriteSupport;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.io.DelegatingPositionOutputStream;
import org.apache.parquet.io.OutputFile;
import org.apache.parquet.io.PositionOutputStream;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.io.api.RecordConsumer;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.apache.parquet.schema.Type;
import org.apache.parquet.schema.Types;
import org.jspecify.annotations.Nullable;

/// Writes rows as a Parquet file.
final class ParquetOutput extends WriteSupport<ParquetOutput.Row> {
    private static final long ROW_GROUP_BYTES = 32 << 20;

    private final Schema schema;
    private final List<Column> columns;
    private @Nullable RecordConsumer out;

    record Row(List<Slots> columns, int index) {}

    /// A field's Parquet type, and how to write one of its values that is not null.
    private record Column(Type type, ObjIntConsumer<Slots> write) {}

    private ParquetOutput(Schema schema) {
        this.schema = schema;
        columns = schema.getFields().stream().map(this::column).toList();
    }

    static void write(BatchStream rows, OutputStream output) throws IOException {
        // The writer is not closed on a failure, which would give a short file a footer.
        ParquetWriter<Row> writer = new Builder(new StreamFile(output), new ParquetOutput(rows.schema()))
                .withConf(new PlainParquetConfiguration())
                .withCompressionCodec(CompressionCodecName.ZSTD)
                .withRowGroupSize(ROW_GROUP_BYTES)
                .withMinRowCountForPageSizeCheck(1)
                .build();
        for (Batch next = rows.next(); next != null; next = rows.next()) {
            try (Batch batch = next) {
                List<Slots> slots = batch.slots();
                for (int row = 0; row < batch.rowCount(); row++) {
                    writer.write(new Row(slots, row));
                }
            }
        }
        writer.close();
    }

    private RecordConsumer out() {
        return requireNonNull(out);
    }

    private Column column(Field field) {
        Type.Repetition repetition = field.isNullable() ? Type.Repetition.OPTIONAL : Type.Repetition.REQUIRED;
        List<Column> children = field.getChildren().stream().map(this::column).toList();
        return switch (field.getType()) {
            case ArrowType.Struct _ ->
                new Column(
                        Types.buildGroup(repetition).addFields(types(children)).named(field.getName()),
                        (slots, row) -> group(() -> members(children, slots.children(), row)));
            case ArrowType.Map _ -> {
                List<Column> pair = field.getChildren().getFirst().getChildren().stream()
                        .map(this::column)
                        .toList();
                yield repeated(
                        field,
                        repetition,
                        LogicalTypeAnnotation.mapType(),
                        "key_value",
                        pair,
                        slots -> slots.children().getFirst().children());
            }
            case ArrowType.List _, ArrowType.LargeList _, ArrowType.FixedSizeList _ ->
                repeated(
                        field,
                        repetition,
                        LogicalTypeAnnotation.listType(),
                        "list",
                        List.of(column(Fields.named(field.getChildren().getFirst(), "element"))),
                        Slots::children);
            default -> primitive(field, repetition);
        };
    }

    private Column repeated(
            Field field,
            Type.Repetition repetition,
            LogicalTypeAnnotation kind,
            String name,
            List<Column> members,
            Function<Slots, List<Slots>> values) {
        Type type = Types.buildGroup(repetition)
                .as(kind)
                .addField(Types.repeatedGroup().addFields(types(members)).named(name))
                .named(field.getName());
        return new Column(
                type,
                (slots, row) -> group(() -> {
                    if (slots.start(row + 1) > slots.start(row)) {
                        out().startField(name, 0);
                        for (int item = (int) slots.start(row); item < slots.start(row + 1); item++) {
                            out().startGroup();
                            members(members, values.apply(slots), item);
                            out().endGroup();
                        }
                        out().endField(name, 0);
                    }
                }));
    }

    private Column primitive(Field field, Type.Repetition repetition) {
        interface Leaf {
            Column of(PrimitiveTypeName stored, @Nullable LogicalTypeAnnotation meaning, ObjIntConsumer<Slots> write);
        }
        Leaf leaf = (stored, meaning, write) ->
                new Column(Types.primitive(stored, repetition).as(meaning).named(field.getName()), write);
        ObjIntConsumer<Slots> bytes = (slots, row) ->
                out().addBinary(Binary.fromConstantByteArray(slots.bytes(row).toArray(ValueLayout.JAVA_BYTE)));
        return switch (field.getType()) {
            case ArrowType.Bool _ ->
                leaf.of(
                        PrimitiveTypeName.BOOLEAN,
                        null,
                        (slots, row) -> out().addBoolean(Boolean.TRUE.equals(ValueReader.value(slots, row))));
            case ArrowType.Int integer
            when integer.getBitWidth() < Long.SIZE ->
                leaf.of(
                        PrimitiveTypeName.INT32,
                        LogicalTypeAnnotation.intType(integer.getBitWidth(), integer.getIsSigned()),
                        (slots, row) -> out().addInteger((int) slots.integer(row)));
            case ArrowType.Int integer ->
                leaf.of(
                        PrimitiveTypeName.INT64,
                        LogicalTypeAnnotation.intType(Long.SIZE, integer.getIsSigned()),
                        longs(1));
            case ArrowType.Null _ ->
                leaf.of(PrimitiveTypeName.INT32, LogicalTypeAnnotation.unknownType(), (_, _) -> {});
            case ArrowType.Duration _ -> leaf.of(PrimitiveTypeName.INT64, null, longs(1));
            case ArrowType.FloatingPoint real
            when real.getPrecision() == FloatingPointPrecision.DOUBLE ->
                leaf.of(PrimitiveTypeName.DOUBLE, null, (slots, row) -> out().addDouble(slots.real(row)));
            case ArrowType.FloatingPoint _ ->
                leaf.of(PrimitiveTypeName.FLOAT, null, (slots, row) -> out().addFloat((float) slots.real(row)));
            case ArrowType.Decimal decimal ->
                leaf.of(
                        PrimitiveTypeName.BINARY,
                        LogicalTypeAnnotation.decimalType(decimal.getScale(), decimal.getPrecision()),
                        (slots, row) -> out().addBinary(Binary.fromConstantByteArray(
                                slots.decimal(row).unscaledValue().toByteArray())));
            case ArrowType.Date date ->
                leaf.of(
                        PrimitiveTypeName.INT32,
                        LogicalTypeAnnotation.dateType(),
                        (slots, row) -> out().addInteger(Math.toIntExact(Math.floorDiv(
                                slots.integer(row),
                                date.getUnit() == DateUnit.DAY
                                        ? 1
                                        : Duration.ofDays(1).toMillis()))));
            case ArrowType.Time time
            when time.getBitWidth() < Long.SIZE ->
                leaf.of(
                        PrimitiveTypeName.INT32,
                        LogicalTypeAnnotation.timeType(false, unit(time.getUnit())),
                        (slots, row) -> out().addInteger((int) (slots.integer(row) * factor(time.getUnit()))));
            case ArrowType.Time time ->
                leaf.of(PrimitiveTypeName.INT64, LogicalTypeAnnotation.timeType(false, unit(time.getUnit())), longs(1));
            case ArrowType.Timestamp time ->
                leaf.of(
                        PrimitiveTypeName.INT64,
                        LogicalTypeAnnotation.timestampType(time.getTimezone() != null, unit(time.getUnit())),
                        longs(factor(time.getUnit())));
            case ArrowType.Utf8 _, ArrowType.LargeUtf8 _ ->
                leaf.of(PrimitiveTypeName.BINARY, LogicalTypeAnnotation.stringType(), bytes);
            default -> leaf.of(PrimitiveTypeName.BINARY, null, bytes);
        };
    }

    private ObjIntConsumer<Slots> longs(long factor) {
        return (slots, row) -> out().addLong(Math.multiplyExact(slots.integer(row), factor));
    }

    /// Parquet has no unit of seconds.
    private static long factor(TimeUnit unit) {
        return unit == TimeUnit.SECOND ? 1000 : 1;
    }

    private static LogicalTypeAnnotation.TimeUnit unit(TimeUnit unit) {
        return switch (unit) {
            case SECOND, MILLISECOND -> LogicalTypeAnnotation.TimeUnit.MILLIS;
            case MICROSECOND -> LogicalTypeAnnotation.TimeUnit.MICROS;
            case NANOSECOND -> LogicalTypeAnnotation.TimeUnit.NANOS;
        };
    }

    private void group(Runnable content) {
        out().startGroup();
        content.run();
        out().endGroup();
    }

    private void members(List<Column> members, List<Slots> values, int row) {
        for (int i = 0; i < members.size(); i++) {
            if (!values.get(i).isNull(row)) {
                String name = members.get(i).type().getName();
                out().startField(name, i);
                members.get(i).write().accept(values.get(i), row);
                out().endField(name, i);
            }
        }
    }

    private static Type[] types(List<Column> columns) {
        return columns.stream().map(Column::type).toArray(Type[]::new);
    }

    @Override
    public WriteContext init(ParquetConfiguration configuration) {
        return new WriteContext(
                new MessageType("table", types(columns)),
                Map.of(ArrowHints.KEY, Base64.getEncoder().encodeToString(schema.serializeAsMessage())));
    }

    @Override
    @SuppressWarnings("deprecation") // The library still requires it.
    public WriteContext init(Configuration configuration) {
        return init(new PlainParquetConfiguration());
    }

    @Override
    public void prepareForWrite(RecordConsumer consumer) {
        out = consumer;
    }

    @Override
    public void write(Row row) {
        out().startMessage();
        members(columns, row.columns(), row.index());
        out().endMessage();
    }

    private static final class Builder extends ParquetWriter.Builder<Row, Builder> {
        private final ParquetOutput support;

        Builder(OutputFile file, ParquetOutput support) {
            super(file);
            this.support = support;
        }

        @Override
        protected Builder self() {
            return this;
        }

        @Override
        protected WriteSupport<Row> getWriteSupport(ParquetConfiguration configuration) {
            return support;
        }

        @Override
        @SuppressWarnings("deprecation") // The library still requires it.
        protected WriteSupport<Row> getWriteSupport(Configuration configuration) {
            return support;
        }
    }

    private record StreamFile(OutputStream output) implements OutputFile {
        @Override
        public PositionOutputStream create(long blockSize) {
            var counted = new CountingOutputStream(output);
            return new DelegatingPositionOutputStream(counted) {
                @Override
                public long getPos() {
                    return counted.getByteCount();
                }
            };
        }

        @Override
        public PositionOutputStream createOrOverwrite(long blockSize) {
            return create(blockSize);
        }

        @Override
        public boolean supportsBlockSize() {
            return false;
        }

        @Override
        public long defaultBlockSize() {
            return 0;
        }
    }
}
