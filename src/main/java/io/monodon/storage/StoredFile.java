package io.monodon.storage;

import io.monodon.base.ErrorCode;
import java.lang.foreign.MemorySegment;
import java.util.List;

/// An open, immutable file that any number of threads may read. The segments it returns are read-only, and valid
/// until it is closed. A range outside the file fails with `DAMAGED_FILE` before anything is allocated.
public interface StoredFile extends AutoCloseable {
    /// The full location, for messages.
    String name();

    long size();

    MemorySegment read(long position, long length);

    /// Reads several ranges in one round: a remote store joins neighbours and fetches the rest in parallel.
    default List<MemorySegment> read(List<ByteRange> ranges) {
        return ranges.stream()
                .map(range -> read(range.position(), range.length()))
                .toList();
    }

    /// Whether a read is only a slice of mapped memory, so that planning small reads gains nothing.
    boolean isMapped();

    /// Whether the file has been cut short since it was opened. Touching a mapping past its file's end kills the JVM.
    default boolean hasShrunk() {
        return false;
    }

    @Override
    void close();

    default void checkRange(long position, long length) {
        if (position < 0 || length < 0 || length > size() - position) {
            throw ErrorCode.DAMAGED_FILE.error("File %s is damaged: it has %d bytes, but points to %d bytes at %d"
                    .formatted(name(), size(), length, position));
        }
    }
}
