package io.monodon.arrow.json;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.io.SerializedString;
import io.monodon.arrow.Batch;
import io.monodon.arrow.BatchStream;
import io.monodon.arrow.Bits;
import io.monodon.arrow.Slots;
import io.monodon.arrow.value.Kind;
import io.monodon.arrow.value.Texts;
import io.monodon.arrow.value.Types;
import java.io.IOException;
import java.lang.foreign.ValueLayout;
import java.math.BigDecimal;
import java.util.List;
import java.util.function.Function;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;

/// Writes rows as JSON objects, for people and for scripts.
///
/// What a JSON reader would round or cannot spell becomes a string: integers beyond 2^53, decimals, `NaN`, the
/// infinities, and dates, times and durations in ISO 8601. Binary is base64, and a map is a list of its entries.
public final class JsonRows {
    private static final long LARGEST_EXACT = (1L << 53) - 1;
    private static final ArrowType SUM = new ArrowType.Decimal(38, 0, 128);

    /// Writes one value, which is not null.
    public interface Encoder {
        void write(Slots column, int row) throws IOException;
    }

    private final JsonGenerator json;

    private final boolean sums;

    private JsonRows(JsonGenerator json, boolean sums) {
        this.json = json;
        this.sums = sums;
    }

    /// Writes an object for each remaining row, into an array or at the top level, and returns their number.
    public static long write(BatchStream rows, JsonGenerator json) throws IOException {
        return write(rows, new JsonRows(json, false));
    }

    /// As [#write], but a decimal of 38 digits and no fraction is an integer. That is the type of DuckDB's sums.
    public static long writeSums(BatchStream rows, JsonGenerator json) throws IOException {
        return write(rows, new JsonRows(json, true));
    }

    private static long write(BatchStream rows, JsonRows writer) throws IOException {
        Members members = writer.members(rows.schema().getFields());
        long count = 0;
        for (Batch next = rows.next(); next != null; next = rows.next()) {
            try (Batch batch = next) {
                List<Slots> columns = batch.slots();
                for (int row = 0; row < batch.rowCount(); row++) {
                    writer.writeObject(members, columns, row);
                }
                count += batch.rowCount();
            }
        }
        return count;
    }

    public static Encoder encoder(Field type, JsonGenerator json) {
        return new JsonRows(json, false).encoder(type);
    }

    private record Members(List<SerializedString> names, List<Encoder> encoders) {}

    private Members members(List<Field> fields) {
        return new Members(
                fields.stream()
                        .map(field -> new SerializedString(field.getName()))
                        .toList(),
                fields.stream().map(this::encoder).toList());
    }

    private void writeObject(Members members, List<Slots> columns, int row) throws IOException {
        json.writeStartObject();
        for (int i = 0; i < columns.size(); i++) {
            json.writeFieldName(members.names.get(i));
            writeValue(members.encoders.get(i), columns.get(i), row);
        }
        json.writeEndObject();
    }

    private void writeValue(Encoder encoder, Slots column, int row) throws IOException {
        if (column.isNull(row)) {
            json.writeNull();
        } else {
            encoder.write(column, row);
        }
    }

    private Encoder encoder(Field type) {
        return switch (Kind.of(type)) {
            case NULL -> (_, _) -> json.writeNull();
            case BOOLEAN -> (column, row) -> json.writeBoolean(Bits.get(column.data(), row));
            case INTEGER -> integers(type);
            case REAL ->
                Types.bits(type) == Double.SIZE
                        ? (column, row) -> json.writeNumber(column.real(row))
                        : (column, row) -> json.writeNumber((float) column.real(row));
            case DECIMAL -> decimals(sums && type.getType().equals(SUM));
            case TEXT -> (column, row) -> json.writeString(column.text(row));
            case BINARY -> (column, row) -> json.writeBinary(column.bytes(row).toArray(ValueLayout.JAVA_BYTE));
            case DATE, TIME, TIMESTAMP, DURATION -> {
                Function<Object, String> text = Texts.orPlain(type);
                yield (column, row) -> json.writeString(text.apply(column.integer(row)));
            }
            case LIST -> lists(encoder(type.getChildren().getFirst()));
            case STRUCT -> {
                Members members = members(type.getChildren());
                yield (column, row) -> writeObject(members, column.children(), row);
            }
        };
    }

    private Encoder decimals(boolean integers) {
        return (column, row) -> {
            BigDecimal value = column.decimal(row);
            if (integers && value.abs().compareTo(BigDecimal.valueOf(LARGEST_EXACT)) <= 0) {
                json.writeNumber(value.longValue());
            } else {
                json.writeString(value.toPlainString());
            }
        };
    }

    private Encoder integers(Field type) {
        long least = Types.isUnsigned(type) ? 0 : -LARGEST_EXACT;
        Function<Object, String> text = Texts.of(type);
        return (column, row) -> {
            long value = column.integer(row);
            if (value >= least && value <= LARGEST_EXACT) {
                json.writeNumber(value);
            } else {
                json.writeString(text.apply(value));
            }
        };
    }

    private Encoder lists(Encoder item) {
        return (column, row) -> {
            json.writeStartArray();
            int end = (int) column.start(row + 1);
            for (int i = (int) column.start(row); i < end; i++) {
                writeValue(item, column.children().getFirst(), i);
            }
            json.writeEndArray();
        };
    }
}
