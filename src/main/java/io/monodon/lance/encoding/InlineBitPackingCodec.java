package io.monodon.lance.encoding;

import static io.monodon.lance.encoding.Malformed.require;

import io.monodon.lance.proto.PageProto.Encoding;
import java.lang.foreign.MemorySegment;
import java.util.List;

/// Up to 1024 numbers of `numberWidth` bytes, packed into the bits that the largest needs. That count of bits comes
/// first, as wide as a plain number.
public record InlineBitPackingCodec(int numberWidth) implements ChunkCodec {
    @Override
    public Encoding describe() {
        return Encoding.newBuilder()
                .setInlineBitPacking(Encoding.InlineBitPacking.newBuilder().setPlainBits(8L * numberWidth))
                .build();
    }

    @Override
    public void decode(List<MemorySegment> buffers, int count, int from, int to, Values out) {
        require(count <= FastLanes.COUNT, "a bit-packed chunk has more than 1024 values");
        if (from < to) {
            MemorySegment chunk = buffers.getFirst();
            int bits = Malformed.bounded(Unsigned.get(chunk, 0, numberWidth), 8L * numberWidth, "a packed width");
            FastLanes.unpack(chunk, numberWidth, bits, from, to, FixedValues.of(out, numberWidth));
        }
    }

    @Override
    public void encode(Values values, int from, int to, List<Bytes> buffers) {
        long[] plain = FastLanes.load(FixedValues.of(values, numberWidth), from, to);
        int bits = FastLanes.bitsNeeded(plain);
        buffers.getFirst().appendUnsigned(bits, numberWidth);
        FastLanes.pack(plain, bits, buffers.getFirst());
    }

    @Override
    public int chunkValues(Values values, int from, int targetBytes) {
        return FastLanes.COUNT;
    }
}
