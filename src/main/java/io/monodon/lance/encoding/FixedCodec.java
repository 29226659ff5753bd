package io.monodon.lance.encoding;

import java.lang.foreign.MemorySegment;

/// An encoding that stores values as they are, all of one size. It serves both layouts.
public interface FixedCodec extends ChunkCodec, ValueCodec {
    /// The codec for values that are neither strings nor structs.
    static FixedCodec of(Values values) {
        return switch (values) {
            case BoolValues _ -> new FlatCodec(1);
            case FixedValues fixed -> new FlatCodec(8L * fixed.width());
            case VectorValues vectors ->
                new FixedSizeListCodec(
                        vectors.dimension(), vectors.items().validity().zeroCount() > 0, of(vectors.items()));
            default -> throw Values.mismatch();
        };
    }

    /// Whether the stored bytes are those of [Values#plain], with no validity among them.
    boolean isPlain();

    /// The size of a group: consecutive values that make up one value of a full-zip page.
    long groupBytes(long count);

    void decodeGroup(MemorySegment bytes, long offset, int count, Values out);

    void encodeGroup(Values values, int from, int to, Bytes out);

    @Override
    default long valueBytes() {
        return groupBytes(1);
    }

    @Override
    default void decodeValue(MemorySegment bytes, long offset, long length, Values out) {
        decodeGroup(bytes, offset, 1, out);
    }

    @Override
    default void encodeValue(Values values, int index, Bytes out) {
        encodeGroup(values, index, index + 1, out);
    }
}
