package io.monodon.lance.encoding;

import io.monodon.lance.proto.PageProto.Encoding;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;

/// General compression over another encoding: of a chunk's first buffer, of a whole block, or of each string.
public record CompressedCodec(Compressor compressor, ChunkCodec inner) implements ChunkCodec, ValueCodec {
    @Override
    public Encoding describe() {
        return Encoding.newBuilder()
                .setCompressed(Encoding.Compressed.newBuilder()
                        .setMethod(Encoding.Compressed.Method.newBuilder().setScheme(compressor.scheme()))
                        .setInner(inner.describe()))
                .build();
    }

    @Override
    public void decode(List<MemorySegment> buffers, int count, int from, int to, Values out) {
        var expanded = new ArrayList<>(buffers);
        expanded.set(0, compressor.decompress(buffers.getFirst()));
        inner.decode(expanded, count, from, to, out);
    }

    @Override
    public void encode(Values values, int from, int to, List<Bytes> buffers) {
        var plain = new ArrayList<>(buffers);
        plain.set(0, new Bytes(null));
        inner.encode(values, from, to, plain);
        compressor.compress(plain.getFirst().contents(), buffers.getFirst());
    }

    @Override
    public void decodeBlock(MemorySegment block, int count, int from, int to, Values out) {
        inner.decodeBlock(compressor.decompress(block), count, from, to, out);
    }

    @Override
    public void encodeBlock(Values values, int from, int to, Bytes block) {
        var plain = new Bytes(null);
        inner.encodeBlock(values, from, to, plain);
        compressor.compress(plain.contents(), block);
    }

    @Override
    public void decodeValue(MemorySegment bytes, long offset, long length, Values out) {
        out.as(VariableValues.class).appendValue(compressor.decompress(bytes.asSlice(offset, length)));
    }

    @Override
    public void encodeValue(Values values, int index, Bytes out) {
        compressor.compress(values.as(VariableValues.class).value(index), out);
    }

    @Override
    public int bufferCount() {
        return inner.bufferCount();
    }

    @Override
    public boolean seeks() {
        return false;
    }

    @Override
    public int numberWidth() {
        return inner.numberWidth();
    }

    @Override
    public int chunkValues(Values values, int from, int targetBytes) {
        return inner.chunkValues(values, from, targetBytes);
    }
}
