package io.monodon.spark;

import io.monodon.arrow.Batch;
import io.monodon.arrow.BatchStream;
import io.monodon.arrow.Batches;
import io.monodon.base.ErrorCode;
import java.util.ArrayList;
import java.util.List;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.BigIntVector;
import org.apache.arrow.vector.BitVector;
import org.apache.arrow.vector.DateDayVector;
import org.apache.arrow.vector.DecimalVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.Float4Vector;
import org.apache.arrow.vector.Float8Vector;
import org.apache.arrow.vector.IntVector;
import org.apache.arrow.vector.NullVector;
import org.apache.arrow.vector.SmallIntVector;
import org.apache.arrow.vector.TimeStampVector;
import org.apache.arrow.vector.TinyIntVector;
import org.apache.arrow.vector.VarBinaryVector;
import org.apache.arrow.vector.VarCharVector;
import org.apache.arrow.vector.complex.ListVector;
import org.apache.arrow.vector.complex.MapVector;
import org.apache.arrow.vector.complex.StructVector;
import org.apache.arrow.vector.types.pojo.Schema;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.SpecializedGetters;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.catalyst.util.MapData;
import org.apache.spark.unsafe.types.UTF8String;

/// Gathers Spark's rows into a batch of bounded size.
final class RowBuffer implements AutoCloseable {
    private static final int BATCH_ROWS = 65_536;
    private static final long BATCH_BYTES = 16 << 20;

    private final Schema schema;
    private final BufferAllocator allocator;
    private final List<FieldVector> vectors = new ArrayList<>();
    private Setter[] setters = {};
    private long bytesBefore;
    private int rows;

    /// Copies a value that Spark holds at `ordinal` to a row of a vector.
    private interface Setter {
        void set(int row, SpecializedGetters from, int ordinal);
    }

    /// @param schema as [ArrowTypes] makes it
    RowBuffer(Schema schema, BufferAllocator allocator) {
        this.schema = schema;
        this.allocator = allocator;
    }

    void add(InternalRow row) {
        if (vectors.isEmpty()) {
            schema.getFields().forEach(field -> vectors.add(field.createVector(allocator)));
            vectors.forEach(FieldVector::allocateNew);
            setters = setters(vectors);
            bytesBefore = allocator.getAllocatedMemory();
        }
        setAll(setters, rows++, row);
    }

    boolean isFull() {
        return rows == BATCH_ROWS || allocator.getAllocatedMemory() - bytesBefore > BATCH_BYTES;
    }

    /// Hands over the rows so far.
    BatchStream take() {
        vectors.forEach(vector -> vector.setValueCount(rows));
        List<Batch> batches = rows == 0 ? List.of() : List.of(new Batch(List.copyOf(vectors), rows));
        vectors.clear();
        rows = 0;
        return Batches.stream(schema, batches);
    }

    @Override
    public void close() {
        vectors.forEach(FieldVector::close);
    }

    private static Setter[] setters(List<FieldVector> vectors) {
        return vectors.stream().map(RowBuffer::setter).toArray(Setter[]::new);
    }

    private static void setAll(Setter[] setters, int row, InternalRow values) {
        for (int i = 0; i < setters.length; i++) {
            set(setters[i], row, values, i);
        }
    }

    /// A row that is never set is null.
    private static void set(Setter setter, int row, SpecializedGetters from, int ordinal) {
        if (!from.isNullAt(ordinal)) {
            setter.set(row, from, ordinal);
        }
    }

    private static Setter setter(FieldVector vector) {
        return switch (vector) {
            case NullVector _ -> (_, _, _) -> {};
            case BitVector to -> (row, from, at) -> to.setSafe(row, from.getBoolean(at) ? 1 : 0);
            case TinyIntVector to -> (row, from, at) -> to.setSafe(row, from.getByte(at));
            case SmallIntVector to -> (row, from, at) -> to.setSafe(row, from.getShort(at));
            case IntVector to -> (row, from, at) -> to.setSafe(row, from.getInt(at));
            case BigIntVector to -> (row, from, at) -> to.setSafe(row, from.getLong(at));
            case Float4Vector to -> (row, from, at) -> to.setSafe(row, from.getFloat(at));
            case Float8Vector to -> (row, from, at) -> to.setSafe(row, from.getDouble(at));
            case DecimalVector to ->
                (row, from, at) -> to.setSafe(
                        row,
                        from.getDecimal(at, to.getPrecision(), to.getScale())
                                .toJavaBigDecimal()
                                .setScale(to.getScale()));
            case VarCharVector to -> (row, from, at) -> to.setSafe(row, checked(from.getUTF8String(at), to));
            case VarBinaryVector to -> (row, from, at) -> to.setSafe(row, from.getBinary(at));
            case DateDayVector to -> (row, from, at) -> to.setSafe(row, from.getInt(at));
            case TimeStampVector to -> (row, from, at) -> to.setSafe(row, from.getLong(at));
            case MapVector to -> mapSetter(to);
            case ListVector to -> listSetter(to);
            case StructVector to -> {
                Setter[] members = setters(to.getChildrenFromFields());
                yield (row, from, at) -> {
                    to.setIndexDefined(row);
                    setAll(members, row, from.getStruct(at, members.length));
                };
            }
            default -> throw new IllegalArgumentException(vector.getField().toString());
        };
    }

    private static byte[] checked(UTF8String text, FieldVector column) {
        if (!text.isValid()) {
            throw ErrorCode.INVALID_INPUT.error("A string in '" + column.getName() + "' is not valid UTF-8");
        }
        return text.getBytes();
    }

    private static Setter listSetter(ListVector to) {
        Setter item = setter(to.getDataVector());
        return (row, from, at) -> {
            ArrayData items = from.getArray(at);
            int start = to.startNewValue(row);
            for (int i = 0; i < items.numElements(); i++) {
                set(item, start + i, items, i);
            }
            to.endValue(row, items.numElements());
        };
    }

    private static Setter mapSetter(MapVector to) {
        var entries = (StructVector) to.getDataVector();
        Setter[] entry = setters(entries.getChildrenFromFields());
        return (row, from, at) -> {
            MapData map = from.getMap(at);
            int start = to.startNewValue(row);
            for (int i = 0; i < map.numElements(); i++) {
                entries.setIndexDefined(start + i);
                set(entry[0], start + i, map.keyArray(), i);
                set(entry[1], start + i, map.valueArray(), i);
            }
            to.endValue(row, map.numElements());
        };
    }
}
