package io.monodon.lance.encoding;

import static io.monodon.lance.encoding.Malformed.require;

import io.monodon.lance.proto.PageProto.Encoding;
import java.lang.foreign.MemorySegment;
import java.util.List;

/// Values side by side, each of 1 bit or of whole bytes.
public record FlatCodec(long bits) implements FixedCodec {
    public FlatCodec {
        require(bits == 1 || (bits >= 0 && bits % 8 == 0 && bits < 1L << 34), "values have an impossible width");
    }

    /// Describes values of any number of bits, as other encodings do for their parts.
    static Encoding describe(long bits) {
        return Encoding.newBuilder()
                .setFlat(Encoding.Flat.newBuilder().setBits(bits))
                .build();
    }

    @Override
    public Encoding describe() {
        return describe(bits);
    }

    @Override
    public void decode(List<MemorySegment> buffers, int count, int from, int to, Values out) {
        if (bits == 1) {
            out.as(BoolValues.class).bits().append(buffers.getFirst(), from, to - from);
        } else {
            decodeGroup(buffers.getFirst(), groupBytes(from), to - from, out);
        }
    }

    @Override
    public void encode(Values values, int from, int to, List<Bytes> buffers) {
        encodeGroup(values, from, to, buffers.getFirst());
    }

    @Override
    public int numberWidth() {
        return Unsigned.widthOf(bits);
    }

    @Override
    public boolean isPlain() {
        return bits > 1;
    }

    @Override
    public long groupBytes(long count) {
        return Math.ceilDiv(Math.multiplyExact(count, bits), 8);
    }

    @Override
    public void decodeGroup(MemorySegment bytes, long offset, int count, Values out) {
        if (out instanceof BoolValues bools) {
            // Upstream gives a lone boolean a byte of its own.
            require(bits == 1 || (bits == 8 && count == 1), "booleans have more than one bit");
            bools.bits().append(bytes, 8 * offset, count);
        } else {
            require(8 * out.plainWidth() == bits, "values are not as wide as their type");
            out.appendPlain(bytes, offset, count);
        }
    }

    @Override
    public void encodeGroup(Values values, int from, int to, Bytes out) {
        if (values instanceof BoolValues bools) {
            bools.bits().writeTo(out, from, to);
        } else {
            out.append(values.plain(), groupBytes(from), groupBytes(to - from));
        }
    }
}
