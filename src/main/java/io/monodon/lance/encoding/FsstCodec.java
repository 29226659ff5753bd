package io.monodon.lance.encoding;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.util.Objects.requireNonNull;

import io.monodon.lance.proto.PageProto.Encoding;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/// Strings as the codes of a page's [FsstTable]. Each string decodes by itself, so a take expands only its own.
///
/// @param matcher only a codec that was trained has one, and can encode
public record FsstCodec(
        FsstTable table, VariableCodec codes, @Nullable FsstMatcher matcher) implements ChunkCodec, ValueCodec {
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
        VariableValues strings = values.as(VariableValues.class);
        int[] ends = strings.offsets().ends(from, to);
        byte[] bytes = requireNonNull(matcher).encode(text(strings, from, to), ends);
        var coded = new VariableValues(Integer.BYTES, null);
        coded.expect(ends.length);
        coded.data().append(bytes, ends[ends.length - 1]);
        coded.offsets().append(ends, ends.length);
        codes.encode(coded, 0, to - from, buffers);
    }

    @Override
    public void decodeValue(MemorySegment bytes, long offset, long length, Values out) {
        Objects.checkFromToIndex(offset, offset + length, bytes.byteSize());
        table.expand(bytes, offset, Math.toIntExact(length), out.as(VariableValues.class));
    }

    @Override
    public void encodeValue(Values values, int index, Bytes out) {
        VariableValues strings = values.as(VariableValues.class);
        int length = Math.toIntExact(strings.length(index));
        int[] halves = {length / 2, length};
        out.append(requireNonNull(matcher).encode(text(strings, index, index + 1), halves), halves[1]);
    }

    @Override
    public int chunkValues(Values values, int from, int targetBytes) {
        return codes.chunkValues(values, from, FsstTable.USUAL_RATIO * targetBytes);
    }

    /// The bytes of some strings, with the padding that the matcher needs.
    private static byte[] text(VariableValues strings, int from, int to) {
        int size = Math.toIntExact(strings.start(to) - strings.start(from));
        byte[] text = new byte[size + FsstMatcher.PADDING];
        MemorySegment.copy(strings.data().segment(), JAVA_BYTE, strings.start(from), text, 0, size);
        return text;
    }
}
