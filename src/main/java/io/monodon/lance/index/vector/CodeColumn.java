package io.monodon.lance.index.vector;

import io.monodon.arrow.Buffers;
import io.monodon.arrow.RowRanges;
import io.monodon.arrow.Slots;
import io.monodon.arrow.Vectors;
import io.monodon.base.ErrorCode;
import io.monodon.lance.file.FileReader;
import io.monodon.lance.kernel.Element;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.types.FloatingPointPrecision;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;

/// A column of `auxiliary.idx`. All have a fixed width and no nulls, so they are handled as plain bytes.

record CodeColumn(Field field, int width) {
    static final CodeColumn ROW_ID = new CodeColumn(Field.nullable("_rowid", new ArrowType.Int(64, false)), Long.BYTES);
    static final ArrowType FLOAT = new ArrowType.FloatingPoint(FloatingPointPrecision.SINGLE);

    static CodeColumn factor(String name) {
        return new CodeColumn(Field.nullable(name, FLOAT), Float.BYTES);
    }

    static CodeColumn bytes(String name, int length) {
        return list(name, Element.UINT8, length, true);
    }

    static CodeColumn list(String name, Element element, int length, boolean nullable) {
        var type = new FieldType(nullable, new ArrowType.FixedSizeList(length), null);
        return new CodeColumn(
                new Field(name, type, List.of(Field.nullable("item", typeOf(element)))), length * element.bytes());
    }

    static ArrowType typeOf(Element element) {
        return switch (element) {
            case FLOAT16 -> new ArrowType.FloatingPoint(FloatingPointPrecision.HALF);
            case FLOAT32 -> FLOAT;
            case FLOAT64 -> new ArrowType.FloatingPoint(FloatingPointPrecision.DOUBLE);
            case UINT8, INT8 -> new ArrowType.Int(Byte.SIZE, element == Element.INT8);
        };
    }

    boolean isIn(FileReader file) {
        return file.schema()
                .find(field.getName())
                .map(stored -> types(stored.toArrow()))
                .equals(Optional.of(types(field)));
    }

    private static List<ArrowType> types(Field field) {
        return Stream.concat(Stream.of(field), field.getChildren().stream())
                .map(Field::getType)
                .toList();
    }

    FieldVector toVector(byte[] values, int first, int rows, BufferAllocator allocator) {
        return Vectors.build(field, allocator, vector -> {
            vector.setInitialCapacity(rows);
            vector.allocateNew();
            FieldVector items = field.getChildren().isEmpty()
                    ? vector
                    : vector.getChildrenFromFields().getFirst();
            items.getDataBuffer().setBytes(0, values, first * width, (long) rows * width);
            Buffers.view(vector.getValidityBuffer()).fill((byte) -1);
            Buffers.view(items.getValidityBuffer()).fill((byte) -1);
            vector.setValueCount(rows);
        });
    }

    /// The values of some partitions, which begin at the `firsts` of these rows. The last of those is the rows' count.
    byte[][] read(FileReader file, RowRanges rows, int[] firsts, BufferAllocator allocator) {
        if ((long) rows.rowCount() * width > 1 << 30) {
            throw ErrorCode.LIMIT_EXCEEDED.error(
                    "A partition of the index passes the limit of 1 GiB; build it with more partitions");
        }
        try (FieldVector vector = file.column(field.getName()).read(rows, allocator)) {
            MemorySegment items = items(vector);
            var values = new byte[firsts.length - 1][];
            Arrays.setAll(
                    values,
                    i -> items.asSlice((long) firsts[i] * width, (long) (firsts[i + 1] - firsts[i]) * width)
                            .toArray(ValueLayout.JAVA_BYTE));
            return values;
        }
    }

    /// The values of a column of numbers, or of fixed-size lists of them.
    static MemorySegment items(FieldVector vector) {
        var slots = new Slots(vector);
        return (slots.children().isEmpty() ? slots : slots.children().getFirst()).data();
    }

    static float[] toFloats(byte[] values) {
        return MemorySegment.ofArray(values).toArray(ValueLayout.JAVA_FLOAT_UNALIGNED);
    }

    static byte[] toBytes(float[] values) {
        return MemorySegment.ofArray(values).toArray(ValueLayout.JAVA_BYTE);
    }

    /// Swaps the rows and columns of a matrix of bytes.
    static byte[] transpose(byte[] matrix, int rows, int columns) {
        var swapped = new byte[matrix.length];
        for (int row = 0; row < rows; row++) {
            for (int column = 0; column < columns; column++) {
                swapped[column * rows + row] = matrix[row * columns + column];
            }
        }
        return swapped;
    }
}
