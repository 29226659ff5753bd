package io.monodon.lance.file.page;

import static java.lang.foreign.ValueLayout.JAVA_SHORT_UNALIGNED;

import io.monodon.lance.encoding.ChunkCodec;
import io.monodon.lance.encoding.FixedValues;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/// The repetition and definition levels of some entries. A kind of level that a page lacks is 0 throughout.
public record Levels(Layers layers, short @Nullable [] repetitions, short @Nullable [] definitions, int count) {
    /// Rows are skipped this many entries at a time, by a loop that the compiler vectorises.
    private static final int BLOCK = 128;

    /// Decodes part of a block of `count` levels.
    public static short[] decode(ChunkCodec codec, MemorySegment block, int count, int from, int to) {
        var levels = new FixedValues(Short.BYTES, null);
        levels.expect(Math.min(to - from, Character.MAX_VALUE));
        codec.decodeBlock(block, count, from, to, levels);
        return levels.plain().toArray(JAVA_SHORT_UNALIGNED);
    }

    /// Whether there are no nulls and no lists.
    public boolean isEmpty() {
        return repetitions == null && definitions == null;
    }

    public int rowCount() {
        return rowCount(0, count);
    }

    /// How many rows begin with one of these entries.
    public int rowCount(int from, int to) {
        if (repetitions == null) {
            return to - from;
        }
        int begins = layers.maxRepetition();
        int rows = 0;
        for (int entry = from; entry < to; entry++) {
            rows += (begins - 1 - repetitions[entry]) >>> 31;
        }
        return rows;
    }

    public int repetition(int entry) {
        return repetitions == null ? 0 : repetitions[entry];
    }

    public int definition(int entry) {
        return definitions == null ? 0 : definitions[entry];
    }

    /// How many of these entries have a slot among the leaf's values.
    public int valueCount(int from, int to) {
        if (definitions == null || layers.maxRepetition() == 0) {
            return to - from;
        }
        int present = layers.presentUpTo(0);
        int values = 0;
        for (int entry = from; entry < to; entry++) {
            values += (definitions[entry] - present - 1) >>> 31;
        }
        return values;
    }

    /// The entry at which a row begins, `rows` rows after the first that begins at or after `from`; or the end.
    public int rowStart(int from, long rows) {
        if (repetitions == null) {
            return (int) Math.min(count, from + rows);
        }
        int begins = layers.maxRepetition();
        if (rows >= count - from) {
            return count;
        }
        long left = rows;
        int entry = from;
        for (int inBlock; entry + BLOCK <= count && left >= BLOCK / 8; entry += BLOCK, left -= inBlock) {
            inBlock = rowCount(entry, entry + BLOCK);
            if (inBlock > left) {
                break;
            }
        }
        for (; entry < count; entry++) {
            left -= (begins - 1 - repetitions[entry]) >>> 31;
            if (left < 0) {
                return entry;
            }
        }
        return count;
    }
}
