package io.monodon.lance.encoding;

import static io.monodon.lance.encoding.Malformed.require;

import io.monodon.lance.proto.PageProto.Encoding;
import java.util.Optional;

/// Makes the codec that a page describes.
public final class Codecs {
    private Codecs() {}

    public static ChunkCodec forChunks(Encoding encoding) {
        return switch (encoding.getKindCase()) {
            case FLAT, FIXED_SIZE_LIST, CONSTANT -> fixed(encoding);
            case VARIABLE -> variable(encoding);
            case FSST -> {
                VariableCodec codes = variable(encoding.getFsst().getCodes());
                Optional<FsstTable> table = FsstTable.parse(encoding.getFsst().getSymbols());
                yield table.isPresent() ? new FsstCodec(table.get(), codes, null) : codes;
            }
            case INLINE_BIT_PACKING ->
                new InlineBitPackingCodec(
                        Unsigned.widthOf(encoding.getInlineBitPacking().getPlainBits()));
            case OUT_OF_LINE_BIT_PACKING -> {
                Encoding.OutOfLineBitPacking packing = encoding.getOutOfLineBitPacking();
                int bits = Malformed.bounded(flatBits(packing.getPacked()), packing.getPlainBits(), "a packed width");
                yield new OutOfLineBitPackingCodec(Unsigned.widthOf(packing.getPlainBits()), bits);
            }
            case RUN_LENGTH -> {
                require(flatBits(encoding.getRunLength().getLengths()) == 8, "run lengths are not single bytes");
                yield new RunLengthCodec(numberWidth(encoding.getRunLength().getValues()));
            }
            case BYTE_STREAM_SPLIT ->
                new ByteStreamSplitCodec(
                        numberWidth(encoding.getByteStreamSplit().getValues()));
            case COMPRESSED ->
                new CompressedCodec(
                        new Compressor(encoding.getCompressed().getMethod().getScheme(), 0),
                        forChunks(encoding.getCompressed().getInner()));
            case PACKED_STRUCT ->
                new PackedStructCodec(encoding.getPackedStruct().getChildBitsList().stream()
                        .map(bits -> new FlatCodec(bits).valueBytes())
                        .toList());
            default -> throw unknown();
        };
    }

    public static ValueCodec forValues(Encoding encoding) {
        if (encoding.hasVariablePackedStruct()) {
            return new VariablePackedStructCodec(encoding.getVariablePackedStruct().getChildrenList().stream()
                    .map(child -> new VariablePackedStructCodec.Child(
                            forValues(child.getEncoding()),
                            child.hasLengthBits() ? Unsigned.widthOf(child.getLengthBits()) : 0))
                    .toList());
        }
        if (forChunks(encoding) instanceof ValueCodec codec) {
            return codec;
        }
        throw unknown();
    }

    /// A guess at how many times larger than stored the decoded values are.
    public static int expansion(Encoding encoding) {
        return encoding.hasCompressed() ? Compressor.USUAL_RATIO : encoding.hasFsst() ? FsstTable.USUAL_RATIO : 1;
    }

    private static FixedCodec fixed(Encoding encoding) {
        if (encoding.hasConstant() && !encoding.getConstant().hasValue()) {
            return new AllNullCodec();
        }
        if (!encoding.hasFixedSizeList()) {
            return new FlatCodec(flatBits(encoding));
        }
        Encoding.FixedSizeList list = encoding.getFixedSizeList();
        int dimension = Malformed.bounded(list.getDimension(), Integer.MAX_VALUE, "the size of a list");
        return new FixedSizeListCodec(dimension, list.getNullableItems(), fixed(list.getItems()));
    }

    private static VariableCodec variable(Encoding encoding) {
        return new VariableCodec(numberWidth(encoding.getVariable().getOffsets()));
    }

    private static int numberWidth(Encoding encoding) {
        return Unsigned.widthOf(flatBits(encoding));
    }

    private static long flatBits(Encoding encoding) {
        if (!encoding.hasFlat()) {
            throw unknown();
        }
        return encoding.getFlat().getBits();
    }

    private static Malformed unknown() {
        return new Malformed("a page has an encoding that its file version does not have");
    }
}
