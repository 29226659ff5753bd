package io.monodon.lance.file.v21;

import static io.monodon.lance.encoding.Malformed.require;

import io.monodon.arrow.Fields;
import io.monodon.lance.encoding.ChunkCodec;
import io.monodon.lance.encoding.Codecs;
import io.monodon.lance.encoding.FixedCodec;
import io.monodon.lance.encoding.FixedValues;
import io.monodon.lance.encoding.Malformed;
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
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// A page of small values, in [Chunk]s of a few kilobytes that are each encoded by themselves.
final class MiniBlockPage implements Page {
    /// With a range for every so many values, one decoding of a chunk beats one for each range.
    private static final int DENSE_GAP = 16;

    private final PageSource source;
    private final PageLayout.MiniBlock layout;
    private final Layers layers;
    private final ChunkCodec codec;
    private final @Nullable ChunkCodec repetitionCodec;
    private final @Nullable ChunkCodec definitionCodec;
    private volatile @Nullable ChunkTable table;
    private volatile @Nullable Values dictionary;

    MiniBlockPage(PageSource source, PageLayout.MiniBlock layout) {
        this.source = source;
        this.layout = layout;
        layers = new Layers(layout.getLayersList());
        codec = Codecs.forChunks(layout.getValues());
        repetitionCodec = layout.hasRepetition() ? Codecs.forChunks(layout.getRepetition()) : null;
        definitionCodec = layout.hasDefinition() ? Codecs.forChunks(layout.getDefinition()) : null;
        require(layout.hasRepetition() == (layers.maxRepetition() > 0), "a page's levels do not match its layers");
        Malformed.bounded(layout.getValueBuffers(), Fields.MAX_DEPTH, "the number of buffers in a chunk");
    }

    @Override
    public void plan(Fetch fetch, PageRows rows) {
        if (layout.hasDictionary() && dictionary == null) {
            fetch.want(source.buffer(2));
        }
        if (table == null) {
            boolean ready =
                    !layout.hasRepetition() || fetch.want(source.buffers().getLast());
            if (rows.size() == 1 && rows.count(0) == source.rowCount()) {
                fetch.want(source.buffer(1));
            }
            if (!fetch.want(source.buffer(0)) || !ready) {
                return;
            }
        }
        ChunkTable chunks = table(fetch);
        for (int range = 0; range < rows.size(); range++) {
            fetch.want(chunks.range(chunks.chunkBeginning(rows.from(range)), chunks.chunkEnding(rows.to(range) - 1)));
        }
    }

    @Override
    public void read(Fetch fetch, PageRows rows, Assembler out) {
        ChunkTable chunks = table(fetch);
        Values entries = layout.hasDictionary() ? dictionary(fetch, out.values()) : null;
        int chunk = -1;
        for (int first = 0; first < rows.size(); ) {
            if (rows.from(first) >= chunks.rowsBegun(chunk + 1)) {
                chunk = chunks.chunkBeginning(rows.from(first));
            } else {
                chunk++;
            }
            int end = first + 1;
            while (end < rows.size() && rows.from(end) < chunks.rowsBegun(chunk + 1)) {
                end++;
            }
            int[] bounds = new int[2 * (end - first)];
            for (int range = first; range < end; range++) {
                bounds[2 * (range - first)] = (int) rows.from(range) - chunks.rowsBegun(chunk);
                bounds[2 * (range - first) + 1] = (int) rows.to(range) - chunks.rowsBegun(chunk);
            }
            var reader = new ChunkReader(
                    Chunk.parse(fetch.read(chunks.range(chunk, chunk)), layout),
                    chunks.valueCount(chunk),
                    entries,
                    out);
            reader.read(bounds);
            first = rows.to(end - 1) > chunks.rowsEnded(chunk + 1) ? end - 1 : end;
        }
    }

    private final class ChunkReader {
        private final Chunk chunk;
        private final int valueCount;
        private final @Nullable Values entries;
        private final Assembler out;

        ChunkReader(Chunk chunk, int valueCount, @Nullable Values entries, Assembler out) {
            this.chunk = chunk;
            this.valueCount = valueCount;
            this.entries = entries;
            this.out = out;
        }

        /// Reads ranges, given as pairs of rows counted from the first that begins here. They may pass either end.
        void read(int[] bounds) {
            if (repetitionCodec != null) {
                addNestedLevels(repetitionCodec, bounds);
            } else {
                bounds[0] = Math.max(bounds[0], 0);
                bounds[bounds.length - 1] = Math.min(bounds[bounds.length - 1], valueCount);
                addFlatLevels(bounds);
            }
            int from = bounds[0];
            int to = bounds[bounds.length - 1];
            require(to <= valueCount, "a chunk has fewer values than its levels say");
            if (bounds.length > 2 && (!codec.seeks() || bounds.length / 2 * DENSE_GAP > to - from)) {
                pick(decode(from, to), positions(bounds));
                return;
            }
            for (int i = 0; i < bounds.length; i += 2) {
                if (entries == null) {
                    codec.decode(chunk.values(), valueCount, bounds[i], bounds[i + 1], out.values());
                } else {
                    out.values()
                            .gather(
                                    entries,
                                    decode(bounds[i], bounds[i + 1])
                                            .as(FixedValues.class)
                                            .toIndices());
                }
            }
        }

        private void addFlatLevels(int[] bounds) {
            int count = valueCount(bounds);
            short[] definitions = definitionCodec == null ? null : definitions(bounds[0], bounds[bounds.length - 1]);
            if (definitions == null) {
                out.addValid(count);
                return;
            }
            if (bounds.length > 2) {
                int[] positions = positions(bounds);
                for (int i = 0; i < count; i++) {
                    definitions[i] = definitions[positions[i]];
                }
            }
            out.add(new Levels(layers, null, definitions, count), 0, count);
        }

        /// Also turns the bounds from rows into values.
        private void addNestedLevels(ChunkCodec repetitions, int[] bounds) {
            int count = chunk.levelCount();
            var levels = new Levels(
                    layers,
                    Levels.decode(repetitions, chunk.repetitions(), count, 0, count),
                    definitions(0, count),
                    count);
            int row = 0;
            int entry = 0;
            int value = 0;
            for (int i = 0; i < bounds.length; i++) {
                int next = bounds[i] < 0 ? 0 : levels.rowStart(entry, bounds[i] - row);
                if (i % 2 == 1) {
                    out.add(levels, entry, next);
                }
                row = Math.max(bounds[i], 0);
                value += levels.valueCount(entry, next);
                entry = next;
                bounds[i] = value;
            }
        }

        private short @Nullable [] definitions(int from, int to) {
            require(to <= chunk.levelCount(), "a chunk has fewer levels than values");
            return definitionCodec == null
                    ? null
                    : Levels.decode(definitionCodec, chunk.definitions(), chunk.levelCount(), from, to);
        }

        /// Values, or their indices in the dictionary.
        private Values decode(int from, int to) {
            Values decoded =
                    entries == null ? out.values().newBuilder(null) : new FixedValues(codec.numberWidth(), null);
            decoded.expect(Math.min(to - from, ChunkCodec.MAX_VALUES));
            codec.decode(chunk.values(), valueCount, from, to, decoded);
            return decoded;
        }

        private void pick(Values decoded, int[] positions) {
            if (entries != null) {
                int[] indices = decoded.as(FixedValues.class).toIndices();
                Arrays.setAll(positions, i -> indices[positions[i]]);
            }
            out.values().gather(entries == null ? decoded : entries, positions);
        }
    }

    private static int valueCount(int[] bounds) {
        int count = 0;
        for (int i = 0; i < bounds.length; i += 2) {
            count += bounds[i + 1] - bounds[i];
        }
        return count;
    }

    /// Every position within some ranges, counted from the first.
    private static int[] positions(int[] bounds) {
        int[] positions = new int[valueCount(bounds)];
        int next = 0;
        for (int i = 0; i < bounds.length; i += 2) {
            for (int position = bounds[i]; position < bounds[i + 1]; position++) {
                positions[next++] = position - bounds[0];
            }
        }
        return positions;
    }

    @Override
    public boolean inPlace(Fetch fetch, PageRows rows, long width, List<PlainRows> runs) {
        if (layout.hasDefinition()
                || layout.hasRepetition()
                || layout.hasDictionary()
                || !(codec instanceof FixedCodec fixed && fixed.isPlain() && fixed.valueBytes() == width)) {
            return false;
        }
        ChunkTable chunks = table(fetch);
        long row = rows.from(0);
        for (int chunk = chunks.chunkBeginning(row); row < rows.to(0); chunk++) {
            long count = Math.min(rows.to(0), chunks.rowsEnded(chunk + 1)) - row;
            MemorySegment values = Chunk.parse(fetch.read(chunks.range(chunk, chunk)), layout)
                    .values()
                    .getFirst()
                    .asSlice((row - chunks.rowsBegun(chunk)) * width, count * width);
            runs.add(new PlainRows(rows.pageStart() + row, (int) count, values, width));
            row += count;
        }
        return true;
    }

    @Override
    public long decodedBytes(Values shape) {
        long each = shape.plainWidth();
        if (each < 0 && layout.hasDictionary()) {
            long entryBytes = source.buffer(2).length() * Codecs.expansion(layout.getDictionary());
            each = entryBytes / Math.max(1, layout.getDictionarySize());
        }
        return each >= 0 ? each * layout.getValueCount() : source.storedBytes() * Codecs.expansion(layout.getValues());
    }

    private ChunkTable table(Fetch fetch) {
        ChunkTable known = table;
        if (known == null) {
            table = known = new ChunkTable(source, layout, fetch);
            source.retained().accept(known.retainedBytes());
        }
        return known;
    }

    private Values dictionary(Fetch fetch, Values shape) {
        Values known = dictionary;
        if (known == null) {
            int size = Malformed.bounded(layout.getDictionarySize(), Integer.MAX_VALUE, "the size of a dictionary");
            known = shape.newBuilder(null);
            Codecs.forChunks(layout.getDictionary()).decodeBlock(fetch.read(source.buffer(2)), size, 0, size, known);
            dictionary = known;
            source.retained().accept(known.byteSize());
        }
        return known;
    }
}
