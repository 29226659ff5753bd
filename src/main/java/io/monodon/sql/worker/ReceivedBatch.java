package io.monodon.sql.worker;

import static io.monodon.arrow.Buffers.MEMORY;

import io.monodon.sql.wire.Link;
import io.monodon.sql.wire.Scan;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/// Reads a batch, laid out as [Scan] says, into one block of memory. Its Arrow arrays lie in that block too, and
/// releasing the first of them frees it.
final class ReceivedBatch {
    /// DuckDB may read a whole word at the end of a bitmap.
    private static final int SLACK_BYTES = 64;

    /// An array takes at least four numbers to describe, and its struct and pointers at most this many words for each.
    private static final int WORDS_PER_NUMBER = 3;

    static final long RELEASE = DuckDb.pointer((array, _, _, _) -> {
        long block = CData.get(array, CData.ARRAY_PRIVATE);
        CData.set(array, CData.ARRAY_RELEASE, 0);
        DuckDb.free(block);
    });

    private long number;
    private long buffer;
    private long struct;

    private ReceivedBatch(long number, long buffer, long struct) {
        this.number = number;
        this.buffer = buffer;
        this.struct = struct;
    }

    /// The address of the array, whose columns are its children.
    static long read(Link link) {
        long bytes = link.remaining();
        ByteBuffer first = ByteBuffer.allocate(Long.BYTES).order(ByteOrder.nativeOrder());
        link.read(first);
        long count = first.getLong(0);
        long block = DuckDb.allocate(bytes + SLACK_BYTES + count * WORDS_PER_NUMBER * Long.BYTES);
        try {
            for (long at = Long.BYTES, size; at < bytes; at += size) {
                size = Math.min(bytes - at, 1 << 30);
                link.read(MEMORY.asSlice(block + at, size).asByteBuffer());
            }
        } catch (RuntimeException e) {
            DuckDb.free(block);
            throw e;
        }
        long array = new ReceivedBatch(
                        block + Long.BYTES, block + Scan.padded(count * Long.BYTES), block + bytes + SLACK_BYTES)
                .array();
        CData.set(array, CData.ARRAY_PRIVATE, block);
        return array;
    }

    private long array() {
        long array = words(CData.ARRAY_WORDS);
        CData.set(array, CData.ARRAY_RELEASE, RELEASE);
        CData.set(array, CData.ARRAY_LENGTH, next());
        CData.set(array, CData.ARRAY_NULL_COUNT, next());
        long buffers = pointers(array, CData.ARRAY_BUFFER_COUNT, CData.ARRAY_BUFFERS);
        for (int i = 0; i < CData.get(array, CData.ARRAY_BUFFER_COUNT); i++) {
            long size = next();
            CData.set(buffers, i, i == 0 && size == 0 ? 0 : buffer);
            buffer += Scan.padded(size);
        }
        long children = pointers(array, CData.ARRAY_CHILD_COUNT, CData.ARRAY_CHILDREN);
        for (int i = 0; i < CData.get(array, CData.ARRAY_CHILD_COUNT); i++) {
            CData.set(children, i, array());
        }
        return array;
    }

    private long pointers(long array, int countWord, int pointersWord) {
        long count = next();
        long pointers = words(count);
        CData.set(array, countWord, count);
        CData.set(array, pointersWord, pointers);
        return pointers;
    }

    private long next() {
        number += Long.BYTES;
        return DuckDb.longAt(number - Long.BYTES);
    }

    private long words(long count) {
        long start = MEMORY.asSlice(struct, count * Long.BYTES).fill((byte) 0).address();
        struct += count * Long.BYTES;
        return start;
    }
}
