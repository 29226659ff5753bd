package io.monodon.lance.encoding;

import static io.monodon.lance.encoding.Malformed.require;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import io.monodon.lance.proto.PageProto.Encoding;
import java.lang.foreign.MemorySegment;
import java.util.List;

/// The first bytes of all numbers, then their second bytes, and so on. It saves nothing, but compresses better.
public record ByteStreamSplitCodec(int numberWidth) implements ChunkCodec {
    @Override
    public Encoding describe() {
        return Encoding.newBuilder()
                .setByteStreamSplit(
                        Encoding.ByteStreamSplit.newBuilder().setValues(FlatCodec.describe(8L * numberWidth)))
                .build();
    }

    @Override
    public void decode(List<MemorySegment> buffers, int count, int from, int to, Values out) {
        require(buffers.getFirst().byteSize() == (long) count * numberWidth, "byte streams have the wrong size");
        byte[] stream = new byte[to - from];
        byte[] plain = new byte[stream.length * numberWidth];
        for (int position = 0; position < numberWidth; position++) {
            MemorySegment.copy(buffers.getFirst(), JAVA_BYTE, (long) position * count + from, stream, 0, stream.length);
            for (int i = 0; i < stream.length; i++) {
                plain[i * numberWidth + position] = stream[i];
            }
        }
        FixedValues.of(out, numberWidth).appendPlain(MemorySegment.ofArray(plain), 0, stream.length);
    }

    @Override
    public void encode(Values values, int from, int to, List<Bytes> buffers) {
        byte[] plain = values.plain()
                .asSlice((long) from * numberWidth, values.byteSize(from, to))
                .toArray(JAVA_BYTE);
        byte[] stream = new byte[to - from];
        for (int position = 0; position < numberWidth; position++) {
            for (int i = 0; i < stream.length; i++) {
                stream[i] = plain[i * numberWidth + position];
            }
            buffers.getFirst().append(stream, stream.length);
        }
    }
}
