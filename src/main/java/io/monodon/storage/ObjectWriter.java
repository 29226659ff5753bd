package io.monodon.storage;

import java.lang.foreign.MemorySegment;

/// An object being written. Closing it before [#commit] discards it.
public interface ObjectWriter extends AutoCloseable {
    void write(MemorySegment bytes);

    /// The number of bytes written so far.
    long position();

    /// Makes the object whole and durable.
    void commit();

    @Override
    void close();
}
