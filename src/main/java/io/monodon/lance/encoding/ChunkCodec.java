package io.monodon.lance.encoding;

import io.monodon.lance.proto.PageProto.Encoding;
import java.lang.foreign.MemorySegment;
import java.util.List;

/// An encoding of many values at once. It has two forms: the chunks of a mini-block page, which may take several
/// buffers, and blocks, which take one and hold levels and dictionaries.
public interface ChunkCodec {
    /// The most values that a written chunk holds.
    int MAX_VALUES = 4096;

    Encoding describe();

    /// Appends the values `from` to `to` of a chunk that holds `count`.
    void decode(List<MemorySegment> buffers, int count, int from, int to, Values out);

    /// Appends one chunk to each of [#bufferCount] buffers.
    void encode(Values values, int from, int to, List<Bytes> buffers);

    default void decodeBlock(MemorySegment block, int count, int from, int to, Values out) {
        decode(List.of(block), count, from, to, out);
    }

    default void encodeBlock(Values values, int from, int to, Bytes block) {
        encode(values, from, to, List.of(block));
    }

    default int bufferCount() {
        return 1;
    }

    /// Whether decoding a few values costs far less than decoding the chunk.
    default boolean seeks() {
        return true;
    }

    /// The bytes of each value, for an encoding of numbers. Nothing else says how wide a dictionary's indices are.
    default int numberWidth() {
        throw Values.mismatch();
    }

    /// How many values the chunk at `from` should hold: a power of two, at least 2, which may pass the end.
    default int chunkValues(Values values, int from, int targetBytes) {
        int count = MAX_VALUES;
        while (count > 2 && values.byteSize(from, Math.min(values.count(), from + count)) > targetBytes) {
            count /= 2;
        }
        return count;
    }
}
