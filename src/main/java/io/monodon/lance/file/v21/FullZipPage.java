package io.monodon.lance.file.v21;

import static io.monodon.lance.encoding.Malformed.require;

import io.monodon.lance.encoding.Codecs;
import io.monodon.lance.encoding.FixedCodec;
import io.monodon.lance.encoding.Malformed;
import io.monodon.lance.encoding.Unsigned;
import io.monodon.lance.encoding.ValueCodec;
import io.monodon.lance.encoding.Values;
import io.monodon.lance.file.page.Assembler;
import io.monodon.lance.file.page.Fetch;
import io.monodon.lance.file.page.Layers;
import io.monodon.lance.file.page.Levels;
import io.monodon.lance.file.page.Page;
import io.monodon.lance.file.page.PageRows;
import io.monodon.lance.file.page.PageSource;
import io.monodon.lance.file.page.PlainRows;
import io.monodon.lance.proto.PageProto.PageLayout;
import io.monodon.storage.ByteRange;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;

/// A page of large values, each of which can be read by itself.
///
/// Each entry is a control word with its repetition level above its definition level, if the page has levels, and then
/// its value. A null of a fixed width keeps its bytes; any other null has none. Unless all rows have one size, a
/// second buffer holds the offset of each row and of the end.
final class FullZipPage implements Page {
    private final PageSource source;
    private final PageLayout.FullZip layout;
    private final Layers layers;
    private final ValueCodec codec;
    private final int controlWidth;
    private final int lengthWidth;
    /// 0 when there are no row offsets.
    private final int offsetWidth;

    FullZipPage(PageSource source, PageLayout.FullZip layout) {
        this.source = source;
        this.layout = layout;
        layers = new Layers(layout.getLayersList());
        codec = Codecs.forValues(layout.getValues());
        controlWidth = controlWidth(Malformed.bounded(layout.getRepetitionBits(), 15, "the bits of a level")
                + Malformed.bounded(layout.getDefinitionBits(), 15, "the bits of a level"));
        boolean varies = codec.valueBytes() == ValueCodec.VARIES;
        lengthWidth = varies ? Unsigned.widthOf(layout.getLengthBits()) : 0;
        require(
                (layout.getRepetitionBits() > 0) == (layers.maxRepetition() > 0),
                "a page's levels do not match its layers");
        offsetWidth = varies || layers.maxRepetition() > 0
                ? Unsigned.widthOf(8 * (source.buffer(1).length() / Math.addExact(source.rowCount(), 1)))
                : 0;
    }

    static int controlWidth(int bits) {
        return bits <= 16 ? Math.ceilDiv(bits, 8) : 4;
    }

    @Override
    public void plan(Fetch fetch, PageRows rows) {
        for (int range = 0; range < rows.size(); range++) {
            if (!needsOffsets(rows, range) || fetch.want(offsets(rows, range))) {
                fetch.want(entries(fetch, rows, range));
            }
        }
    }

    @Override
    public void read(Fetch fetch, PageRows rows, Assembler out) {
        long width = out.values().plainWidth();
        if (isPlain(width) && source.file().isMapped()) {
            MemorySegment page = fetch.read(source.buffer(0));
            int count = 0;
            for (int range = 0; range < rows.size(); range++) {
                out.values().appendPlain(page, rows.from(range) * width, rows.count(range));
                count += rows.count(range);
            }
            out.addValid(count);
            return;
        }
        for (int range = 0; range < rows.size(); range++) {
            MemorySegment entries = fetch.read(entries(fetch, rows, range));
            int count = rows.count(range);
            if (controlWidth > 0) {
                unzip(entries, count, out);
                continue;
            }
            out.addValid(count);
            if (isPlain(width)) {
                out.values().appendPlain(entries, 0, count);
            } else {
                long offset = 0;
                for (int row = 0; row < count; row++) {
                    offset = codec.decodeFramed(entries, offset, lengthWidth, out.values());
                }
            }
        }
    }

    private void unzip(MemorySegment entries, int rowCount, Assembler out) {
        short[] repetitions = new short[(int) Math.min(rowCount, entries.byteSize())];
        short[] definitions = new short[repetitions.length];
        int shift = layout.getDefinitionBits();
        int present = layers.presentUpTo(0);
        int count = 0;
        for (long offset = 0; offset < entries.byteSize(); count++) {
            if (count == repetitions.length) {
                repetitions = Arrays.copyOf(repetitions, 2 * count);
                definitions = Arrays.copyOf(definitions, 2 * count);
            }
            long control = Unsigned.get(entries, offset, controlWidth);
            offset += controlWidth;
            int definition = (int) control & ((1 << shift) - 1);
            repetitions[count] = (short) (control >>> shift);
            definitions[count] = (short) definition;
            if (definition == 0 || (definition <= present && lengthWidth == 0)) {
                offset = codec.decodeFramed(entries, offset, lengthWidth, out.values());
            } else if (definition <= present) {
                out.values().appendEmpty(1);
            }
        }
        out.add(new Levels(layers, repetitions, definitions, count), 0, count);
    }

    @Override
    public boolean inPlace(Fetch fetch, PageRows rows, long width, List<PlainRows> runs) {
        if (!isPlain(width)) {
            return false;
        }
        MemorySegment values = fetch.read(entries(fetch, rows, 0));
        return runs.add(new PlainRows(rows.pageStart() + rows.from(0), rows.count(0), values, width));
    }

    @Override
    public long decodedBytes(Values shape) {
        return source.storedBytes() * Codecs.expansion(layout.getValues());
    }

    private boolean isPlain(long width) {
        return controlWidth == 0 && codec instanceof FixedCodec fixed && fixed.isPlain() && fixed.valueBytes() == width;
    }

    private boolean needsOffsets(PageRows rows, int range) {
        return offsetWidth > 0 && rows.count(range) < source.rowCount();
    }

    private ByteRange offsets(PageRows rows, int range) {
        return Fetch.within(source.buffer(1), rows.from(range) * offsetWidth, (rows.to(range) + 1) * offsetWidth);
    }

    private ByteRange entries(Fetch fetch, PageRows rows, int range) {
        if (needsOffsets(rows, range)) {
            MemorySegment offsets = fetch.read(offsets(rows, range));
            long end = Unsigned.get(offsets, offsets.byteSize() - offsetWidth, offsetWidth);
            return Fetch.within(source.buffer(0), Unsigned.get(offsets, 0, offsetWidth), end);
        }
        long stride = controlWidth + codec.valueBytes();
        return offsetWidth > 0
                ? source.buffer(0)
                : Fetch.within(source.buffer(0), rows.from(range) * stride, rows.to(range) * stride);
    }
}
