package io.monodon.lance.encoding;

import static io.monodon.lance.encoding.Malformed.require;

import io.monodon.lance.proto.PageProto.Encoding;
import java.lang.foreign.MemorySegment;
import java.util.List;

/// Structs whose children all have a fixed width, one struct after another. The children cannot be null.
public record PackedStructCodec(List<Long> childWidths) implements ChunkCodec, ValueCodec {
    public static PackedStructCodec of(StructValues structs) {
        return new PackedStructCodec(
                structs.children().stream().map(Values::plainWidth).toList());
    }

    @Override
    public long valueBytes() {
        long bytes = 0;
        for (long width : childWidths) {
            require(width > 0, "a packed child has no fixed width");
            bytes += width;
        }
        return bytes;
    }

    @Override
    public Encoding describe() {
        var packed = Encoding.PackedStruct.newBuilder().setRows(FlatCodec.describe(8 * valueBytes()));
        childWidths.forEach(width -> packed.addChildBits(8 * width));
        return Encoding.newBuilder().setPackedStruct(packed).build();
    }

    @Override
    public void decode(List<MemorySegment> buffers, int count, int from, int to, Values out) {
        List<Values> children = StructValues.childrenOf(out, childWidths.size());
        long rowBytes = valueBytes();
        long offset = 0;
        for (int i = 0; i < children.size(); i++) {
            Values child = children.get(i);
            require(child.plainWidth() == childWidths.get(i), "a packed child is not as wide as its type");
            for (int row = from; row < to; row++) {
                child.appendPlain(buffers.getFirst(), row * rowBytes + offset, 1);
            }
            child.fillValidity();
            offset += child.plainWidth();
        }
    }

    @Override
    public void encode(Values values, int from, int to, List<Bytes> buffers) {
        Bytes out = buffers.getFirst();
        long rowBytes = valueBytes();
        long at = out.extend(rowBytes * (to - from));
        for (Values child : StructValues.childrenOf(values, childWidths.size())) {
            MemorySegment plain = child.plain();
            long width = child.plainWidth();
            for (int row = from; row < to; row++) {
                MemorySegment.copy(plain, row * width, out.segment(), at + (row - from) * rowBytes, width);
            }
            at += width;
        }
    }

    @Override
    public void decodeValue(MemorySegment bytes, long offset, long length, Values out) {
        decode(List.of(bytes.asSlice(offset, length)), 1, 0, 1, out);
    }

    @Override
    public void encodeValue(Values values, int index, Bytes out) {
        encodeBlock(values, index, index + 1, out);
    }
}
