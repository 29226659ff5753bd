package io.monodon.lance.encoding;

import io.monodon.lance.proto.PageProto.Encoding;
import java.lang.foreign.MemorySegment;
import java.util.Objects;

/// An encoding of each value by itself, for full-zip pages.
public interface ValueCodec {
    /// The [#valueBytes] of an encoding whose values are each preceded by their length.
    long VARIES = -1;

    Encoding describe();

    default long valueBytes() {
        return VARIES;
    }

    void decodeValue(MemorySegment bytes, long offset, long length, Values out);

    void encodeValue(Values values, int index, Bytes out);

    /// Writes a value after its length, if that varies.
    default void encodeFramed(Values values, int index, int lengthWidth, Bytes out) {
        if (valueBytes() != VARIES) {
            encodeValue(values, index, out);
            return;
        }
        long at = out.extend(lengthWidth);
        encodeValue(values, index, out);
        out.set(at, lengthWidth, out.size() - at - lengthWidth);
    }

    /// Reads what [#encodeFramed] wrote, and returns the offset after it.
    default long decodeFramed(MemorySegment bytes, long offset, int lengthWidth, Values out) {
        long start = offset;
        long length = valueBytes();
        if (length == VARIES) {
            length = Unsigned.get(bytes, offset, lengthWidth);
            start += lengthWidth;
        }
        Objects.checkFromToIndex(start, start + length, bytes.byteSize());
        decodeValue(bytes, start, length, out);
        return start + length;
    }
}
