package io.monodon.tables.iceberg;

import io.monodon.storage.ObjectStore;
import io.monodon.storage.ObjectWriter;
import java.lang.foreign.MemorySegment;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.io.PositionOutputStream;

/// A new file, which is whole and durable once its stream is closed.
record StoredOutput(String location, ObjectStore store, String path) implements OutputFile {
    private static final int BUFFER_BYTES = 64 << 10;

    @Override
    public PositionOutputStream create() {
        return new Writing(store.create(path));
    }

    /// Iceberg gives each file a name of its own, so there is never one to overwrite.
    @Override
    public PositionOutputStream createOrOverwrite() {
        return create();
    }

    @Override
    public InputFile toInputFile() {
        return new StoredInput(
                location,
                store,
                path,
                store.stat(path).orElseThrow(() -> store.missing(path)).size());
    }

    private static final class Writing extends PositionOutputStream {
        private final ObjectWriter writer;
        private final byte[] buffer = new byte[BUFFER_BYTES];
        private int held;
        private long position;
        private boolean closed;

        Writing(ObjectWriter writer) {
            this.writer = writer;
        }

        @Override
        public long getPos() {
            return position;
        }

        @Override
        public void write(int value) {
            if (held == buffer.length) {
                drain();
            }
            buffer[held++] = (byte) value;
            position++;
        }

        @Override
        public void write(byte[] bytes, int offset, int length) {
            for (int done = 0; done < length; ) {
                if (held == buffer.length) {
                    drain();
                }
                int count = Math.min(length - done, buffer.length - held);
                System.arraycopy(bytes, offset + done, buffer, held, count);
                held += count;
                done += count;
            }
            position += length;
        }

        private void drain() {
            try {
                writer.write(MemorySegment.ofArray(buffer).asSlice(0, held));
                held = 0;
            } catch (RuntimeException e) {
                closed = true;
                writer.close();
                throw e;
            }
        }

        @Override
        public void close() {
            if (!closed) {
                closed = true;
                drain();
                try (writer) {
                    writer.commit();
                }
            }
        }
    }
}
