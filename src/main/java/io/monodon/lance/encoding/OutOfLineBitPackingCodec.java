package io.monodon.lance.encoding;

import static io.monodon.lance.encoding.Malformed.require;

import io.monodon.lance.proto.PageProto.Encoding;
import java.lang.foreign.MemorySegment;
import java.util.List;

/// Any count of numbers, all packed into the same `bits`, in groups of 1024. A last, smaller group is either padded or
/// left plain, and only the size of the buffer says which.
public record OutOfLineBitPackingCodec(int numberWidth, int bits) implements ChunkCodec {
    /// Zeros take no bytes, so the size of their buffer cannot vouch for their count.
    private static final int MAX_ZEROS = 1 << 20;

    @Override
    public Encoding describe() {
        return Encoding.newBuilder()
                .setOutOfLineBitPacking(Encoding.OutOfLineBitPacking.newBuilder()
                        .setPlainBits(8L * numberWidth)
                        .setPacked(FlatCodec.describe(bits)))
                .build();
    }

    @Override
    public void decode(List<MemorySegment> buffers, int count, int from, int to, Values out) {
        require(bits > 0 || count <= MAX_ZEROS, "too many values are packed into no bits");
        MemorySegment buffer = buffers.getFirst();
        FixedValues numbers = FixedValues.of(out, numberWidth);
        for (int first = from & -FastLanes.COUNT; first < to; first += FastLanes.COUNT) {
            long offset = (long) (first / FastLanes.COUNT) * FastLanes.packedBytes(bits);
            int start = Math.max(from - first, 0);
            int end = Math.min(to - first, FastLanes.COUNT);
            if (count - first < FastLanes.COUNT && buffer.byteSize() == offset + numbers.start(count - first)) {
                numbers.appendPlain(buffer, offset + numbers.start(start), end - start);
            } else {
                FastLanes.unpack(buffer, offset, bits, start, end, numbers);
            }
        }
    }

    @Override
    public void encode(Values values, int from, int to, List<Bytes> buffers) {
        FixedValues numbers = FixedValues.of(values, numberWidth);
        for (int first = from; first < to; first += FastLanes.COUNT) {
            int count = Math.min(FastLanes.COUNT, to - first);
            if (count < FastLanes.COUNT && numbers.start(count) <= FastLanes.packedBytes(bits)) {
                buffers.getFirst().append(numbers.plain(), numbers.start(first), numbers.start(count));
            } else {
                FastLanes.pack(FastLanes.load(numbers, first, first + count), bits, buffers.getFirst());
            }
        }
    }
}
