package io.monodon.arrow;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.IntToLongFunction;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.types.pojo.Field;
import org.jspecify.annotations.Nullable;

/// Makes new vectors from others, for every type that Lance stores. The sources stay with the caller.
public final class Vectors {
    private Vectors() {}

    /// These rows in this order, where -1 gives a null.
    public static FieldVector take(FieldVector vector, int[] rows, BufferAllocator allocator) {
        return gather(vector.getField(), List.of(vector), Picks.of(rows), allocator);
    }

    public static FieldVector slice(FieldVector vector, int start, int length, BufferAllocator allocator) {
        return gather(vector.getField(), List.of(vector), new Picks().add(0, start, length), allocator);
    }

    /// The rows of one or more vectors of the same type.
    public static FieldVector concat(List<FieldVector> vectors, BufferAllocator allocator) {
        var picks = new Picks();
        for (int i = 0; i < vectors.size(); i++) {
            picks.add(i, 0, vectors.get(i).getValueCount());
        }
        return gather(vectors.getFirst().getField(), vectors, picks, allocator);
    }

    public static FieldVector nulls(Field field, int rowCount, BufferAllocator allocator) {
        return gather(field, List.of(), new Picks().add(Picks.NULLS, 0, rowCount), allocator);
    }

    public static FieldVector gather(Field field, List<FieldVector> sources, Picks picks, BufferAllocator allocator) {
        List<Slots> slots = sources.stream().map(Slots::new).toList();
        return build(field, allocator, target -> Gather.into(target, slots, picks));
    }

    /// A second owner of a vector's buffers, under a field of the same layout. Nothing is copied.
    public static FieldVector share(FieldVector vector, Field field, BufferAllocator allocator) {
        return build(field, allocator, target -> shareInto(target, new Slots(vector)));
    }

    /// Fills an empty vector, such as a child of one being built, with the buffers of another.
    public static void shareInto(FieldVector target, Slots source) {
        try (var filler = new Filler(target, source.count())) {
            if (source.layout() != Layout.NULL) {
                filler.share(source.vector().getValidityBuffer());
            }
            if (source.hasOffsets()) {
                filler.share(source.vector().getOffsetBuffer());
            }
            if (source.hasData()) {
                filler.share(source.vector().getDataBuffer());
            }
            filler.finish();
        }
        for (int i = 0; i < source.children().size(); i++) {
            shareInto(target.getChildrenFromFields().get(i), source.children().get(i));
        }
    }

    /// A column of integers without nulls.
    public static FieldVector integers(Field field, int rowCount, IntToLongFunction value, BufferAllocator allocator) {
        return build(field, allocator, target -> {
            try (var filler = new Filler(target, rowCount)) {
                filler.bitmap();
                MemorySegment values = filler.values();
                for (int row = 0; row < rowCount; row++) {
                    filler.putInteger(values, row, value.applyAsLong(row));
                }
                filler.finish();
            }
        });
    }

    /// A `float` column without nulls.
    public static FieldVector floats(Field field, float[] values, BufferAllocator allocator) {
        return build(field, allocator, target -> {
            try (var filler = new Filler(target, values.length)) {
                filler.bitmap();
                filler.values().copyFrom(MemorySegment.ofArray(values));
                filler.finish();
            }
        });
    }

    /// A string or binary column.
    public static FieldVector bytes(Field field, List<? extends byte @Nullable []> values, BufferAllocator allocator) {
        return build(field, allocator, target -> fillBytes(target, values));
    }

    /// Fills an empty string or binary vector with one value, or null, a row.
    public static void fillBytes(FieldVector target, List<? extends byte @Nullable []> values) {
        try (var filler = new Filler(target, values.size())) {
            MemorySegment validity = filler.bitmap();
            MemorySegment offsets = filler.offsets();
            MemorySegment data = filler.buffer(values.stream()
                    .filter(Objects::nonNull)
                    .mapToLong(value -> value.length)
                    .sum());
            long end = 0;
            for (int row = 0; row < values.size(); row++) {
                byte[] value = values.get(row);
                if (value == null) {
                    Bits.clear(validity, row);
                } else {
                    MemorySegment.copy(value, 0, data, ValueLayout.JAVA_BYTE, end, value.length);
                    end += value.length;
                }
                filler.putEnd(offsets, row, end);
            }
            filler.finish();
        }
    }

    /// A new vector, which is freed again if filling it fails.
    public static FieldVector build(Field field, BufferAllocator allocator, Consumer<FieldVector> fill) {
        FieldVector vector = field.createVector(allocator);
        try {
            fill.accept(vector);
            return vector;
        } catch (RuntimeException | Error e) {
            vector.close();
            throw e;
        }
    }
}
