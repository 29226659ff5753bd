package io.monodon.lance.file;

import io.monodon.arrow.Batch;
import io.monodon.lance.encoding.ArrowValues;
import io.monodon.lance.encoding.FixedValues;
import io.monodon.lance.encoding.ListValues;
import io.monodon.lance.encoding.Values;
import io.monodon.lance.file.blob.BlobDescriptor;
import io.monodon.testing.RandomData;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.function.IntToLongFunction;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;

/// Vectors for tests, made from functions of the row.
final class Columns {
    private Columns() {}

    static FieldVector of(Field field, BufferAllocator allocator, Consumer<Values> fill) {
        try (Values values = ArrowValues.builder(field, allocator)) {
            fill.accept(values);
            values.fillValidity();
            return ArrowValues.toVector(values, field, allocator);
        }
    }

    static FieldVector numbers(String name, String type, int rows, IntToLongFunction value, BufferAllocator allocator) {
        return of(
                RandomData.field(name, type),
                allocator,
                values -> IntStream.range(0, rows)
                        .forEach(row -> values.as(FixedValues.class).append(value.applyAsLong(row))));
    }

    static FieldVector strings(Field field, int rows, IntFunction<String> value, BufferAllocator allocator) {
        return of(
                field,
                allocator,
                values -> IntStream.range(0, rows).forEach(row -> BlobDescriptor.appendText(values, value.apply(row))));
    }

    static FieldVector vectors(String name, int dimension, float[] items, BufferAllocator allocator) {
        return of(
                RandomData.field(name, "fixed_size_list:float:" + dimension),
                allocator,
                values -> values.appendPlain(MemorySegment.ofArray(items), 0, items.length / dimension));
    }

    /// Lists of consecutive numbers.
    static FieldVector lists(String name, int rows, IntUnaryOperator length, BufferAllocator allocator) {
        return of(RandomData.field(name, "list", RandomData.field("item", "int32")), allocator, values -> {
            ListValues lists = values.as(ListValues.class);
            IntStream.range(0, rows)
                    .forEach(row -> lists.offsets().append(lists.offsets().last() + length.applyAsInt(row)));
            IntStream.range(0, lists.start(rows)).forEach(lists.items().as(FixedValues.class)::append);
            lists.items().fillValidity();
        });
    }

    static Batch batch(FieldVector... columns) {
        return new Batch(List.of(columns), columns[0].getValueCount());
    }

    static Schema schemaOf(Batch batch) {
        return new Schema(batch.columns().stream().map(FieldVector::getField).toList());
    }
}
