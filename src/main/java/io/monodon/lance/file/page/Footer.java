package io.monodon.lance.file.page;

import static io.monodon.lance.encoding.Malformed.require;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static java.nio.ByteOrder.LITTLE_ENDIAN;

import io.monodon.storage.ByteRange;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.stream.LongStream;

/// The last 40 bytes of a file.
///
/// Before them come the buffers of the pages and the global buffers, the metadata of each column, a table of where
/// that metadata lies, and a table of the global buffers. An entry of either table is a position and a size.
public record Footer(
        long firstColumn, long columnTable, long globalTable, int globalCount, int columnCount, FileVersion version) {
    static final int BYTES = 40;
    public static final int ENTRY_BYTES = 16;

    private static final int MAGIC = 'L' | 'A' << 8 | 'N' << 16 | 'C' << 24;

    public static Footer parse(MemorySegment tail) {
        require(tail.byteSize() >= BYTES, "it is too short for a Lance file");
        ByteBuffer bytes = ByteBuffer.wrap(tail.asSlice(tail.byteSize() - BYTES).toArray(JAVA_BYTE))
                .order(LITTLE_ENDIAN);
        require(bytes.getInt(BYTES - 4) == MAGIC, "it does not end as a Lance file does, so it may be cut short");
        return new Footer(
                bytes.getLong(),
                bytes.getLong(),
                bytes.getLong(),
                bytes.getInt(),
                bytes.getInt(),
                FileVersion.of(bytes.getChar(), bytes.getChar()));
    }

    public static ByteRange entry(MemorySegment table, int index) {
        long offset = (long) index * ENTRY_BYTES;
        return new ByteRange(table.get(JAVA_LONG_UNALIGNED, offset), table.get(JAVA_LONG_UNALIGNED, offset + 8));
    }

    static MemorySegment table(List<ByteRange> entries) {
        return MemorySegment.ofArray(entries.stream()
                .flatMapToLong(entry -> LongStream.of(entry.position(), entry.length()))
                .toArray());
    }

    MemorySegment store() {
        boolean first = version == FileVersion.V2_0;
        return MemorySegment.ofArray(ByteBuffer.allocate(BYTES)
                .order(LITTLE_ENDIAN)
                .putLong(firstColumn)
                .putLong(columnTable)
                .putLong(globalTable)
                .putInt(globalCount)
                .putInt(columnCount)
                .putShort((short) (first ? 0 : version.major()))
                .putShort((short) (first ? 3 : version.minor()))
                .putInt(MAGIC)
                .array());
    }
}
