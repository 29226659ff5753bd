package io.monodon.lance.encoding;

import static io.monodon.lance.encoding.Malformed.require;

import io.monodon.lance.proto.PageProto.Encoding;
import java.lang.foreign.MemorySegment;
import java.util.List;

/// A struct as its children one after another, each in its own encoding and after its length if that varies.
public record VariablePackedStructCodec(List<Child> children) implements ValueCodec {
    public record Child(ValueCodec codec, int lengthWidth) {}

    @Override
    public Encoding describe() {
        var packed = Encoding.VariablePackedStruct.newBuilder();
        for (Child child : children) {
            var stored = packed.addChildrenBuilder().setEncoding(child.codec().describe());
            if (child.codec().valueBytes() == VARIES) {
                stored.setLengthBits(8L * child.lengthWidth());
            } else {
                stored.setValueBits(8 * child.codec().valueBytes());
            }
        }
        return Encoding.newBuilder().setVariablePackedStruct(packed).build();
    }

    @Override
    public void decodeValue(MemorySegment bytes, long offset, long length, Values out) {
        List<Values> targets = StructValues.childrenOf(out, children.size());
        long at = offset;
        for (int i = 0; i < children.size(); i++) {
            Child child = children.get(i);
            at = child.codec().decodeFramed(bytes, at, child.lengthWidth(), targets.get(i));
            targets.get(i).fillValidity();
        }
        require(at == offset + length, "a packed struct is not as long as its children");
    }

    @Override
    public void encodeValue(Values values, int index, Bytes out) {
        List<Values> sources = StructValues.childrenOf(values, children.size());
        for (int i = 0; i < children.size(); i++) {
            Child child = children.get(i);
            child.codec().encodeFramed(sources.get(i), index, child.lengthWidth(), out);
        }
    }
}
