package io.monodon.lance.encoding;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.util.Objects.requireNonNull;

import io.monodon.lance.proto.PageProto.Encoding;
import java.lang.foreign.MemorySegment;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Strings as the codes of a page's [FsstTable]. Each string decodes by itself, so a take expands only its own.
public final class FsstCodec implements ChunkCodec, ValueCodec {
    private final FsstTable table;
    private final VariableCodec codes;
    /// Only a codec that was trained can encode.
    private final @Nullable FsstMatcher matcher;

    FsstCodec(FsstTable table, VariableCodec codes, @Nullable FsstMatcher matcher) {
        this.table = table;
        this.codes = codes;
        this.matcher = matcher;
    }

    /// A codec with symbols that suit these strings, of which there is at least one.
    public static FsstCodec train(VariableValues strings) {
        FsstMatcher matcher = FsstTrainer.train(strings);
        return new FsstCodec(
                matcher.table(), new VariableCodec(strings.offsets().width()), matcher);
    }

    @Override
    public Encoding describe() {
        return Encoding.newBuilder()
                .setFsst(Encoding.Fsst.newBuilder().setSymbols(table.store()).setCodes(codes.describe()))
                .build();
    }

    @Override
    public void decode(List<MemorySegment> buffers, int count, int from, int to, Values out) {
        var coded = new VariableValues(4, null);
        coded.expect(to - from);
        codes.decode(buffers, count, from, to, coded);
        table.expand(coded, out.as(VariableValues.class));
    }

    @Override
    public void encode(Values values, int from, int to, List<Bytes> buffers) {
        codes.encode(compress(values, from, to), 0, to - from, buffers);
    }

    @Override
    public void decodeValue(MemorySegment bytes, long offset, long length, Values out) {
        table.expand(bytes.asSlice(offset, length), out.as(VariableValues.class));
    }

    @Override
    public void encodeValue(Values values, int index, Bytes out) {
        out.append(compress(values, index, index + 1).data().contents());
    }

    @Override
    public int chunkValues(Values values, int from, int targetBytes) {
        return codes.chunkValues(values, from, FsstTable.USUAL_RATIO * targetBytes);
    }

    private VariableValues compress(Values values, int from, int to) {
        VariableValues strings = values.as(VariableValues.class);
        long first = strings.start(from);
        int size = Math.toIntExact(strings.start(to) - first);
        byte[] text = new byte[size + FsstMatcher.PADDING];
        MemorySegment.copy(strings.data().segment(), JAVA_BYTE, first, text, 0, size);
        byte[] coded = new byte[Math.multiplyExact(2, size)];
        int[] ends = new int[to - from];
        int start = 0;
        int written = 0;
        for (int i = 0; i < ends.length; i++) {
            int end = (int) (strings.start(from + i + 1) - first);
            ends[i] = written = requireNonNull(matcher).encode(text, start, end, coded, written);
            start = end;
        }
        var offsets = new Offsets(4, new Bytes(null), 0);
        offsets.append(ends, ends.length);
        return new VariableValues(
                offsets, Bytes.view(MemorySegment.ofArray(coded).asSlice(0, written)));
    }
}
