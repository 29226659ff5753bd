package io.monodon.arrow.value;

import io.monodon.arrow.Bits;
import io.monodon.arrow.Filler;
import io.monodon.arrow.Layout;
import io.monodon.arrow.Vectors;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.IntFunction;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.jspecify.annotations.Nullable;

/// Fills Arrow vectors with values.
public final class ValueWriter {
    private ValueWriter() {}

    /// A vector of values as [ValueReader#value] gives them.
    public static FieldVector vector(Field field, List<@Nullable Object> values, BufferAllocator allocator) {
        Values collected = Boxing.collect(field, values.size(), values::get);
        return Vectors.build(field, allocator, target -> fill(target, field, collected, values.size()));
    }

    public static void fill(FieldVector target, Field type, Values values, int count) {
        Layout layout = Layout.of(type.getType());
        try (var filler = new Filler(target, count)) {
            if (layout != Layout.NULL) {
                MemorySegment validity = filler.bitmap();
                values.nulls().stream().forEach(row -> Bits.clear(validity, row));
            }
            switch (layout) {
                case NULL -> {}
                case BITS -> {
                    byte[] truths = ((Values.Flags) values).truths().toByteArray();
                    filler.bitmap().fill((byte) 0).copyFrom(MemorySegment.ofArray(truths));
                }
                case FIXED -> fixed(filler, values, count);
                case BYTES -> bytes(filler, (Values.Bytes) values, count);
                case LIST, FIXED_LIST -> list(filler, target, type, values, count);
                case STRUCT -> {
                    for (int i = 0; i < type.getChildren().size(); i++) {
                        int member = i;
                        child(
                                target,
                                type,
                                i,
                                count,
                                row -> values.get(row) instanceof List<?> members ? members.get(member) : null);
                    }
                }
            }
            filler.finish();
        }
    }

    private static void fixed(Filler filler, Values values, int count) {
        MemorySegment data = filler.values().fill((byte) 0);
        for (int row = values.nulls().nextClearBit(0);
                row < count;
                row = values.nulls().nextClearBit(row + 1)) {
            switch (values) {
                case Values.Longs longs -> filler.putInteger(data, row, longs.values()[row]);
                case Values.Doubles doubles -> filler.putReal(data, row, doubles.values()[row]);
                case Values.Bytes bytes -> copy(bytes, row, data, row * (data.byteSize() / count));
                default -> filler.putDecimal(data, row, ((BigDecimal) values.at(row)).unscaledValue());
            }
        }
    }

    private static void bytes(Filler filler, Values.Bytes bytes, int count) {
        MemorySegment offsets = filler.offsets();
        long size = 0;
        for (int row = 0; row < count; row++) {
            size += bytes.nulls().get(row) ? 0 : bytes.ends()[row] - bytes.starts()[row];
            filler.putEnd(offsets, row, size);
        }
        MemorySegment data = filler.buffer(size);
        long at = 0;
        for (int row = 0; row < count; row++) {
            at += bytes.nulls().get(row) ? 0 : copy(bytes, row, data, at);
        }
    }

    private static int copy(Values.Bytes bytes, int row, MemorySegment target, long at) {
        int length = bytes.ends()[row] - bytes.starts()[row];
        MemorySegment.copy(bytes.data(), bytes.starts()[row], target, ValueLayout.JAVA_BYTE, at, length);
        return length;
    }

    private static void list(Filler filler, FieldVector target, Field type, Values values, int count) {
        int fixedSize = type.getType() instanceof ArrowType.FixedSizeList list ? list.getListSize() : 0;
        MemorySegment offsets = fixedSize == 0 ? filler.offsets() : null;
        var items = new ArrayList<@Nullable Object>();
        for (int row = 0; row < count; row++) {
            List<?> list = values.get(row) instanceof List<?> present ? present : Collections.nCopies(fixedSize, null);
            Boxing.checkSize((long) Long.BYTES * items.size() + (long) Long.BYTES * list.size());
            items.addAll(list);
            if (offsets != null) {
                filler.putEnd(offsets, row, items.size());
            }
        }
        child(target, type, 0, items.size(), items::get);
    }

    private static void child(
            FieldVector parent, Field type, int index, int count, IntFunction<@Nullable Object> value) {
        Field child = type.getChildren().get(index);
        fill(parent.getChildrenFromFields().get(index), child, Boxing.collect(child, count, value), count);
    }
}
