package io.monodon.lance.file.v21;

import static io.monodon.lance.encoding.Malformed.require;

import io.monodon.lance.encoding.Codecs;
import io.monodon.lance.encoding.FixedCodec;
import io.monodon.lance.encoding.FlatCodec;
import io.monodon.lance.encoding.Malformed;
import io.monodon.lance.encoding.Unsigned;
import io.monodon.lance.encoding.ValueCodec;
import io.monodon.lance.encoding.Values;
import io.monodon.lance.encoding.VariableCodec;
import io.monodon.lance.encoding.VariableValues;
import io.monodon.lance.file.page.Assembler;
import io.monodon.lance.file.page.Fetch;
import io.monodon.lance.file.page.Layers;
import io.monodon.lance.file.page.Levels;
import io.monodon.lance.file.page.Page;
import io.monodon.lance.file.page.PageRows;
import io.monodon.lance.file.page.PageSource;
import io.monodon.lance.proto.PageProto.Encoding;
import io.monodon.lance.proto.PageProto.PageLayout;
import io.monodon.storage.ByteRange;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/// A page whose values are all one value or all null, so that it holds little but its levels.
///
/// A value that is not inline is stored as a count of Arrow buffers, their sizes, and the buffers.
final class ConstantPage implements Page {
    /// Rows with lists are found by counting levels from the nearest of these marks.
    private static final int ROWS_PER_MARK = 256;

    private final PageSource source;
    private final PageLayout.Constant layout;
    private final Layers layers;
    private volatile @Nullable Contents contents;

    private record Contents(
            @Nullable Values value, @Nullable Levels levels, int[] marks) {}

    ConstantPage(PageSource source, PageLayout.Constant layout) {
        this.source = source;
        this.layout = layout;
        layers = new Layers(layout.getLayersList());
    }

    @Override
    public void plan(Fetch fetch, PageRows rows) {
        if (contents == null) {
            source.buffers().forEach(fetch::want);
        }
    }

    @Override
    public void read(Fetch fetch, PageRows rows, Assembler out) {
        Contents page = contents(fetch, out.values());
        Levels levels = page.levels();
        for (int range = 0; range < rows.size(); range++) {
            int count = rows.count(range);
            if (levels != null) {
                int from = entryOf(levels, page.marks(), rows.from(range));
                int to = entryOf(levels, page.marks(), rows.to(range));
                out.add(levels, from, to);
                count = levels.valueCount(from, to);
            } else if (page.value() != null) {
                out.addValid(count);
            } else {
                out.values().validity().appendRun(false, count);
            }
            if (page.value() == null) {
                out.values().appendEmpty(count);
            } else {
                out.values().gather(page.value(), new int[count]);
            }
        }
    }

    private static int entryOf(Levels levels, int[] marks, long row) {
        return levels.repetitions() == null
                ? (int) row
                : levels.rowStart(marks[(int) (row / ROWS_PER_MARK)], row % ROWS_PER_MARK);
    }

    @Override
    public long decodedBytes(Values shape) {
        long each = Math.max(
                shape.plainWidth(),
                source.buffers().size() % 2 == 1 ? source.buffer(0).length() : 0);
        if (layers.maxRepetition() == 0) {
            return each * source.rowCount();
        }
        return each * Math.max(layout.getRepetitionCount(), levelBuffer(2).length() / 2);
    }

    private Contents contents(Fetch fetch, Values shape) {
        Contents known = contents;
        if (known == null) {
            Values value = readValue(fetch, shape);
            Levels levels = readLevels(fetch);
            contents = known = new Contents(value, levels, levels == null ? new int[0] : mark(levels));
            source.retained()
                    .accept((value == null ? 0 : value.byteSize()) + (levels == null ? 0 : 4L * levels.count()));
        }
        return known;
    }

    private @Nullable Values readValue(Fetch fetch, Values shape) {
        MemorySegment bytes;
        if (layout.hasInlineValue()) {
            bytes = MemorySegment.ofArray(layout.getInlineValue().toByteArray());
        } else if (source.buffers().size() % 2 == 1) {
            bytes = lastArrowBuffer(fetch.read(source.buffer(0)), shape);
        } else {
            return null;
        }
        Values value = shape.newBuilder(null);
        ValueCodec codec = value instanceof VariableValues ? new VariableCodec(4) : FixedCodec.of(value);
        codec.decodeValue(bytes, 0, bytes.byteSize(), value);
        return value;
    }

    private static MemorySegment lastArrowBuffer(MemorySegment framed, Values shape) {
        if (shape instanceof VariableValues strings) {
            int width = strings.offsets().width();
            long start = Unsigned.get(framed, 12, width);
            long end = Unsigned.get(framed, 12 + width, width);
            return framed.asSlice(12 + Unsigned.get(framed, 4, 4) + start, end - start);
        }
        return framed.asSlice(8);
    }

    private @Nullable Levels readLevels(Fetch fetch) {
        if (source.buffers().size() < 2) {
            return null;
        }
        short[] repetitions = decode(fetch.read(levelBuffer(2)), layout.getRepetition(), layout.getRepetitionCount());
        short[] definitions = decode(fetch.read(levelBuffer(1)), layout.getDefinition(), layout.getDefinitionCount());
        int count = repetitions != null ? repetitions.length : definitions != null ? definitions.length : 0;
        require(count >= source.rowCount(), "a page has fewer levels than rows");
        require(definitions == null || definitions.length == count, "a page's two kinds of levels differ in length");
        return new Levels(layers, repetitions, definitions, count);
    }

    private ByteRange levelBuffer(int fromEnd) {
        return source.buffer(source.buffers().size() - fromEnd);
    }

    private static short @Nullable [] decode(MemorySegment block, Encoding encoding, long storedCount) {
        if (block.byteSize() == 0) {
            return null;
        }
        boolean plain = encoding.getKindCase() == Encoding.KindCase.KIND_NOT_SET;
        int count = Malformed.bounded(plain ? block.byteSize() / 2 : storedCount, 1 << 29, "a count of levels");
        return Levels.decode(plain ? new FlatCodec(16) : Codecs.forChunks(encoding), block, count, 0, count);
    }

    private int[] mark(Levels levels) {
        int[] marks = new int[(int) (source.rowCount() / ROWS_PER_MARK) + 1];
        for (int i = 1; i < marks.length; i++) {
            marks[i] = levels.rowStart(marks[i - 1], ROWS_PER_MARK);
        }
        return marks;
    }
}
