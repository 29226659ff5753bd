package io.monodon.lance.file.v21;

import static io.monodon.lance.encoding.Malformed.require;

import io.monodon.lance.encoding.Malformed;
import io.monodon.lance.encoding.Unsigned;
import io.monodon.lance.file.page.Fetch;
import io.monodon.lance.file.page.PageSource;
import io.monodon.lance.proto.PageProto.PageLayout;
import io.monodon.storage.ByteRange;
import java.lang.foreign.MemorySegment;

/// Where the chunks of a mini-block page lie, and which rows they hold.
///
/// The stored table has one word a chunk: the base-2 logarithm of its values in the low 4 bits, and its size in units
/// of 8 bytes, less one, above. The last chunk holds the remaining values. With lists, a row can span chunks, and an
/// index gives each chunk's count of rows that end in it and of entries left over after them.
final class ChunkTable {
    private static final int MAX_CHUNK_VALUES = 1 << 20;

    private final ByteRange data;
    /// Each has one more element than there are chunks.
    private final long[] offsets;

    private final int[] valuesBefore;
    private final int[] rowsEnded;
    private final int[] rowsBegun;

    ChunkTable(PageSource source, PageLayout.MiniBlock layout, Fetch fetch) {
        data = source.buffer(1);
        MemorySegment words = fetch.read(source.buffer(0));
        int wordBytes = layout.getWideSizes() ? 4 : 2;
        int count = Malformed.bounded(words.byteSize() / wordBytes, data.length() / 8, "the number of chunks");
        require(count > 0, "a page has no chunks");
        offsets = new long[count + 1];
        valuesBefore = new int[count + 1];
        for (int chunk = 0; chunk < count; chunk++) {
            long word = Unsigned.get(words, (long) chunk * wordBytes, wordBytes);
            offsets[chunk + 1] = offsets[chunk] + 8 * ((word >>> 4) + 1);
            valuesBefore[chunk + 1] = Math.addExact(valuesBefore[chunk], 1 << (word & 15));
        }
        int last = Malformed.bounded(layout.getValueCount() - valuesBefore[count - 1], MAX_CHUNK_VALUES, "a chunk");
        valuesBefore[count] = Math.addExact(valuesBefore[count - 1], last);
        boolean lists = layout.hasRepetition();
        rowsEnded = lists ? new int[count + 1] : valuesBefore;
        rowsBegun = lists ? new int[count + 1] : valuesBefore;
        if (lists) {
            readRowIndex(fetch.read(source.buffers().getLast()), 8 * (layout.getRowIndexDepth() + 1L));
        }
        require(
                rowsEnded[count] == source.rowCount() && rowsBegun[count] == source.rowCount(),
                "the chunks of a page do not add up to its rows");
    }

    private void readRowIndex(MemorySegment index, long stride) {
        for (int chunk = 0; chunk < count(); chunk++) {
            int ended = Malformed.bounded(Unsigned.get(index, chunk * stride, 8), 1 << 16, "a chunk's row count");
            boolean unfinished = Unsigned.get(index, chunk * stride + 8, 8) != 0;
            rowsEnded[chunk + 1] = Math.addExact(rowsEnded[chunk], ended);
            rowsBegun[chunk + 1] = Math.addExact(rowsEnded[chunk + 1], unfinished ? 1 : 0);
            require(rowsBegun[chunk + 1] >= rowsBegun[chunk], "a row of a page never ends");
        }
    }

    int count() {
        return offsets.length - 1;
    }

    long retainedBytes() {
        return 20L * offsets.length;
    }

    /// The bytes of the chunks from `first` to `last`, inclusive.
    ByteRange range(int first, int last) {
        return Fetch.within(data, offsets[first], offsets[last + 1]);
    }

    int valueCount(int chunk) {
        return valuesBefore[chunk + 1] - valuesBefore[chunk];
    }

    /// The rows that have begun before a chunk.
    int rowsBegun(int chunk) {
        return rowsBegun[chunk];
    }

    /// The rows that have ended before a chunk.
    int rowsEnded(int chunk) {
        return rowsEnded[chunk];
    }

    int chunkBeginning(long row) {
        return lastAtMost(rowsBegun, row);
    }

    int chunkEnding(long row) {
        return lastAtMost(rowsEnded, row);
    }

    private static int lastAtMost(int[] ascending, long value) {
        int low = 0;
        for (int span = ascending.length; span > 1; span -= span / 2) {
            low += ascending[low + span / 2] <= value ? span / 2 : 0;
        }
        return low;
    }
}
