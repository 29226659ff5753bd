package io.monodon.lance.file.v21;

import io.monodon.lance.encoding.Bytes;
import io.monodon.lance.encoding.ChunkCodec;
import io.monodon.lance.encoding.FixedValues;
import io.monodon.lance.encoding.Values;
import io.monodon.lance.file.page.FileVersion;
import io.monodon.lance.file.page.Levels;
import io.monodon.lance.proto.PageProto.PageLayout;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.arrow.memory.BufferAllocator;
import org.jspecify.annotations.Nullable;

/// Writes what [MiniBlockPage] reads.
record MiniBlockWriter(CodecChoice codecs, BufferAllocator allocator, PageSink sink) {
    /// A take decodes all the levels of a chunk with lists, so such a chunk holds few unless its lists are mostly
    /// empty.
    private static final int NESTED_VALUES = 1024;

    private static final int NESTED_LEVELS = 16 << 10;

    record DictionaryBlock(ChunkCodec codec, int size, MemorySegment bytes) {}

    /// The values and entries of one chunk.
    private record Span(int from, int to, int firstEntry, int endEntry) {}

    /// The levels of one kind.
    private record LevelSource(ChunkCodec codec, FixedValues levels) {}

    /// Writes the page, unless one of its chunks would be too large.
    boolean tryWrite(Values values, Levels levels, ChunkCodec codec, @Nullable DictionaryBlock dictionary) {
        List<Span> spans = split(values, levels, codec);
        var layout = PageLayout.MiniBlock.newBuilder()
                .setValues(codec.describe())
                .setValueBuffers(codec.bufferCount())
                .setValueCount(values.count())
                .addAllLayers(levels.layers().kinds())
                .setWideSizes(codecs.version() == FileVersion.V2_2);
        var sources = new ArrayList<LevelSource>();
        if (levels.repetitions() != null) {
            sources.add(levelSource(levels.repetitions(), levels.layers().maxRepetition(), spans.size()));
            layout.setRepetition(sources.getLast().codec().describe()).setRowIndexDepth(1);
        }
        if (levels.definitions() != null) {
            sources.add(levelSource(levels.definitions(), levels.layers().maxDefinition(), spans.size()));
            layout.setDefinition(sources.getLast().codec().describe());
        }
        var table = new Bytes(null);
        try (var chunks = new Bytes(allocator)) {
            if (!encode(values, codec, sources, spans, table, chunks)) {
                return false;
            }
            var buffers = new ArrayList<>(List.of(table.contents(), chunks.contents()));
            if (dictionary != null) {
                layout.setDictionary(dictionary.codec().describe()).setDictionarySize(dictionary.size());
                buffers.add(dictionary.bytes());
            }
            if (levels.repetitions() != null) {
                buffers.add(rowIndex(levels, spans));
            }
            sink.accept(PageLayout.newBuilder().setMiniBlock(layout).build(), levels.rowCount(), buffers);
            return true;
        }
    }

    private LevelSource levelSource(short[] levels, int maxLevel, int chunkCount) {
        return new LevelSource(codecs.forLevels(levels, maxLevel, chunkCount), FixedValues.copyOf(levels));
    }

    private List<Span> split(Values values, Levels levels, ChunkCodec codec) {
        int chunkBytes = codecs.hints().chunkBytes(codecs.version());
        boolean nested = levels.repetitions() != null;
        var spans = new ArrayList<Span>();
        for (int from = 0, entry = 0; from < values.count(); ) {
            int count =
                    Math.min(codec.chunkValues(values, from, chunkBytes), nested ? NESTED_VALUES : Integer.MAX_VALUE);
            Span span = span(levels, from, entry, count, values.count());
            for (; count > 2 && span.endEntry() - entry > NESTED_LEVELS; count /= 2) {
                span = span(levels, from, entry, count / 2, values.count());
            }
            spans.add(span);
            from = span.to();
            entry = span.endEntry();
        }
        return spans;
    }

    /// A chunk ends with its last value, except that the last chunk takes all remaining entries.
    private static Span span(Levels levels, int from, int firstEntry, int count, int valueCount) {
        if (count >= valueCount - from) {
            return new Span(from, valueCount, firstEntry, levels.count());
        }
        int end = firstEntry;
        for (int missing = count; missing > 0; ) {
            end += missing;
            missing -= levels.valueCount(end - missing, end);
        }
        return new Span(from, from + count, firstEntry, end);
    }

    private boolean encode(
            Values values, ChunkCodec codec, List<LevelSource> sources, List<Span> spans, Bytes table, Bytes chunks) {
        boolean wide = codecs.version() == FileVersion.V2_2;
        var fits = new AtomicBoolean(true);
        ParallelEncoding.Encoder encoder = (chunk, out) -> {
            Span span = spans.get(chunk);
            List<Bytes> levelBuffers = Bytes.onHeap(sources.size());
            for (int i = 0; i < sources.size(); i++) {
                LevelSource source = sources.get(i);
                source.codec().encodeBlock(source.levels(), span.firstEntry(), span.endEntry(), levelBuffers.get(i));
            }
            List<Bytes> valueBuffers = Bytes.onHeap(codec.bufferCount());
            codec.encode(values, span.from(), span.to(), valueBuffers);
            int levelCount = sources.isEmpty() ? 0 : span.endEntry() - span.firstEntry();
            if (!Chunk.write(levelCount, levelBuffers, valueBuffers, wide, out)) {
                fits.set(false);
            }
        };
        chunks.expect(values.byteSize() / 2);
        long[] offsets = ParallelEncoding.encode(spans.size(), values.byteSize(), encoder, chunks, allocator);
        for (int chunk = 0; chunk < spans.size(); chunk++) {
            Span span = spans.get(chunk);
            int logarithm = span.to() == values.count() ? 0 : Integer.numberOfTrailingZeros(span.to() - span.from());
            long units = (offsets[chunk + 1] - offsets[chunk]) / Chunk.ALIGNMENT;
            table.appendUnsigned((units - 1) << 4 | logarithm, wide ? 4 : 2);
        }
        return fits.get();
    }

    private static MemorySegment rowIndex(Levels levels, List<Span> spans) {
        int beginsRow = levels.layers().maxRepetition();
        long[] index = new long[2 * spans.size()];
        for (int chunk = 0; chunk < spans.size(); chunk++) {
            Span span = spans.get(chunk);
            // A row ends with the entry before the one that begins the next.
            int last = Math.min(span.endEntry(), levels.count() - 1);
            index[2 * chunk] = levels.rowCount(span.firstEntry() + 1, last + 1) + (last < span.endEntry() ? 1L : 0);
            int lastRow = span.endEntry();
            while (lastRow > span.firstEntry() && lastRow < levels.count() && levels.repetition(lastRow) != beginsRow) {
                lastRow--;
            }
            index[2 * chunk + 1] = (long) span.endEntry() - lastRow;
        }
        return MemorySegment.ofArray(index);
    }
}
