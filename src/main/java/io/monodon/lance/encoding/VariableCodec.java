package io.monodon.lance.encoding;

import io.monodon.lance.proto.PageProto.Encoding;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;

/// Strings as they are.
///
/// A chunk has one offset more than values, counted from its own start, then the bytes. A block begins with the bits of
/// an offset and the position of the bytes, from which its offsets count.
public record VariableCodec(int offsetWidth) implements ChunkCodec, ValueCodec {
    @Override
    public Encoding describe() {
        return Encoding.newBuilder()
                .setVariable(Encoding.Variable.newBuilder().setOffsets(FlatCodec.describe(8L * offsetWidth)))
                .build();
    }

    @Override
    public void decode(List<MemorySegment> buffers, int count, int from, int to, Values out) {
        decode(buffers.getFirst(), 0, 0, from, to, out);
    }

    @Override
    public void decodeBlock(MemorySegment block, int count, int from, int to, Values out) {
        // Early 2.1 writers began with one byte for the bits and then the count.
        boolean early = Unsigned.get(block, 0, 4) > 0xFF;
        long offsets = 2L * offsetWidth + (early ? 1 : 0);
        decode(block, offsets, Unsigned.get(block, offsets - offsetWidth, offsetWidth), from, to, out);
    }

    private void decode(MemorySegment bytes, long offsets, long base, int from, int to, Values out) {
        VariableValues strings = out.as(VariableValues.class);
        long first = offsets + (long) from * offsetWidth;
        long start = Unsigned.get(bytes, first, offsetWidth);
        long end = Unsigned.get(bytes, offsets + (long) to * offsetWidth, offsetWidth);
        strings.data().append(bytes, base + start, end - start);
        strings.offsets().appendLengths(bytes, first, offsetWidth, to - from);
    }

    @Override
    public void encode(Values values, int from, int to, List<Bytes> buffers) {
        encode(values, from, to, (to - from + 1L) * offsetWidth, buffers.getFirst());
        buffers.getFirst().pad(offsetWidth);
    }

    @Override
    public void encodeBlock(Values values, int from, int to, Bytes block) {
        block.appendUnsigned(8L * offsetWidth, offsetWidth);
        block.appendUnsigned((to - from + 3L) * offsetWidth, offsetWidth);
        encode(values, from, to, 0, block);
    }

    private void encode(Values values, int from, int to, long firstOffset, Bytes out) {
        VariableValues strings = values.as(VariableValues.class);
        long start = strings.start(from);
        writeOffsets(strings.offsets().ends(from, to), firstOffset, out);
        out.append(strings.data().segment(), start, strings.start(to) - start);
    }

    /// Overwrites `ends`.
    private void writeOffsets(int[] ends, long first, Bytes out) {
        out.appendUnsigned(first, offsetWidth);
        if (offsetWidth == Integer.BYTES) {
            for (int i = 0; i < ends.length; i++) {
                ends[i] += (int) first;
            }
            out.append(MemorySegment.ofArray(ends));
        } else {
            Arrays.stream(ends).forEach(end -> out.appendUnsigned(first + end, offsetWidth));
        }
    }

    @Override
    public void decodeValue(MemorySegment bytes, long offset, long length, Values out) {
        out.as(VariableValues.class).appendValue(bytes, offset, length);
    }

    @Override
    public void encodeValue(Values values, int index, Bytes out) {
        out.append(values.as(VariableValues.class).value(index));
    }
}
