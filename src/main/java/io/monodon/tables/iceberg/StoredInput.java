package io.monodon.tables.iceberg;

import io.monodon.storage.ObjectStore;
import io.monodon.storage.StoredFile;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.SeekableInputStream;

/// A data or delete file, read in ranges.
record StoredInput(String location, ObjectStore store, String path, long size) implements InputFile {
    /// Readers ask for a few bytes at a time, and an object store answers each request slowly.
    private static final long WINDOW_BYTES = 2 << 20;

    @Override
    public long getLength() {
        return size;
    }

    @Override
    public boolean exists() {
        return store.stat(path).isPresent();
    }

    @Override
    public SeekableInputStream newStream() {
        return new Reading(store.open(path, size));
    }

    private static final class Reading extends SeekableInputStream {
        private final StoredFile file;
        private MemorySegment window = MemorySegment.NULL;
        private long start;
        private long position;
        private boolean closed;

        Reading(StoredFile file) {
            this.file = file;
        }

        @Override
        public long getPos() {
            return position;
        }

        @Override
        public void seek(long target) {
            position = target;
        }

        @Override
        public int read() {
            return fill() ? Byte.toUnsignedInt(window.get(ValueLayout.JAVA_BYTE, position++ - start)) : -1;
        }

        @Override
        public int read(byte[] bytes, int offset, int length) {
            if (length == 0 || !fill()) {
                return length == 0 ? 0 : -1;
            }
            int count = (int) Math.min(length, start + window.byteSize() - position);
            MemorySegment.copy(window, ValueLayout.JAVA_BYTE, position - start, bytes, offset, count);
            position += count;
            return count;
        }

        private boolean fill() {
            if (position >= file.size()) {
                return false;
            }
            if (position < start || position >= start + window.byteSize()) {
                window = file.read(position, Math.min(WINDOW_BYTES, file.size() - position));
                start = position;
            }
            return true;
        }

        @Override
        public void close() {
            if (!closed) {
                closed = true;
                file.close();
            }
        }
    }
}
