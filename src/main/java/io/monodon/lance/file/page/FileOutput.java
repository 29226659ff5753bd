package io.monodon.lance.file.page;

import io.monodon.storage.ByteRange;
import io.monodon.storage.ObjectWriter;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import org.apache.arrow.memory.BufferAllocator;

/// The file that is being written, and the memory that its columns share.
public final class FileOutput implements AutoCloseable {
    /// Readers of version 2.1 and later insist on it.
    private static final int ALIGNMENT = 64;

    private static final MemorySegment ZEROS = MemorySegment.ofArray(new byte[ALIGNMENT]);
    private static final long MAX_BUFFERED_BYTES = 64 << 20;

    private final ObjectWriter object;

    private final FileVersion version;
    private final BufferAllocator allocator;
    private final long bufferLimit;
    private final List<ColumnWriter> columns = new ArrayList<>();
    private long buffered;

    public FileOutput(ObjectWriter object, FileVersion version, BufferAllocator allocator) {
        this.object = object;
        this.version = version;
        this.allocator = allocator;
        bufferLimit = Math.min(MAX_BUFFERED_BYTES, allocator.getLimit() / 8);
    }

    public FileVersion version() {
        return version;
    }

    public BufferAllocator allocator() {
        return allocator;
    }

    long bufferLimit() {
        return bufferLimit;
    }

    /// Gives a writer the next column.
    void add(ColumnWriter column) {
        columns.add(column);
    }

    public long bytesWritten() {
        return object.position() + buffered;
    }

    /// Counts bytes that a column has taken into memory, or given up if negative.
    void account(long bytes) {
        buffered += bytes;
    }

    /// If the columns hold too much, flushes those that hold at least their share.
    public void relieve() {
        if (buffered > bufferLimit) {
            long share = buffered / columns.size();
            columns.stream().filter(column -> column.buffered() >= share).forEach(ColumnWriter::flush);
        }
    }

    public void finishColumns() {
        columns.forEach(ColumnWriter::finish);
    }

    public ByteRange writeBuffer(MemorySegment bytes) {
        object.write(ZEROS.asSlice(0, -object.position() & (ALIGNMENT - 1)));
        return write(bytes);
    }

    private ByteRange write(MemorySegment bytes) {
        var range = new ByteRange(object.position(), bytes.byteSize());
        object.write(bytes);
        return range;
    }

    /// Writes the metadata and returns the size of the file.
    public long commit(List<ByteRange> globalBuffers) {
        long firstColumn = object.position();
        var metadata = new ArrayList<ByteRange>();
        columns.forEach(column -> metadata.add(write(column.metadata())));
        long columnTable = write(Footer.table(metadata)).position();
        long globalTable = write(Footer.table(globalBuffers)).position();
        write(new Footer(firstColumn, columnTable, globalTable, globalBuffers.size(), columns.size(), version).store());
        object.commit();

        return object.position();
    }

    @Override
    public void close() {
        columns.forEach(ColumnWriter::discard);
        object.close();
    }
}
