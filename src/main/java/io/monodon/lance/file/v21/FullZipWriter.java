package io.monodon.lance.file.v21;

import io.monodon.lance.encoding.Bytes;
import io.monodon.lance.encoding.CompressedCodec;
import io.monodon.lance.encoding.FixedCodec;
import io.monodon.lance.encoding.FixedValues;
import io.monodon.lance.encoding.FsstCodec;
import io.monodon.lance.encoding.Unsigned;
import io.monodon.lance.encoding.ValueCodec;
import io.monodon.lance.encoding.Values;
import io.monodon.lance.encoding.VariableValues;
import io.monodon.lance.file.page.Layers;
import io.monodon.lance.file.page.Levels;
import io.monodon.lance.proto.PageProto.PageLayout;
import java.lang.foreign.MemorySegment;
import java.util.List;
import org.apache.arrow.memory.BufferAllocator;

/// Writes what [FullZipPage] reads.
final class FullZipWriter {
    private FullZipWriter() {}

    static void write(Values values, Levels levels, ValueCodec codec, BufferAllocator allocator, PageSink sink) {
        Layers layers = levels.layers();
        var layout = PageLayout.FullZip.newBuilder()
                .setRepetitionBits(Unsigned.bitsFor(layers.maxRepetition()))
                .setDefinitionBits(Unsigned.bitsFor(layers.maxDefinition()))
                .setLevelCount(levels.count())
                .setValueCount(values.count())
                .setValues(codec.describe())
                .addAllLayers(layers.kinds());
        if (codec.valueBytes() == ValueCodec.VARIES) {
            layout.setLengthBits(8
                    * (values instanceof VariableValues strings
                            ? strings.offsets().width()
                            : 4));
        } else {
            layout.setValueBits(Math.toIntExact(8 * codec.valueBytes()));
        }
        PageLayout page = PageLayout.newBuilder().setFullZip(layout).build();
        if (levels.isEmpty() && codec instanceof FixedCodec fixed && fixed.isPlain()) {
            sink.accept(page, values.count(), List.of(values.plain()));
            return;
        }
        try (var entries = new Bytes(allocator)) {
            long[] rowOffsets = zip(values, levels, codec, page.getFullZip(), entries, allocator);
            boolean rowsVary = layout.hasLengthBits() || layers.maxRepetition() > 0;
            sink.accept(
                    page,
                    rowOffsets.length - 1,
                    rowsVary ? List.of(entries.contents(), narrow(rowOffsets)) : List.of(entries.contents()));
        }
    }

    /// Returns the offset of each row and of the end.
    private static long[] zip(
            Values values,
            Levels levels,
            ValueCodec codec,
            PageLayout.FullZip layout,
            Bytes entries,
            BufferAllocator allocator) {
        int controlWidth = FullZipPage.controlWidth(layout.getRepetitionBits() + layout.getDefinitionBits());
        int lengthWidth = layout.getLengthBits() / 8;
        int present = levels.layers().presentUpTo(0);
        int rowCount = levels.rowCount();
        int[] firstEntries = new int[rowCount + 1];
        int[] firstValues = new int[rowCount + 1];
        for (int row = 1; row <= rowCount; row++) {
            firstEntries[row] = levels.rowStart(firstEntries[row - 1], 1);
            firstValues[row] = firstValues[row - 1] + levels.valueCount(firstEntries[row - 1], firstEntries[row]);
        }
        ParallelEncoding.Encoder encoder = (row, out) -> {
            int value = firstValues[row];
            for (int entry = firstEntries[row]; entry < firstEntries[row + 1]; entry++) {
                int definition = levels.definition(entry);
                if (controlWidth > 0) {
                    out.appendUnsigned(
                            (long) levels.repetition(entry) << layout.getDefinitionBits() | definition, controlWidth);
                }
                if (definition == 0 || (definition <= present && lengthWidth == 0)) {
                    codec.encodeFramed(values, value, lengthWidth, out);
                }
                value += definition <= present ? 1 : 0;
            }
        };
        boolean compresses = codec instanceof FsstCodec || codec instanceof CompressedCodec;
        entries.expect(compresses ? values.byteSize() / 2 : values.byteSize() + (long) controlWidth * levels.count());
        return ParallelEncoding.encode(rowCount, compresses ? values.byteSize() : 0, encoder, entries, allocator);
    }

    private static MemorySegment narrow(long[] offsets) {
        int width = 1;
        while (8 * width < Unsigned.bitsFor(offsets[offsets.length - 1])) {
            width *= 2;
        }
        var narrowed = new FixedValues(width, null);
        narrowed.expect(offsets.length);
        for (long offset : offsets) {
            narrowed.append(offset);
        }
        return narrowed.plain();
    }
}
