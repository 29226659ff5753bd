package io.monodon.lance.encoding;

import io.monodon.lance.proto.PageProto.Encoding;
import java.lang.foreign.MemorySegment;
import java.util.List;

/// No bytes at all, for the items of fixed-size lists when every one of them is null.
record AllNullCodec() implements FixedCodec {
    @Override
    public Encoding describe() {
        return Encoding.newBuilder()
                .setConstant(Encoding.Constant.getDefaultInstance())
                .build();
    }

    @Override
    public int bufferCount() {
        return 0;
    }

    @Override
    public void decode(List<MemorySegment> buffers, int count, int from, int to, Values out) {
        decodeGroup(MemorySegment.NULL, 0, to - from, out);
    }

    @Override
    public void encode(Values values, int from, int to, List<Bytes> buffers) {}

    @Override
    public boolean isPlain() {
        return false;
    }

    @Override
    public long groupBytes(long count) {
        return 0;
    }

    @Override
    public void decodeGroup(MemorySegment bytes, long offset, int count, Values out) {
        out.appendEmpty(count);
        out.validity().appendRun(false, out.count() - out.validity().length());
    }

    @Override
    public void encodeGroup(Values values, int from, int to, Bytes out) {}
}
