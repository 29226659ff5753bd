package io.monodon.lance.file.v21;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import com.google.protobuf.ByteString;
import io.monodon.lance.encoding.BoolValues;
import io.monodon.lance.encoding.ByteValues;
import io.monodon.lance.encoding.Bytes;
import io.monodon.lance.encoding.ChunkCodec;
import io.monodon.lance.encoding.FixedCodec;
import io.monodon.lance.encoding.FixedValues;
import io.monodon.lance.encoding.StructValues;
import io.monodon.lance.encoding.Values;
import io.monodon.lance.encoding.VariableValues;
import io.monodon.lance.file.page.FileVersion;
import io.monodon.lance.file.page.Layers;
import io.monodon.lance.file.page.Levels;
import io.monodon.lance.proto.PageProto.Encoding;
import io.monodon.lance.proto.PageProto.Layer;
import io.monodon.lance.proto.PageProto.PageLayout;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// Writes what [ConstantPage] reads.
final class ConstantPageWriter {
    private static final int LONGEST_INLINE = 32;

    private ConstantPageWriter() {}

    /// Writes the page if all its values are null, or if they are all equal and that is allowed.
    static boolean tryWrite(Values values, Levels levels, CodecChoice codecs, boolean mayHoldValue, PageSink sink) {
        var layout =
                PageLayout.Constant.newBuilder().addAllLayers(levels.layers().kinds());
        List<MemorySegment> buffers = List.of();
        if (values instanceof StructValues structs && structs.children().isEmpty()) {
            layout.clearLayers().addLayers(Layer.ITEM_OR_NULL);
        } else if (values.validity().zeroCount() == values.count()) {
            buffers = levels.layers().size() == 1 ? buffers : storeLevels(levels, codecs, layout);
        } else if (mayHoldValue && codecs.version() == FileVersion.V2_2 && levels.isEmpty() && isConstant(values)) {
            buffers = storeValue(values, layout);
        } else {
            return false;
        }
        sink.accept(PageLayout.newBuilder().setConstant(layout).build(), levels.rowCount(), buffers);
        return true;
    }

    private static boolean isConstant(Values values) {
        if (values instanceof BoolValues bools) {
            return bools.bits().runEnd(0, values.count()) == values.count();
        }
        return values instanceof ByteValues bytes
                && values.count() > 1
                && IntStream.range(1, values.count()).allMatch(index -> bytes.equal(0, index));
    }

    private static List<MemorySegment> storeValue(Values values, PageLayout.Constant.Builder layout) {
        var out = new Bytes(null);
        if (values instanceof VariableValues strings) {
            int width = strings.offsets().width();
            out.appendUnsigned(2, 4);
            out.appendUnsigned(2L * width, 4);
            out.appendUnsigned(strings.length(0), 4);
            out.appendUnsigned(0, width);
            out.appendUnsigned(strings.length(0), width);
            out.append(strings.value(0));
            return List.of(out.contents());
        }
        boolean inline = values.plainWidth() <= LONGEST_INLINE;
        if (!inline) {
            out.appendUnsigned(1, 4);
            out.appendUnsigned(values.plainWidth(), 4);
        }
        FixedCodec.of(values).encodeValue(values, 0, out);
        if (inline) {
            layout.setInlineValue(ByteString.copyFrom(out.contents().toArray(JAVA_BYTE)));
        }
        return inline ? List.of() : List.of(out.contents());
    }

    private static List<MemorySegment> storeLevels(
            Levels levels, CodecChoice codecs, PageLayout.Constant.Builder layout) {
        Layers layers = levels.layers();
        return List.of(
                store(
                        levels.repetitions(),
                        layers.maxRepetition(),
                        codecs,
                        encoding -> layout.setRepetition(encoding).setRepetitionCount(levels.count())),
                store(
                        levels.definitions(),
                        layers.maxDefinition(),
                        codecs,
                        encoding -> layout.setDefinition(encoding).setDefinitionCount(levels.count())));
    }

    private static MemorySegment store(
            short @Nullable [] levels, int maxLevel, CodecChoice codecs, Consumer<Encoding> describe) {
        if (levels == null || codecs.version() != FileVersion.V2_2) {
            return MemorySegment.ofArray(levels == null ? new short[0] : levels);
        }
        ChunkCodec codec = codecs.forLevels(levels, maxLevel, 1);
        describe.accept(codec.describe());
        var block = new Bytes(null);
        codec.encodeBlock(FixedValues.copyOf(levels), 0, levels.length, block);
        return block.contents();
    }
}
