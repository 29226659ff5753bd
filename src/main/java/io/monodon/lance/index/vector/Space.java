package io.monodon.lance.index.vector;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import com.google.protobuf.ByteString;
import io.monodon.lance.kernel.Element;
import io.monodon.lance.kernel.Metric;
import io.monodon.lance.proto.VectorProto.Tensor;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/// The vectors of an index, and the points of floats that stand for them. Under cosine a point has length one, and
/// under hamming an item for each bit, so that the Euclidean distance ranks points as the metric ranks vectors.
///
/// @param length the number of items in a stored vector

public record Space(Metric metric, Element element, int length) {
    /// The number of items in a point.
    int dimension() {
        return metric == Metric.HAMMING ? length * Byte.SIZE : length;
    }

    int vectorBytes() {
        return length * element.bytes();
    }

    /// The metric between points.
    Metric inner() {
        return metric == Metric.DOT ? Metric.DOT : Metric.L2;
    }

    float[] point(float[] query) {
        float[] point = query.clone();
        if (metric == Metric.HAMMING) {
            point = new float[dimension()];
            for (int bit = 0; bit < point.length; bit++) {
                point[bit] = (int) query[bit / Byte.SIZE] >> bit % Byte.SIZE & 1;
            }
        }
        normalize(point, 0);
        return point;
    }

    /// Turns the items from `start` on into a point. False if the vector has no finite distance to anything.
    boolean normalize(float[] items, int start) {
        int end = start + dimension();
        double squares = 0;
        for (int i = start; i < end; i++) {
            squares += (double) items[i] * items[i];
        }
        if (metric == Metric.COSINE) {
            float scale = (float) (1 / Math.sqrt(squares));
            for (int i = start; i < end; i++) {
                items[i] *= scale;
            }
            return Double.isFinite(squares) && Float.isFinite(scale);
        }
        return Float.isFinite((float) squares);
    }

    /// Stored items as floats.
    float[] unpack(MemorySegment stored) {
        if (element == Element.FLOAT32) {
            return stored.toArray(ValueLayout.JAVA_FLOAT_UNALIGNED);
        }
        var items = new float[Math.toIntExact(stored.byteSize() / element.bytes() * (dimension() / length))];
        for (int i = 0; i < items.length; i++) {
            items[i] = switch (element) {
                case FLOAT16 -> Float.float16ToFloat(stored.getAtIndex(ValueLayout.JAVA_SHORT_UNALIGNED, i));
                case FLOAT64 -> (float) stored.getAtIndex(ValueLayout.JAVA_DOUBLE_UNALIGNED, i);
                default -> stored.get(ValueLayout.JAVA_BYTE, i / Byte.SIZE) >> i % Byte.SIZE & 1;
            };
        }
        return items;
    }

    /// The nearest items that can be stored.
    byte[] pack(float[] items) {
        var stored = ByteBuffer.allocate(items.length / (dimension() / length) * element.bytes())
                .order(LITTLE_ENDIAN);
        if (element == Element.FLOAT32) {
            stored.asFloatBuffer().put(items);
            return stored.array();
        }
        for (int i = 0; i < items.length; i++) {
            switch (element) {
                case FLOAT16 -> stored.putShort(Float.floatToFloat16(items[i]));
                case FLOAT64 -> stored.putDouble(items[i]);
                default -> stored.array()[i / Byte.SIZE] |= (byte) (items[i] > 0.5f ? 1 << i % Byte.SIZE : 0);
            }
        }
        return stored.array();
    }

    /// The points as they will be once stored and read again.
    float[][] rounded(float[][] points) {
        return Arrays.stream(points)
                .map(point -> unpack(MemorySegment.ofArray(pack(point))))
                .toArray(float[][]::new);
    }

    /// Points of any one length, in the type of the column's items, which is what Lance expects of a model.
    Tensor toTensor(float[][] points) {
        List<ByteString> rows = Arrays.stream(points)
                .map(point -> ByteString.copyFrom(pack(point)))
                .toList();
        return Tensor.newBuilder()
                .setItemType(
                        switch (element) {
                            case FLOAT16 -> Tensor.ItemType.HALF;
                            case FLOAT32 -> Tensor.ItemType.SINGLE;
                            case FLOAT64 -> Tensor.ItemType.DOUBLE;
                            case UINT8, INT8 -> Tensor.ItemType.BYTE;
                        })
                .addShape(points.length)
                .addShape(rows.getFirst().size() / element.bytes())
                .setItems(ByteString.copyFrom(rows))
                .build();
    }

    static Optional<Element> elementOf(Tensor tensor) {
        return Optional.ofNullable(
                switch (tensor.getItemType()) {
                    case HALF -> Element.FLOAT16;
                    case SINGLE -> Element.FLOAT32;
                    case DOUBLE -> Element.FLOAT64;
                    case BYTE -> Element.UINT8;
                    default -> null;
                });
    }

    /// A tensor's items, cut into points of so many.
    float[][] fromTensor(Tensor tensor, int items) {
        float[] all = new Space(metric, elementOf(tensor).orElseThrow(), length)
                .unpack(MemorySegment.ofArray(tensor.getItems().toByteArray()));
        var points = new float[all.length / items][];
        Arrays.setAll(points, i -> Arrays.copyOfRange(all, i * items, (i + 1) * items));
        return points;
    }
}
