package io.monodon.lance.encoding;

import static io.monodon.lance.encoding.Malformed.require;

import io.monodon.arrow.Buffers;
import io.monodon.arrow.Layout;
import io.monodon.arrow.Vectors;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.NullVector;
import org.apache.arrow.vector.complex.StructVector;
import org.apache.arrow.vector.ipc.message.ArrowFieldNode;
import org.apache.arrow.vector.types.pojo.Field;
import org.jspecify.annotations.Nullable;

/// Moves between [Values] and Arrow vectors without copying their data.
public final class ArrowValues {
    private ArrowValues() {}

    /// An empty builder for a field's type. Only one with an allocator can become a vector.
    public static Values builder(Field field, @Nullable BufferAllocator allocator) {
        List<Values> children = new ArrayList<>(field.getChildren().size());
        field.getChildren().forEach(child -> children.add(builder(child, allocator)));
        int width = Layout.width(field.getType());
        return switch (Layout.of(field.getType())) {
            case BITS -> new BoolValues();
            case BYTES -> new VariableValues(width, allocator);
            case LIST -> new ListValues(width, only(children), allocator);
            case FIXED_LIST -> new VectorValues(width, only(children));
            case STRUCT -> new StructValues(children);
            case FIXED, NULL -> new FixedValues(width, allocator);
        };
    }

    private static Values only(List<Values> children) {
        require(children.size() == 1, "a list does not have exactly one item field");
        return children.getFirst();
    }

    /// Borrows a vector, which must have the layout of `shape`, a builder for its field.
    public static Values view(FieldVector vector, Values shape) {
        int count = vector.getValueCount();
        if (vector instanceof NullVector) {
            var nulls = new FixedValues(0, null);
            nulls.appendNulls(count);
            return FixedValues.of(nulls, shape.plainWidth());
        }
        Values values = viewData(vector, shape, count);
        if (vector.getNullCount() == 0) {
            values.validity().appendRun(true, count);
        } else {
            values.validity().append(Buffers.view(vector.getValidityBuffer()), 0, count);
        }
        return values;
    }

    private static Values viewData(FieldVector vector, Values shape, int count) {
        List<FieldVector> children = vector.getChildrenFromFields();
        return switch (shape) {
            case BoolValues _ -> {
                var bools = new BoolValues();
                bools.bits().append(Buffers.view(vector.getDataBuffer()), 0, count);
                yield bools;
            }
            case FixedValues fixed -> new FixedValues(fixed.width(), Bytes.view(vector.getDataBuffer()), count);
            case VariableValues strings ->
                new VariableValues(offsets(vector, strings.offsets()), Bytes.view(vector.getDataBuffer()));
            case ListValues lists ->
                new ListValues(offsets(vector, lists.offsets()), view(children.getFirst(), lists.items()));
            case VectorValues vectors ->
                new VectorValues(vectors.dimension(), view(children.getFirst(), vectors.items()));
            case StructValues struct ->
                new StructValues(IntStream.range(0, struct.children().size())
                        .mapToObj(i -> view(children.get(i), struct.children().get(i)))
                        .toList());
        };
    }

    private static Offsets offsets(FieldVector vector, Offsets shape) {
        return new Offsets(shape.width(), Bytes.view(vector.getOffsetBuffer()), vector.getValueCount());
    }

    /// A new vector that shares the buffers of a builder, which the caller still closes.
    public static FieldVector toVector(Values values, Field field, BufferAllocator allocator) {
        return Vectors.build(field, allocator, vector -> load(vector, values, values.count(), allocator));
    }

    private static void load(FieldVector vector, Values values, int count, BufferAllocator allocator) {
        require(values.count() == count && values.validity().length() == count, "nested columns differ in length");
        if (vector instanceof NullVector) {
            vector.setValueCount(count);
            return;
        }
        try (var validity = new Bytes(allocator);
                var bools = new Bytes(allocator)) {
            values.validity().writeTo(validity, 0, count);
            List<Bytes> parts = switch (values) {
                case BoolValues source -> {
                    source.bits().writeTo(bools, 0, count);
                    yield List.of(validity, bools);
                }
                case FixedValues fixed -> List.of(validity, fixed.data());
                case VariableValues strings ->
                    List.of(validity, strings.offsets().bytes(), strings.data());
                case ListValues lists -> List.of(validity, lists.offsets().bytes());
                case VectorValues _, StructValues _ -> List.of(validity);
            };
            var buffers = new ArrayList<ArrowBuf>(parts.size());
            parts.forEach(part -> buffers.add(Objects.requireNonNullElse(part.arrowBuffer(), allocator.getEmpty())));
            vector.loadFieldBuffers(new ArrowFieldNode(count, values.validity().zeroCount()), buffers);
        }
        switch (values) {
            case ListValues lists -> load(child(vector, 0), lists.items(), lists.start(count), allocator);
            case VectorValues vectors -> load(child(vector, 0), vectors.items(), vectors.start(count), allocator);
            case StructValues struct -> {
                require(((StructVector) vector).size() == struct.children().size(), "two children have one name");
                for (int i = 0; i < struct.children().size(); i++) {
                    Values child = struct.children().get(i);
                    child.validity().and(struct.validity());
                    load(child(vector, i), child, count, allocator);
                }
            }
            case ByteValues _, BoolValues _ -> {}
        }
    }

    private static FieldVector child(FieldVector vector, int index) {
        return vector instanceof StructVector struct
                ? (FieldVector) struct.getChildByOrdinal(index)
                : vector.getChildrenFromFields().get(index);
    }
}
